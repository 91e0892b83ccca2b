// Each imported op gives what onnxruntime gives, whether or not its sizes are declared, and can be differentiated.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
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
  return { declared, feeds };
}

/** Each float output's gradient by each float input, against differences. */
function checkGradients({ declared, feeds }) {
  const { graph, inputs, outputs } = importOnnx(declared);
  const isReal = ({ dtype }) => dtype === "float32";
  try {
    for (const y of inputs.some(isReal) ? outputs.filter(isReal) : []) {
      const { ok, worst, node } = lg.checkGradients(y, inputs.filter(isReal), feeds, { samples: 6 });
      assert.ok(ok, `the gradient of ${y} by ${node} is off by ${worst}`);
    }
  } finally {
    graph.delete();
  }
}

for (const [family, cases] of Object.entries(FAMILIES)) {
  describe(family.toLowerCase(), () => {
    for (const [index, item] of cases.entries()) {
      test(`${item[0]}, case ${index}`, async () => {
        const model = await check(item);
        if (!item[3]?.noGradient) checkGradients(model);
      });
    }
  });
}

test("the ops with a case are those that docs/formats.md lists", () => {
  const page = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");
  const listed = /^Abs .*?Xor$/ms.exec(page)[0].split(/\s+/);
  const tried = new Set(Object.values(FAMILIES).flatMap((cases) => cases.map(([op]) => op)));
  assert.deepEqual([...tried].sort(), listed.sort());
});
