// Each imported op gives what onnxruntime gives, whether or not its sizes are declared.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { assertAllClose, runImported, runInOnnxRuntime } from "./compare.mjs";
import * as FAMILIES from "./import-cases.mjs";
import { makeModel, node, noise } from "./make-model.mjs";

async function check([op, given, attributes = {}, { opset = 22, outputs: count = 1 } = {}]) {
  const names = given.map((input, i) => (input ? `x${i}` : ""));
  const outputs = Array.from({ length: count }, (_, i) => `y${i}`);
  const [feeds, initializers] = [{}, {}];
  given.forEach((input, i) => {
    if (input?.fixed) initializers[names[i]] = input.fixed;
    else if (input) feeds[names[i]] = Array.isArray(input) ? noise(input, "float32", i) : input;
  });
  const parts = { nodes: [node(op, names, outputs, attributes)], initializers, outputs, opset };
  const declared = makeModel({ ...parts, inputs: feeds });
  const expected = await runInOnnxRuntime(declared, feeds);
  assertAllClose(runImported(declared, feeds), expected, "declared sizes");

  const unsized = Object.entries(feeds).map(([name, { dtype, shape }]) => [
    name,
    { dtype, shape: shape.map(() => null) },
  ]);
  assertAllClose(
    runImported(makeModel({ ...parts, inputs: Object.fromEntries(unsized) }), feeds),
    expected,
    "unknown sizes",
  );
  assertAllClose(runImported(declared, {}, { constants: feeds }), expected, "pinned inputs");
}

for (const [family, cases] of Object.entries(FAMILIES)) {
  describe(family.toLowerCase(), () => {
    for (const [index, item] of cases.entries()) test(`${item[0]}, case ${index}`, () => check(item));
  });
}

test("the ops with a case are those that docs/formats.md lists", () => {
  const page = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");
  const listed = /^Abs .*?Xor$/ms.exec(page)[0].split(/\s+/);
  const tried = new Set(Object.values(FAMILIES).flatMap((cases) => cases.map(([op]) => op)));
  assert.deepEqual([...tried].sort(), listed.sort());
});
