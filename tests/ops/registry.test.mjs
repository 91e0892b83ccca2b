import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { kindsNeededBy, registeredKinds } from "../support/registry.mjs";
import { FAMILIES } from "./cases.mjs";
import { buildCase, DECLARATIONS } from "./differentiate.mjs";
import { EFFECT_CASES } from "./effect-cases.mjs";
import { readFixtures } from "./fixtures.mjs";
import { FLOATS } from "./inputs.mjs";

/** Runs a check in a new graph, and gives the nodes that its runs evaluated. */
function runCheck(check, dtype, optimize) {
  lg.resetDefaultGraph({ dtype });
  const session = new lg.Session({ optimize });
  const evaluated = [];
  check((fetches, feeds) => {
    const result = session.run(fetches, feeds);
    evaluated.push(...session.lastRun.nodes);
    return result;
  });
  return evaluated;
}

for (const [name, check] of Object.entries(EFFECT_CASES)) {
  test(name, () => {
    for (const dtype of FLOATS) for (const optimize of [true, false]) runCheck(check, dtype, optimize);
  });
}

test("every kind in the engine's registry has a case", () => {
  const covered = new Set();
  for (const check of Object.values(EFFECT_CASES)) {
    for (const { kind } of runCheck(check, "float64", true)) covered.add(kind);
  }
  for (const [family, cases] of FAMILIES) {
    const fixtures = readFixtures(family);
    for (const item of cases.filter(({ isReference }) => isReference)) {
      for (const declare of [DECLARATIONS["known sizes"], DECLARATIONS["unknown rank"]]) {
        const { graph, fetches } = buildCase(item, declare, fixtures.get(item.key)[0][0]);
        for (const kind of kindsNeededBy(fetches.map(({ node }) => node))) covered.add(kind);
        graph.delete();
      }
    }
  }
  const kinds = registeredKinds();
  assert.ok(kinds.includes("matmul"));
  assert.deepEqual(
    kinds.filter((kind) => !covered.has(kind)),
    [],
    "add a case to tests/ops/cases/ for each",
  );
});
