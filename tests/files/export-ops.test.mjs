// The cases of tests/ops, with three orders of gradients, are exported and give our numbers in onnxruntime.
// A session there is slow to start, so each op meets each of its inputs and each of its dtypes, but not every
// pair. With LAZYGRAD_EXPORTS set to a folder, the models are saved there for check-exports.py.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { FAMILIES } from "../ops/cases.mjs";
import { buildCase, DECLARATIONS } from "../ops/differentiate.mjs";
import { readFixtures } from "../ops/fixtures.mjs";
import { kindsNeededBy, registeredKinds } from "../support/registry.mjs";
import { assertAllClose, runInOnnxRuntime } from "./compare.mjs";

const DECLARED = ["known sizes", "unknown sizes", "unknown rank"];
/** The expressions of cases whose op is made by defineOp, and so has no ONNX form. */
const REFUSED = ["a * a * a"];
const folder = process.env.LAZYGRAD_EXPORTS;
const session = new lg.Session();
let saved = 0;

async function check(item, declaration, valueShape) {
  const { graph, fetches, feeds } = buildCase(item, DECLARATIONS[declaration], valueShape);
  const nodes = [...new Set(fetches.map(({ node }) => node))];
  const expected = session.run(nodes, feeds);
  const bytes = exportOnnx(nodes);
  // The checker wants a rank for every input and output.
  if (folder && declaration !== "unknown rank" && nodes.every(({ shape }) => shape)) {
    writeFileSync(join(folder, `${saved++}.onnx`), bytes);
  }

  const what = `${item.title}, ${item.dtype}, ${declaration}, output`;
  const byName = Object.fromEntries(feeds.map(([node, value]) => [node.name, value]));
  assertAllClose(
    await runInOnnxRuntime(bytes, byName).catch((error) => assert.fail(`${what}: ${error.message}`)),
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

const distinct = (items, field) => [...new Set(items.map((item) => item[field]))];

/** Pairs of a case and a way to declare its inputs. */
function trialsOf(cases) {
  const [titles, dtypes] = [distinct(cases, "title"), distinct(cases, "dtype")];
  return Array.from({ length: Math.max(titles.length, dtypes.length, DECLARED.length) }, (_, i) => {
    const candidates = cases.filter(({ title }) => title === titles[i % titles.length]);
    const item = candidates.find(({ dtype }) => dtype === dtypes[i % dtypes.length]) ?? candidates[0];
    return [item, DECLARED[i % DECLARED.length]];
  });
}

/** For each family, its PyTorch expressions with the arguments of check() for each trial. */
const SUITES = [...FAMILIES].map(([family, cases]) => {
  const fixtures = readFixtures(family);
  const expressions = distinct(cases, "torch").map((expression) => ({
    expression,
    trials: trialsOf(cases.filter(({ torch }) => torch === expression)).map(([item, declaration]) => [
      item,
      declaration,
      fixtures.get(item.key)[0][0],
    ]),
  }));
  return { family, expressions };
});

for (const { family, expressions } of SUITES) {
  describe(family, () => {
    for (const { expression, trials } of expressions) {
      test(expression, async () => {
        for (const trial of trials) {
          if (REFUSED.includes(expression)) await assert.rejects(check(...trial), /was made with defineOp/);
          else await check(...trial);
        }
      });
    }
  });
}

const NOT_HERE = {
  "is made only behind an op from defineOp, which cannot be exported": ["same_shape"],
  "has no ONNX meaning, and round-trip.test.mjs restores it": ["assign", "assign_add", "assign_sub", "group"],
  "is run by export-control.test.mjs": ["recompute"],
  "is run by export-models.test.mjs": [
    "variable",
    "random_uniform",
    "random_normal",
    "truncated_quantile",
    "dropout",
    "add_flushing",
  ],
};

test("every kind in the registry is exported by a trial, or has a reason not to be", () => {
  const exported = SUITES.flatMap(({ expressions }) => expressions).filter(
    ({ expression }) => !REFUSED.includes(expression),
  );
  const tried = new Set();
  for (const [item, declaration, valueShape] of exported.flatMap(({ trials }) => trials)) {
    const { graph, fetches } = buildCase(item, DECLARATIONS[declaration], valueShape);
    for (const kind of kindsNeededBy(fetches.map(({ node }) => node))) tried.add(kind);
    graph.delete();
  }
  assert.deepEqual(
    registeredKinds()
      .filter((kind) => !tried.has(kind))
      .sort(),
    Object.values(NOT_HERE).flat().sort(),
  );
});
