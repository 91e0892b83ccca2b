// What tests/ops cannot ask PyTorch about the ops that order, index, total and rearrange: errors, costs and extremes.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const whole = (shape) => lg.placeholder(shape, { dtype: "int32" });

fresh("a cache is written in place, at a start that is fed", () => {
  const session = new lg.Session();
  const [keys, values] = [0, 1].map(() => lg.variable(lg.zeros([2, 4096, 3])));
  const [row, start] = [lg.placeholder([2, 1, 3]), whole([])];
  const totals = [keys, values].map((cache) => cache.assign(cache.updateSlice(row, 1, start)).sum());
  const feeds = (at) => ({ [row]: lg.full([2, 1, 3], at), [start]: at });
  session.run(totals, feeds(4095));
  holds(session.run(totals, feeds(7))[1], 6 * 4102);
  holds(keys.value.gather([7, 8, 4095], 1).sum([0, 2]), [42, 0, 6 * 4095]);
  assert.ok(session.lastRun.peakBytes < 1000, `${session.lastRun.peakBytes} bytes`);

  for (const at of [4096, -1])
    fails(() => session.run(totals, feeds(at)), "argument", /at least 0 and below 4096/);
  holds(keys.value.sum(), 6 * 4102);
});

fresh("updateSlice and scatterAdd, assigned back, take no room and no copy", () => {
  const [counts, table] = [
    lg.variable(lg.zeros([5000], { dtype: "int32" })),
    lg.variable(lg.zeros([5000, 2])),
  ];
  const [at, start] = [whole([3]), whole([])];
  const step = lg.group([
    counts.assign(counts.scatterAdd(at, [1, 1, 1])),
    table.assign(table.updateSlice([[1, 2]], 0, start)),
  ]);
  const [session, feeds] = [new lg.Session(), { [at]: [4, -1, 4], [start]: 2 }];
  const places = session.explain(step, feeds).kernels.map(({ buffer }) => buffer.place);
  assert.deepEqual(places, ["variable", "variable"]);
  session.run(step, feeds);
  holds(counts.value.gather([3, 4, 4999]), [0, 2, 1]);
  holds(table.value.sum(0), [1, 2]);
});

bothWays("what is read beside an update in place is the old value", (run) => {
  const x = lg.variable([1, 2, 3]);
  const [, old] = run([x.assign(x.updateSlice(x.slice(0, [0, 2]), 0, 1)), x.mul(2)]);
  holds(old, [2, 4, 6]);
  holds(x.value, [1, 1, 2]);
});

fresh("NaN is the largest, equals keep their order, and integers keep all their bits", () => {
  const x = lg.tensor([NaN, 0, Infinity, -0, -Infinity, NaN]);
  holds(x.argSort(), [4, 1, 3, 2, 0, 5]);
  holds(x.topK(5).indices, [0, 5, 2, 1, 3]);
  const large = lg.tensor([2n ** 62n + 1n, 2n ** 62n]);
  holds(large.argSort(), [1, 0]);
  holds(large.cumSum(), [2n ** 62n + 1n, 1n - 2n ** 63n]);
  holds(large.scatterAdd([1], [1n]), [2n ** 62n + 1n, 2n ** 62n + 1n]);
  holds(lg.any([0, NaN]), true);
});

fresh("a long float32 running sum is rounded once", () => {
  const count = 3_000_000;
  assert.equal(lg.full([count], 0.1).cumSum().data.at(-1), Math.fround(count * Math.fround(0.1)));
});

fresh("a spread is accurate far from 0, and std does not overflow", () => {
  near(lg.variance([2 ** 24, 2 ** 24 + 2]), 1);
  near(lg.std([1e30, -1e30]), 1e30);
  holds(lg.variance([]), NaN);
  holds(lg.std([3], null, { correction: 1 }), NaN);
  holds(lg.variance([1, 2], []), [0, 0]);
});

bothWays("an infinite factor gives cumProd infinite slopes, and no NaN", (run) => {
  const x = lg.variable([2, Infinity]);
  holds(run(lg.gradients(x.cumProd(), [x]))[0], [Infinity, 2]);
});

fresh("the sizes that are known stay known", () => {
  const x = lg.placeholder([null, 4, 5]);
  const border = [
    [0, 0],
    [1, 1],
    [0, 2],
  ];
  const results = [
    x.flatten(),
    x.tile([2, 1]),
    x.diagonal(),
    x.diag(),
    x.roll(1, 1),
    x.pad(border, "edge"),
    x.std(1),
  ];
  assert.deepEqual(
    results.map(({ shape }) => shape.join()),
    [",20", ",8,5", ",4", ",4,5,5", ",4,5", ",6,7", ",5"],
  );
  assert.deepEqual(x.flatten().reshape([x.shapeOf().gather(0), 2, -1]).shape, [null, 2, 10]);
  assert.deepEqual(lg.arange(x.shapeOf().gather(1)).shape, [4]);
  assert.deepEqual(lg.flatten([1, 2]).shape, [2, 1]);
  assert.deepEqual(lg.unstack(lg.zeros([0, 2])), []);
});

fresh("gradients cost what their ops do", () => {
  const size = 20_000;
  const x = lg.variable(lg.ones([size]));
  for (const y of [x.cumProd(), x.sort(), x.roll(3), x.tile([2]), x.pad([[9, 9]], "reflect"), x.std()]) {
    const [slope] = lg.gradients(y.square(), [x]);
    const { flops, peakBytes } = new lg.Session().explain(lg.gradients(slope.square(), [x]));
    assert.ok(flops < 200 * size && peakBytes < 200 * size, `${y.kind}: ${flops} flops, ${peakBytes} bytes`);
  }
});

fresh("a call that makes no sense says why, and leaves no node", (graph) => {
  const [x, rows] = [lg.variable(lg.zeros([2, 3])), lg.placeholder([null])];
  const before = graph.nodes.length;
  fails(() => x.topK(4), "shape", /k is 4, but the axis has only 3/);
  fails(
    () => x.updateSlice(lg.zeros([3, 3]), 0, 0),
    "shape",
    /update must have shape \[2, 3\], or be shorter/,
  );
  fails(() => x.updateSlice(lg.zeros([1, 2]), 0, -1), "shape", /update must have shape/);
  fails(() => x.updateSlice(lg.zeros([1, 3]), 0, [0]), "shape", /start must be a scalar/);
  fails(() => x.scatterAdd([0], [1, 2, 3]), "shape", /updates must have shape \[1, 3\]/);
  fails(() => x.flatten(3), "shape", /axis 3 is out of range/);
  fails(() => x.flip([1, -1]), "shape", /named twice/);
  fails(() => x.roll([1, 2], 0), "argument", /one for each axis/);
  fails(() => x.roll(1, [0, 2]), "shape", /axis 2 is out of range/);
  fails(() => x.cumSum(2), "shape", /axis 2 is out of range/);
  fails(() => rows.tril(), "shape", /tril.*at least two axes/);
  fails(() => rows.unstack(), "shape", /size is known/);
  fails(() => rows.pad([[1, 1]], "mirror"), "argument", /"reflect", "edge", "wrap"/);
  fails(() => lg.pad([], [[1, 0]], "wrap"), "shape", /axis 0 is empty/);
  fails(() => lg.diag(1), "shape", /at least a vector/);
  fails(() => lg.tile([1, 2], [2 ** 30]), "limit");
  fails(() => lg.randomInteger([2], { low: 3, high: 3 }), "argument", /high of randomInteger/);
  fails(() => lg.randomCategorical([]), "shape", /empty/);
  assert.equal(graph.nodes.length, before);
});
