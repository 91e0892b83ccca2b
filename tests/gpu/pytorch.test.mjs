// The op and optimizer fixtures of tests/ops, on the GPU session.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import * as lg from "lazygrad";
import { FAMILIES } from "../ops/cases.mjs";
import { buildCase, DECLARATIONS, toTensor } from "../ops/differentiate.mjs";
import { assertMatches, readFixtures, TOLERANCE } from "../ops/fixtures.mjs";
import { FLOATS } from "../ops/inputs.mjs";
import { OPTIMIZERS, PROBLEM, RATE, STEPS } from "../ops/optimizer-cases.mjs";
import { newSession, onCpu } from "./support.mjs";

const [fused, plain] = [await newSession(), await newSession({ optimize: false })];
const placedOnCpu = new Set();

async function check(item, expected) {
  const tolerance =
    TOLERANCE[item.precision ?? item.dtype] ?? (item.result in TOLERANCE ? TOLERANCE.float64 : 0);
  const { graph, fetches, feeds } = buildCase(item, DECLARATIONS["known sizes"], expected[0][0]);
  // Each float64 step is a round trip to the same CPU code, so its first gradients are enough.
  const count = item.dtype === "float64" ? 1 + item.inputs.length : fetches.length;
  const nodes = fetches.slice(0, count).map(({ node }) => node);
  for (const [i, result] of (await fused.run(nodes, feeds)).entries()) {
    assert.equal(result.dtype, i === 0 ? item.result : item.dtype);
    assertMatches(result, expected[i], tolerance, `${fetches[i].what}, ${item.dtype}`);
  }
  assertMatches(await plain.run(nodes[0], feeds), expected[0], tolerance, `${item.dtype}, not optimized`);
  if (!graph.nodes.some(({ dtype }) => dtype === "float64")) {
    for (const name of onCpu(fused, nodes, feeds)) placedOnCpu.add(name === "cube" ? "defineOp" : name);
  }
  graph.delete();
}

for (const [family, cases] of FAMILIES) {
  describe(`${family} agree with PyTorch`, () => {
    const fixtures = readFixtures(family);
    for (const title of new Set(cases.map((item) => item.title))) {
      test(title, async () => {
        for (const item of cases.filter((other) => other.title === title))
          await check(item, fixtures.get(item.key));
      });
    }
  });
}

test("the ops that ran on the CPU without float64 are those that docs/webgpu.md lists", () => {
  const page = readFileSync(new URL("../../docs/webgpu.md", import.meta.url), "utf8");
  const section = /^\| on the CPU.*?\n\n/ms.exec(page)[0];
  // These two rows have no fixtures, and session.test.mjs tries them.
  const rows = section.split("\n").filter((row) => /^\| `/.test(row) && !/`(cond|attention)/.test(row));
  const listed = rows.flatMap((row) => [...row.split("|")[1].matchAll(/`(\w+)`/g)].map(([, name]) => name));
  assert.deepEqual([...placedOnCpu].sort(), listed.sort());
});

for (const [torch, makeOptimizer] of OPTIMIZERS) {
  test(`ten steps agree with PyTorch's ${torch}`, async () => {
    const expected = readFixtures("optimizers").get(torch);
    for (const dtype of FLOATS) {
      const graph = lg.resetDefaultGraph({ dtype });
      const [features, targets, ...starts] = PROBLEM.map((input) => toTensor({ ...input, dtype }));
      const x = lg.placeholder([null, 3], { name: "x" });
      const p = starts.map((start) => lg.variable(start));
      const loss = x.matmul(p[0]).add(p[1]).tanh().matmul(p[2]).add(p[3]).sub(targets).square().mean();
      const step = makeOptimizer(RATE).minimize(loss);
      if (dtype === "float32") assert.deepEqual(onCpu(fused, step, { x: features }), []);
      for (const session of [fused, plain]) {
        graph.reset();
        const runs = await Promise.all(
          Array.from({ length: STEPS }, () => session.run([loss, step], { x: features })),
        );
        await session.sync();
        const results = [...runs.map(([value]) => value), ...p.map(({ value }) => value)];
        for (const [i, want] of expected.entries())
          assertMatches(results[i], want, TOLERANCE[dtype], `result ${i}, ${dtype}`);
      }
    }
  });
}
