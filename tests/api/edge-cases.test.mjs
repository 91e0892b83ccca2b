// Small inputs that are easy to get wrong.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, holds, near } from "./helpers.mjs";

const FLOAT64 = { dtype: "float64" };
const INT32 = { dtype: "int32" };
const NAN = Number.NaN;
const gradient = (y, x) => lg.gradients(y, [x])[0];
const items = (tensors) => tensors.map((t) => t?.item() ?? null);

/** Checks `compute` at once on tensors, and in a graph on constants, which fold, and on variables, which do not. */
function everyWay(name, values, compute, check, graphOptions) {
  bothWays(
    name,
    (run) => {
      check(compute(...values().map((value) => lg.tensor(value))));
      for (const source of [lg.constant, lg.variable])
        check(run(compute(...values().map((value) => source(value)))));
    },
    graphOptions,
  );
}

function gradientIs(name, start, compute, expected, graphOptions, tolerance) {
  bothWays(
    `the gradient of ${name}`,
    (run) => {
      const x = lg.variable(start);
      near(run(gradient(compute(x), x)), expected, tolerance);
    },
    graphOptions,
  );
}

gradientIs("a non-scalar is that of its sum", 1, (w) => w.add([1, 2, 3]), 3);
gradientIs("the gradient of a squared sum", [1, 2], (w) => gradient(w.sum().square(), w), [4, 4]);
gradientIs(
  "a matrix times a vector",
  [
    [1, 2],
    [3, 4],
  ],
  (a) => a.matmul([5, 6]).sum(),
  [
    [5, 6],
    [5, 6],
  ],
);
gradientIs("max is shared among ties", [4, 1, 4, 4], (x) => x.max(), [1 / 3, 0, 1 / 3, 1 / 3]);
gradientIs("pow by a base of 0", [0, 0, 0], (x) => x.pow([0, 1, 3]), [0, 1, 0]);
gradientIs("pow by the exponent", [2, 2], (x) => lg.pow([0, 3], x), [0, 9.8875106]);
gradientIs("gather adds up repeats", [1, 1, 1], (x) => x.gather([2, 0, 2, 2]).mul([1, 2, 3, 4]), [2, 0, 8]);
gradientIs("a batch times a matrix", lg.eye(2), (w) => lg.arange(8).reshape([2, 2, 2]).matmul(w).sum(), [
  [12, 12],
  [16, 16],
]);
gradientIs(
  "log-sigmoid far out",
  [-100, 0, 100],
  (x) => x.neg().softplus().neg(),
  [1, 0.5, Math.exp(-100)],
  FLOAT64,
);
gradientIs("the gradient of x tanh(x)", 0.5, (x) => gradient(x.mul(x.tanh()), x), 1.2095, undefined, 1e-4);
gradientIs(
  "a cross-entropy with a masked logit",
  [[-Infinity, 2, 2]],
  (x) => x.softmaxCrossEntropy([[0, 1, 0]]),
  [[0, -0.5, 0.5]],
);

bothWays("a chain of 20,000 additions", (run) => {
  const w = lg.variable(1);
  let y = w;
  for (let count = 0; count < 20000; count++) y = y.add(w);
  assert.deepEqual(items(run([y, gradient(y, w)])), [20001, 20001]);
});

bothWays("a feed is never broadcast, and is never turned into NaN", (run) => {
  const x = lg.placeholder([null, 1], { name: "x" });
  fails(() => run(x, { x: [1, 2, 3] }), "feed", /\[null, 1\]/, /\[3\]/);
  for (const bad of [null, undefined, "1", [[1], [2, 3]], [[1], [null]], [[1], ["2"]]]) {
    assert.equal(fails(() => run(x, { x: bad }), "feed", /\bx\b/).node, x);
  }
});

bothWays("an unfed placeholder beside a train step moves no variable", (run) => {
  const w = lg.variable(3);
  const train = new lg.GradientDescentOptimizer(0.1).minimize(w.mul(w));
  fails(() => run([train, lg.placeholder([], { name: "unfed" })]), "feed", /\bunfed\b/);
  holds(w.value, 3);
});

bothWays("writing into a fetched variable leaves the variable alone", (run) => {
  const w = lg.variable([1, 2]);
  run(w).data[0] = 9;
  holds(run(w), [1, 2]);
});

bothWays("updates are simultaneous", (run) => {
  const [a, b] = [lg.variable(2), lg.variable(3)];
  run(new lg.GradientDescentOptimizer(0.1).minimize(a.mul(b)));
  near(lg.stack([a.value, b.value]), [1.7, 2.8]);
});

bothWays("what is fetched beside a train step is from before it", (run) => {
  const w = lg.variable(3);
  const loss = w.mul(w);
  assert.deepEqual(items(run([new lg.GradientDescentOptimizer(0.1).minimize(loss), loss, w])), [null, 9, 3]);
  near(w.value, 2.4);
});

bothWays("an assignment needs a variable, and keeps its shape", (run) => {
  fails(() => lg.assign(lg.constant(1), 2), "graph", /variable/);
  const v = lg.variable([1, 2]);
  fails(() => v.assign([1, 2, 3]), "shape", /\[2\]/, /\[3\]/);
  fails(() => v.assignAdd([[1], [2]]), "shape", /\[2, 1\]/);
  fails(() => run(v.assign(lg.placeholder(null, { name: "x" })), { x: [1] }), "shape", /\[1\]/);
  holds(v.value, [1, 2]);
});

bothWays("what constantFold returns evaluates fewer nodes, to the same value", (run, session) => {
  const y = lg.constant(2).add(3).mul(lg.variable(4));
  assert.deepEqual([run(y).item(), session.evaluated], [20, 5]);
  assert.deepEqual([run(lg.constantFold(y).fetches).item(), session.evaluated], [20, 3]);
});

bothWays("allReduce names a shard that is missing or given twice", () => {
  const [a, b, c] = lg.shard(lg.constant([1, 2, 3]), 3);
  fails(() => lg.allReduce([a, c]), "argument", /shard 1 .*missing/);
  fails(() => lg.allReduce([a, b, c, c]), "argument", /shard 2 .*twice/);
});

bothWays("sparse entries are checked, and add up in one cell", (run) => {
  const parts = { rows: [1, 1], cols: [0, 0], values: [2, 5], shape: [2, 1] };
  holds(run(lg.sparseMatmul(lg.sparseTensor(parts), lg.variable([1]))), [0, 7]);
  holds(lg.sparseTensor(parts).toDense(), [[0], [7]]);
  for (const rows of [
    [1, 2],
    [-1, 0],
  ])
    assert.throws(() => lg.sparseTensor({ ...parts, rows }), lg.LazygradError);
  fails(() => lg.sparseTensor({ ...parts, cols: [0] }), "shape", /one length/);
});

everyWay(
  "sigmoid keeps subnormals",
  () => [-710],
  lg.sigmoid,
  (y) => near(y, 4.476e-309, 1e-4),
  FLOAT64,
);
everyWay(
  "int32 does not pass through a float",
  () => [Int32Array.of(16777217)],
  (x) => x.mul(1),
  (y) => holds(y, [16777217]),
);
everyWay(
  "float64 does not pass through float32",
  () => [Float64Array.of(1e300)],
  (x) => x.mul(1),
  (y) => holds(y, [1e300]),
);
everyWay(
  "batches of products broadcast",
  () => [lg.reshape([1, 2], [2, 1, 1, 1]), lg.reshape([1, 10, 100], [3, 1, 1])],
  lg.matmul,
  (y) => assert.deepEqual(y, lg.tensor([1, 10, 100, 2, 20, 200], { shape: [2, 3, 1, 1] })),
);
everyWay(
  "relu and maximum keep NaN",
  () => [NAN],
  (x) => lg.stack([x.relu(), lg.maximum(1, x), x.maximum(1)]),
  (y) => holds(y, [NAN, NAN, NAN]),
);
for (const dtype of ["float32", "float64"]) {
  const nanAtEachPlace = () => [lg.where(lg.eye(37, { dtype: "bool" }), NAN, lg.arange(37))];
  everyWay(
    `${dtype} max keeps NaN wherever it sits`,
    nanAtEachPlace,
    (x) => lg.concat([x.max(0), x.max(1)]),
    (y) => holds(y, new Array(74).fill(NAN)),
    { dtype },
  );
}
everyWay(
  "a masked logit costs nothing",
  () => [[[-Infinity, 2, 2]], [[0, 1, 0]]],
  lg.softmaxCrossEntropy,
  (y) => near(y, [Math.LN2]),
);
everyWay(
  "logSumExp does not overflow",
  () => [[200, 200]],
  lg.logSumExp,
  (y) => near(y, 200 + Math.LN2),
);
everyWay(
  "a product over an empty axis is zeros",
  () => [lg.zeros([2, 0]), lg.zeros([0, 3])],
  lg.matmul,
  (y) =>
    holds(y, [
      [0, 0, 0],
      [0, 0, 0],
    ]),
);
everyWay(
  "an int64 sum is exact",
  () => [lg.tensor([2 ** 53, 1], { dtype: "int64" })],
  lg.sum,
  (y) => holds(y, 2n ** 53n + 1n),
);
everyWay(
  "floorDivide rounds down, and wraps",
  () => [Int32Array.of(-7, -(2 ** 31)), Int32Array.of(2, -1)],
  lg.floorDivide,
  (y) => holds(y, [-4, -(2 ** 31)]),
);
for (const [shape, axis] of [
  [[1e6], 0],
  [[1e6, 3], 0],
  [[3, 1e6], 1],
  [[1, 1e6, 5], 1],
]) {
  everyWay(
    `a million tenths add up along axis ${axis} of [${shape}]`,
    () => [lg.full(shape, 0.1)],
    (x) => x.sum(axis).reshape([-1]),
    (y) => near(y, new Array(y.size).fill(100000), 1e-5),
  );
}

bothWays("passes keep NaN, infinities, signed zeros and integer wrap", (run) => {
  const x = lg.placeholder([3], { name: "x" });
  for (const y of [x.mul(0), lg.optimize(x.mul(0)).fetches])
    holds(run(y, { x: [Infinity, NAN, -3] }), [NAN, NAN, -0]);
  const square = lg.constant(2147483647, INT32).square();
  for (const y of [square, lg.constantFold(square).fetches]) holds(run(y), 1);
});

bothWays("two random nodes differ, and one equals itself", (run) => {
  const [r, other] = [lg.randomUniform([4]), lg.randomUniform([4])];
  for (const fetches of [[r, other, r.sub(r)], lg.optimize([r, other, r.sub(r)]).fetches]) {
    const [first, second, difference] = run(fetches);
    assert.notDeepEqual(first, second);
    holds(difference, [0, 0, 0, 0]);
  }
});

bothWays("a read before an assignment keeps the old value", (run) => {
  const v = lg.variable(5);
  const old = v.identity();
  assert.deepEqual(items(run([old, lg.controlDependencies([old], () => v.assign(v.mul(3)))])), [5, 15]);
});

bothWays("a read under an assignment's control sees it", (run) => {
  const v = lg.variable(1);
  holds(run(lg.controlDependencies([v.assign(10)], () => v.add(1))), 11);
});

bothWays("two equal assignments both apply", (run) => {
  const v = lg.variable(1);
  const both = [v.assignAdd(3), v.assignAdd(3)];
  run(both);
  holds(v.value, 7);
  run(lg.optimize(both).fetches);
  holds(v.value, 13);
});

bothWays("a subarray feeds its own items", (run) => {
  const x = lg.placeholder([2], { name: "x" });
  for (const Type of [Float32Array, Float64Array])
    holds(run(x, { x: Type.of(0, 1, 2, 3, 4).subarray(2, 4) }), [2, 3]);
});

bothWays("a 65536 x 65536 value is refused, and the next run works", (run) => {
  const side = lg.placeholder([null], { name: "side" });
  const outer = side.expandDims(1).mul(side);
  fails(() => run(outer, { side: new Float32Array(65536) }), "limit", /65536/);
  fails(() => lg.zeros([65536, 65536]), "limit", /65536/);
  fails(() => lg.randomNormal([65536, 65536]), "limit", /65536/);
  holds(run(outer, { side: [3] }), [[9]]);
});
