import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { unpack } from "../../bindings/js/engine/embedded.ts";
import { pack } from "../../scripts/lib/embed.mjs";

test("any bytes come back from their embedded form, which is printable ASCII", () => {
  const everyByte = Uint8Array.from({ length: 256 }, (_, i) => i);
  const roundTrip = fc.property(fc.uint8Array({ maxLength: 2000, size: "max" }), (bytes) => {
    const embedded = pack(bytes);
    assert.match(embedded.text, /^[ -~]*$/);
    assert.deepEqual(unpack(embedded), bytes);
  });
  fc.assert(roundTrip, { seed: 1, examples: [[everyByte], [new Uint8Array()]] });
});
