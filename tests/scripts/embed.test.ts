import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unpack } from "../../bindings/js/engine/embedded.ts";
import { pack } from "../../scripts/lib/embed.mjs";

const built = (name: string) => readFileSync(new URL(`../../build/wasm/${name}.wasm`, import.meta.url));
const noise = (outputLength: number) => createHash("shake256", { outputLength }).update("seed").digest();

// xz stores noise as it is, starts its odds afresh after that, and ends a chunk at 2 MB of output.
const CASES = {
  "the engine and its tiles": () => [built("engine"), built("tiles")],
  "one byte, and none": () => [Uint8Array.of(7), new Uint8Array()],
  "noise around a module": () => [noise(150_000), built("tiles"), noise(400_000), built("engine")],
  "a long run": () => [new Uint8Array(5_000_000).fill(255)],
};

for (const [name, make] of Object.entries(CASES)) {
  test(`bytes come back from their embedded form: ${name}`, async () => {
    const modules = make();
    const unpacked = unpack(await pack(modules));
    assert.deepEqual(
      unpacked.map((bytes, i) => Buffer.compare(bytes, modules[i])),
      modules.map(() => 0),
    );
  });
}
