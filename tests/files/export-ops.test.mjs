// Every case of tests/ops, with three orders of gradients, is exported and gives our numbers in onnxruntime.
// With LAZYGRAD_EXPORTS set to a folder, the models are also saved there, for check-exports.py.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { FAMILIES } from "../ops/cases.mjs";
import { buildCase, DECLARATIONS } from "../ops/differentiate.mjs";
import { readFixtures } from "../ops/fixtures.mjs";
import { registeredKinds } from "../support/registry.mjs";
import { assertAllClose, runInOnnxRuntime } from "./compare.mjs";

const session = new lg.Session();
const exportedKinds = new Set();
let saved = 0;

async function check(item, declaration, valueShape) {
  const { graph, fetches, feeds } = buildCase(item, DECLARATIONS[declaration], valueShape);
  const nodes = [...new Set(fetches.map(({ node }) => node))];
  const expected = session.run(nodes, feeds);
  for (const { kind } of session.lastRun.nodes) exportedKinds.add(kind);
  const bytes = exportOnnx(nodes);
  if (process.env.LAZYGRAD_EXPORTS && declaration !== "unknown rank") {
    writeFileSync(join(process.env.LAZYGRAD_EXPORTS, `${saved++}.onnx`), bytes);
  }

  const what = `${item.dtype}, ${declaration}, output`;
  const byName = Object.fromEntries(feeds.map(([node, value]) => [node.name, value]));
  assertAllClose(
    await runInOnnxRuntime(bytes, byName),
    expected,
    what,
    item.precision === "float32" ? 1e-4 : undefined,
  );

  const restored = importOnnx(bytes);
  const restoredFeeds = restored.inputs.map((input) => [input, byName[input.name]]);
  assert.deepEqual(session.run(restored.outputs, restoredFeeds), expected, `${what} after a round trip`);
  restored.graph.delete();
  graph.delete();
}

for (const [family, cases] of FAMILIES) {
  describe(family, () => {
    const fixtures = readFixtures(family);
    for (const title of new Set(cases.map((item) => item.title))) {
      test(title, async () => {
        for (const item of cases.filter((other) => other.title === title)) {
          for (const declaration of ["known sizes", "unknown sizes", "unknown rank"]) {
            await check(item, declaration, fixtures.get(item.key)[0][0]);
          }
        }
      });
    }
  });
}

const NOT_HERE = {
  "has no ONNX meaning, and round-trip.test.mjs restores it": ["assign", "assign_add", "assign_sub", "group"],
  "is run by export-models.test.mjs": [
    "variable",
    "random_uniform",
    "random_normal",
    "dropout",
    "stop_gradient",
  ],
  "is made only behind an op from defineOp, which cannot be exported": ["same_shape"],
};

describe("the registry", () => {
  test("every kind was exported above, or has a reason", () => {
    const excused = Object.values(NOT_HERE).flat();
    assert.deepEqual(
      registeredKinds().filter((kind) => !exportedKinds.has(kind) && !excused.includes(kind)),
      [],
    );
  });
});
