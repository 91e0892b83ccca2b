// Control flow as If, Scan and Loop: in onnxruntime, and back here.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { build, STRUCTURED } from "../properties/control-programs.mjs";
import { assertAllClose, assertFails, runInOnnxRuntime } from "./compare.mjs";

const byName = (feeds) => Object.fromEntries(feeds.map(([node, value]) => [node.name, value]));
const namesOf = ({ lastRun }) => lastRun.nodes.map(({ name, kind }) => `${name} ${kind}`).sort();

function assertRoundTrip(fetches, feeds, bytes = exportOnnx(fetches)) {
  const [before, after] = [new lg.Session(), new lg.Session()];
  const { outputs, inputs } = importOnnx(bytes);
  const given = inputs.map((input) => [input, feeds[input.name]]);
  for (let turn = 0; turn < 2; turn++)
    assert.deepEqual(after.run(outputs, given), before.run(fetches, feeds));
  assert.equal(after.evaluated, before.evaluated);
  return [namesOf(after), namesOf(before)];
}

test("random programs and their gradients run in onnxruntime, and come back", async () => {
  for (let seed = 1; seed <= Number(process.env.LAZYGRAD_CONTROL_RUNS ?? 6); seed++) {
    const built = build(STRUCTURED, seed * 7919, (shape) => (seed % 2 ? shape : shape.map(() => null)));
    const [fetches, feeds] = [[...new Set(built.fetches.slice(0, seed % 4 ? 5 : 9))], byName(built.feeds)];
    const bytes = exportOnnx(fetches);
    if (process.env.LAZYGRAD_EXPORTS)
      writeFileSync(join(process.env.LAZYGRAD_EXPORTS, `control${seed}.onnx`), bytes);
    assertRoundTrip(fetches, feeds, bytes);
    const theirs = await runInOnnxRuntime(bytes, feeds).catch(({ message }) =>
      assert.fail(`${seed}: ${message}`),
    );
    assertAllClose(theirs, new lg.Session().run(fetches, feeds), `program ${seed}`);
  }
});

test("a whileLoop and its gradient take any number of steps, none included", async () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([null], { name: "x" });
  const power = (options) =>
    lg.whileLoop(
      (p) => p.sum().less(100),
      (p) => p.mul(x),
      x,
      options,
    );
  const bytes = exportOnnx([
    power(),
    power({ maxIterations: 2 }),
    lg.gradients(power({ maxIterations: 9 }), [x])[0],
  ]);
  for (const [start, ...expected] of [
    [3, 243, 27, 405],
    [200, 200, 200, 1],
  ]) {
    const results = await runInOnnxRuntime(bytes, { x: lg.tensor([start]) });
    assert.deepEqual(
      results.map((result) => result.item()),
      expected,
    );
  }
});

test("a training graph with loops, dropout and assignments comes back node for node", () => {
  lg.resetDefaultGraph({ seed: 3 });
  const xs = lg.placeholder([null, 4], { name: "xs" });
  const w = lg.variable([0.1, 0.2, 0.3, 0.4], { name: "w" });
  const step = (h, x) => [
    lg.cond(
      x.sum().greater(0),
      () => h.mul(w).add(x).dropout(0.5),
      () => lg.controlDependencies([h], () => lg.constant([1, 2, 3, 4])),
    ),
  ];
  const [h] = lg.controlDependencies([w.assignAdd([1, 0, 0, 0])], () => lg.scan(step, lg.zeros([4]), xs));
  const loss = h.square().mean().named("loss");
  const feeds = {
    xs: lg.tensor([
      [1, 2, 3, 4],
      [-1, -1, 0, 0],
      [0, 1, 0, 1],
    ]),
  };
  assert.deepEqual(...assertRoundTrip([loss, new lg.AdamOptimizer(0.1).minimize(loss)], feeds));
  const [slope] = lg.gradients(lg.scan((s, x) => [s.mul(x).dropout(0.5)], w, xs)[0], [w]);
  assertFails(() => exportOnnx(slope), "format", /cannot repeat a loop's random draws/);
});

test("what cannot be exported is named, also inside a body", () => {
  lg.resetDefaultGraph();
  const own = lg.defineOp({ name: "own", forward: (x) => x });
  const [y] = lg.scan((s) => [own(s)], 0, [1]);
  assertFails(() => exportOnnx(y), "format", /"own" was made with defineOp/);
  assertFails(() => exportOnnx(y.inputs[0]), "argument", /no value of its own/);
});

test("a recomputed block's gradient runs in onnxruntime, and comes back", async () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([null], { name: "x" });
  const fetches = lg.gradients(
    lg.recompute((h) => h.square().exp().add(1), [x]),
    [x],
  );
  const feeds = { x: lg.tensor([0, 1]) };
  assert.ok(assertRoundTrip(fetches, feeds)[0].some((name) => name.endsWith(" recompute")));
  assertAllClose(
    await runInOnnxRuntime(exportOnnx(fetches), feeds),
    [lg.tensor([0, 2 * Math.E])],
    "2x exp(x²)",
  );
});
