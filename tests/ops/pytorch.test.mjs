import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as lg from "lazygrad";
import { FAMILIES } from "./cases.mjs";
import { buildCase, DECLARATIONS, toTensor } from "./differentiate.mjs";
import { assertMatches, readFixtures, TOLERANCE } from "./fixtures.mjs";

const sessions = [true, false].map((optimize) => [optimize, new lg.Session({ optimize })]);

/** What was inferred when the node was built must hold, and be complete if the inputs' shapes were. */
function assertInferred(node, shape, declaration, what) {
  const message = `${what}: inferred ${JSON.stringify(node.shape)} for [${shape}]`;
  if (!declaration.startsWith("unknown")) assert.deepEqual(node.shape, shape, message);
  else if (node.shape)
    assert.deepEqual(
      node.shape.map((size, axis) => size ?? shape[axis]),
      shape,
      message,
    );
}

function check(item, expected) {
  const tolerance =
    TOLERANCE[item.precision ?? item.dtype] ?? (item.result in TOLERANCE ? TOLERANCE.float64 : 0);
  lg.resetDefaultGraph({ dtype: "float64" });
  const atOnce = item.call(...item.inputs.map(toTensor));
  assert.equal(atOnce.dtype, item.result);
  assertMatches(atOnce, expected[0], tolerance, `${item.dtype}, at once`);

  for (const [declaration, declare] of Object.entries(DECLARATIONS)) {
    const { graph, fetches, feeds } = buildCase(item, declare, expected[0][0]);
    assert.equal(fetches.length, expected.length);
    for (const [optimize, session] of sessions) {
      const together = session.run(
        fetches.map(({ node }) => node),
        feeds,
      );
      for (const [i, { node, what }] of fetches.entries()) {
        const label = `${what}, ${item.dtype}, ${declaration}, optimize ${optimize}`;
        assert.equal(together[i].dtype, i === 0 ? item.result : item.dtype, label);
        assertInferred(node, expected[i][0], declaration, label);
        assertMatches(together[i], expected[i], tolerance, label);
        // Fetched alone, a node's inputs need not be kept, so the planner fuses differently.
        if (optimize && declaration === "known sizes") {
          assertMatches(session.run(node, feeds), expected[i], tolerance, `${label}, alone`);
        }
      }
    }
    graph.delete();
  }
}

for (const [family, cases] of FAMILIES) {
  describe(`${family} agree with PyTorch`, () => {
    const fixtures = readFixtures(family);
    for (const title of new Set(cases.map((item) => item.title))) {
      test(title, () => {
        for (const item of cases.filter((other) => other.title === title)) {
          assert.ok(
            fixtures.has(item.key),
            "there is no fixture for this case; run tests/ops/make-fixtures.mjs",
          );
          check(item, fixtures.get(item.key));
        }
      });
    }
  });
}
