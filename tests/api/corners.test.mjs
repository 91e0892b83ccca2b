// Corners of the engine: long chains and sums, feeds that cut a graph, and ranks that only a run knows.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, inOwnProcess, near } from "./helpers.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

bothWays("each link of a long control chain sees an assignment at its start", (run) => {
  const [total, step] = [lg.variable(0), lg.variable(1)];
  let last = lg.assign(step, 2);
  for (let link = 0; link < 50_000; link++)
    last = lg.controlDependencies([last], () => lg.assignAdd(total, step));
  holds(run(last), 100_000);
});

bothWays("thousands of readers see the train step that they wait for", (run) => {
  const weights = times(3000, (index) => lg.variable(index));
  const train = new lg.GradientDescentOptimizer(1).minimize(lg.stack(weights).sum());
  const after = lg.controlDependencies([train], () => weights.map((weight) => lg.identity(weight)));
  holds(
    run(lg.stack(after)),
    times(3000, (index) => index - 1),
  );
});

bothWays("a reader sees the last assignment that its controls need, however they branch", (run) => {
  let state = 1;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const variables = times(23, () => lg.variable(0));
  // `sees` has, for each variable, the number that its last needed assignment wrote.
  const made = [{ node: lg.constant(0), sees: variables.map(() => 0) }];
  const readers = [];
  const expected = [];
  for (let number = 1; number <= 400; number++) {
    const controls = times(1 + below(3), () => made[below(made.length)]);
    const sees = variables.map((_, index) => Math.max(...controls.map((control) => control.sees[index])));
    const [read, written] = [below(23), below(23)];
    lg.controlDependencies(
      controls.map(({ node }) => node),
      () => {
        if (number % 3 === 0) {
          readers.push(lg.stack(variables.slice(read)));
          expected.push(sees.slice(read));
        }
        made.push({ node: lg.assign(variables[written], number), sees: sees.with(written, number) });
      },
    );
  }
  assert.deepEqual(
    run(readers).map((values) => values.toArray()),
    expected,
  );
});

bothWays("when a feed cuts off an assignment, a reader still sees the one before it", (run) => {
  const v = lg.variable(1);
  const first = lg.assign(v, 2);
  const cut = lg.assign(v, 3).add(0);
  const later = lg.assign(v, 4);
  const reader = lg.controlDependencies([first, cut], () => lg.identity(v));
  holds(run([reader, later], [[cut, 0]])[0], 2);
  holds(v.value, 4);
});

test("a long chain of large constants is planned in bounded memory", () => {
  inOwnProcess((lg, assert) => {
    let sum = lg.constant(lg.ones([1 << 18]));
    for (let megabyte = 0; megabyte < 400; megabyte++) sum = sum.add(1);
    assert.equal(new lg.Session().run(sum.max()).item(), 401);
    assert.ok(lg.engineInfo().heapBytes < 100 << 20, `${lg.engineInfo().heapBytes} bytes`);
  });
});

fresh("a rewritten gradient keeps the shape of its x", () => {
  const x = lg.placeholder([2, 3]);
  const joined = lg.concat([lg.placeholder([null, 3]), x], 0);
  const [gradient] = lg.gradients(joined.mul(1).square().sum(), [x]);
  const [rewritten] = lg.optimize([gradient]).fetches;
  assert.notEqual(rewritten, gradient);
  assert.deepEqual(rewritten.shape, [2, 3]);
});

bothWays("a reduction's gradient has the shape of x at whatever rank is fed", (run) => {
  for (const reduction of ["sum", "mean", "max", "min", "prod", "norm", "logSumExp"]) {
    const x = lg.placeholder();
    const [gradient] = lg.gradients(x[reduction](-1), [x]);
    holds(run(gradient, [[x, 2]]), 1);
    holds(run(gradient, [[x, [[2], [3]]]]), [[1], [1]]);
  }
});

bothWays("x to the power 0 is flat for every x", (run) => {
  const x = lg.variable([0, 1e-40, 2, Infinity, NaN]);
  holds(run(lg.gradients(x.pow(0), [x])[0]), [0, 0, 0, 0, 0]);
});

bothWays("a gradient whose size only a run knows is not broadcast to its variable", (run) => {
  const v = lg.variable([1, 2, 3]);
  const gradient = lg.placeholder([null]);
  const train = new lg.GradientDescentOptimizer(1).applyGradients([[gradient, v]]);
  fails(() => run(train, [[gradient, [1]]]), "shape", /must have shape \[3\], got \[1\]/);
  run(train, [[gradient, [1, 1, 2]]]);
  holds(v.value, [0, 1, 1]);
});

bothWays("a million gradients that meet in one gathered row add up accurately", (run) => {
  const table = lg.variable([1, 2]);
  const picked = table.gather(lg.zeros([1e6], { dtype: "int32" }));
  near(run(lg.gradients(picked.mul(0.1), [table])[0]), [100_000, 0]);
});

bothWays("gather's gradient sums wide rows in every slice", (run) => {
  const table = lg.variable(lg.zeros([2, 3, 70]));
  const upstream = lg.arange(2 * 3 * 70).reshape([2, 3, 70]);
  const [gradient] = lg.gradients(table.gather([2, 0, -1], 1).mul(upstream), [table]);
  const expected = upstream
    .toArray()
    .map(([a, b, c]) => [b, times(70, () => 0), a.map((value, i) => value + c[i])]);
  holds(run(gradient), expected);
});

bothWays("a million sparse products in one result add up accurately, and keep an infinity", (run) => {
  const values = new Float32Array(1e6).fill(0.1);
  const [zeros, each] = [new Int32Array(1e6), Int32Array.from(values, (_, index) => index)];
  const row = lg.sparseTensor({ rows: zeros, cols: each, values, shape: [1, 1e6] });
  near(run(lg.sparseMatmul(row, lg.constant(lg.ones([1e6])))), [100_000], 1e-5);
  const column = lg.sparseTensor({ rows: each, cols: zeros, values, shape: [1e6, 1] });
  const w = lg.variable(lg.ones([1, 2]));
  near(run(lg.gradients(lg.sparseMatmul(column, w), [w])[0]), [[100_000, 100_000]], 1e-5);
  holds(run(lg.sparseMatmul(row, lg.constant(lg.concat([[Infinity], lg.ones([1e6 - 1])])))), [Infinity]);
});

test("a million sparse entries in one cell add up accurately", () => {
  const zeros = new Int32Array(1e6);
  const matrix = lg.sparseTensor({
    rows: zeros,
    cols: zeros,
    values: new Float32Array(1e6).fill(0.1),
    shape: [1, 1],
  });
  near(matrix.toDense(), [[100_000]]);
});

bothWays("a split by thousands of sizes takes memory in proportion to them", (run) => {
  const x = lg.constant(lg.arange(10_000));
  const pairs = times(5000, (index) => [2 * index, 2 * index + 1]);
  const sizes = times(5000, () => 2);
  for (const given of [sizes, sizes.with(7, -1)]) {
    const before = lg.engineInfo().liveBytes;
    const pieces = x.split(given);
    assert.ok(lg.engineInfo().liveBytes - before < 5000 * 1000);
    holds(run(lg.stack(pieces)), pairs);
  }
  fails(() => x.split(sizes.with(0, 3)), "shape", /add up to 10001/);
  fails(() => x.split(sizes.with(0, 5).with(7, -1)), "shape", /add up to 10001/);
  fails(() => x.split(sizes.with(0, -1).with(7, -1)), "shape", /only one size can be -1/);
});
