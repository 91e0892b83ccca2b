// Each kernel on shapes that reach all of its paths, and on the values that GPUs get wrong. The CPU is the reference.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { assertLikeCpu, newSession, noise } from "./support.mjs";

const withGradients =
  (op) =>
  (...xs) => {
    const y = op(...xs);
    return [
      y,
      ...lg.gradients(
        y.sin().sum(),
        xs.filter(({ dtype }) => dtype === "float32"),
      ),
    ];
  };
const wholeNumbers = (shape, most, dtype) => noise(shape, 5).mul(most).round().cast(dtype);

test("products: thin, tiled, cut along the inner axis, batched, turned and with an epilogue", async () => {
  for (const [a, b] of [
    [
      [1, 300],
      [300, 70],
    ],
    [[70, 300], [300]],
    [
      [3, 20000],
      [20000, 2],
    ],
    [
      [9, 5],
      [5, 8],
    ],
    [
      [70, 33],
      [33, 130],
    ],
    [
      [200, 17],
      [17, 12],
    ],
    [
      [10, 1100],
      [1100, 20],
    ],
    [
      [2, 1, 20, 9],
      [3, 9, 17],
    ],
    [
      [3, 7, 9],
      [9, 40],
    ],
    [
      [9, 0],
      [0, 9],
    ],
  ]) {
    await assertLikeCpu([noise(a, 1), noise(b, 2)], (x, y) => x.matmul(y).add(1).relu().mul(0.5));
  }
  await assertLikeCpu([noise([33, 70], 1), noise([40, 33], 2)], (x, y) =>
    x.transpose().matmul(y.transpose().flip(0)),
  );
  for (const dtype of ["int32", "int64"]) {
    await assertLikeCpu(
      [wholeNumbers([20, 30], 1e5, dtype), wholeNumbers([30, 9], 1e5, dtype)],
      (x, y) => x.matmul(y),
      0,
    );
  }
});

test("a product with the largest tiles", () =>
  assertLikeCpu([noise([2050, 3], 1), noise([3, 2049], 2)], (x, y) => x.matmul(y)));

test("convolutions and their gradients", async () => {
  for (const [images, filter, options] of [
    [[2, 9, 8, 9], [3, 3, 9, 10], { padding: "same" }],
    [[3, 15, 14, 1], [3, 3, 1, 16], { padding: 1 }],
    [[1, 11, 10, 16], [3, 2, 8, 18], { groups: 2, strides: 2, dilations: [1, 2], padding: "same" }],
    [[2, 7, 7, 12], [3, 3, 1, 24], { groups: 12, padding: 2 }],
  ]) {
    await assertLikeCpu(
      [noise(images, 1), noise(filter, 2)],
      withGradients((x, w) => x.conv2d(w, options)),
      1e-4,
    );
  }
});

test("poolings and their gradients, with windows that overlap, leave gaps or cover the image", async () => {
  for (const [window, options] of [
    [3, { strides: [2, 1], padding: "same" }],
    [[2, 5], { strides: [4, 3], padding: 1 }],
    [3, { strides: 2, dilations: [1, 2], padding: 1 }],
    [[13, 11], { strides: 1 }],
  ]) {
    await assertLikeCpu(
      [noise([2, 13, 11, 3])],
      withGradients((x) => x.maxPool2d(window, options).add(x.avgPool2d(window, options))),
    );
  }
});

test("reductions along rows, columns and both, in one dispatch and in two", async () => {
  const all = (axes) => (x) => [
    x.sum(axes),
    x.mean(axes),
    x.max(axes),
    x.min(axes),
    x.norm(axes),
    x.logSumExp(axes),
  ];
  await assertLikeCpu([noise([40000])], (x) => [...all()(x), x.argMax(), x.argMin()]);
  await assertLikeCpu([noise([700, 37])], (x) => [...all(0)(x), x.argMax(0)]);
  await assertLikeCpu([noise([37, 100])], (x) => [...all(1)(x), x.argMin(1)]);
  await assertLikeCpu([noise([20, 5, 30])], all([0, 2]));
  await assertLikeCpu(
    [wholeNumbers([20000], 1e17, "int64")],
    (x) => [x.sum(), x.max(), x.argMin(), x.greater(0).any()],
    0,
  );
  await assertLikeCpu([lg.full([1000000], 0.1)], (x) => x.sum());
});

test("running totals along long lines", async () => {
  const totals = (axis) => (x) => [x.cumSum(axis), x.cumSum(axis, { reverse: true, exclusive: true })];
  await assertLikeCpu([wholeNumbers([3, 3000], 100, "int32")], totals(1), 0);
  await assertLikeCpu([noise([300, 40])], totals(0));
});

test("softmax, cross entropy and layer norm on long rows and on columns", async () => {
  const labels = wholeNumbers([9], 699, "int64").abs();
  await assertLikeCpu(
    [noise([9, 700]).mul(9), labels],
    withGradients((x, y) => x.softmaxCrossEntropy(y)),
  );
  for (const axis of [0, 1]) {
    await assertLikeCpu(
      [noise([70, 90])],
      withGradients((x) => x.layerNorm(axis).softmax(axis).logSoftmax(axis)),
    );
  }
  await assertLikeCpu(
    [
      lg.tensor([
        [-1e25, 1e25],
        [1e30, 1e30],
        [1e6, 1e6 + 1],
        [Number.NaN, 1],
      ]),
    ],
    (x) => x.layerNorm(),
  );
  await assertLikeCpu(
    [
      lg.tensor([
        [-Infinity, 1],
        [Number.NaN, 1],
        [1e30, -1e30],
        [Infinity, 0],
      ]),
    ],
    (x) => x.softmax(),
  );
});

test("attention across workgroups, with masks, a cache and wide heads", async () => {
  const heads = (queries, keys, width, valueWidth) => [
    noise([2, queries, width], 1),
    noise([1, keys, width], 2),
    noise([2, keys, valueWidth], 3),
  ];
  const causal = withGradients((q, k, v) => lg.attention(q, k, v, { causal: true }));
  await assertLikeCpu(heads(70, 150, 6, 5), causal);
  await assertLikeCpu(heads(150, 70, 6, 5), causal);
  await assertLikeCpu(heads(5, 20, 256, 130), causal);
  await assertLikeCpu(heads(1, 40, 8, 8), (q, k, v) => lg.attention(q, k, v, { causal: true }));
  const masked = withGradients((q, k, v, mask) => lg.attention(q, k, v, { mask }));
  await assertLikeCpu([...heads(9, 20, 4, 4), noise([9, 20]).greater(0.95)], masked);
  await assertLikeCpu(
    [...heads(9, 20, 4, 4), lg.where(noise([2, 1, 20]).greater(0), -Infinity, 0.5)],
    masked,
  );
});

test("attention's memory is linear in the tokens", async () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([null, 16]);
  const [gradient] = lg.gradients(lg.attention(x, x, x, { causal: true }).sum(), [x]);
  const session = await newSession();
  const [small, large] = [1000, 10000].map(
    (tokens) => session.explain(gradient, [[x, lg.zeros([tokens, 16])]]).peakBytes,
  );
  assert.ok(large < 10.5 * small, `${small}, then ${large}`);
});

test("sorting merges its runs, and is stable", async () => {
  const x = lg.concat(
    [
      wholeNumbers([2, 700], 20, "float32"),
      lg.tensor([
        [Number.NaN, -0],
        [Infinity, Number.NaN],
      ]),
    ],
    1,
  );
  await assertLikeCpu(
    [x],
    (x) => [x.sort(), x.argSort(-1, { descending: true }), x.transpose().topK(3, 0).indices],
    0,
  );
  await assertLikeCpu([wholeNumbers([300], 1e18, "int64")], (x) => x.sort(), 0);
});

test("a scatter adds every repeat of an index", async () => {
  const scatter = (x, at, rows) => x.scatterAdd(at, rows);
  for (const dtype of ["float32", "int32"]) {
    const [table, rows] = [wholeNumbers([5, 3], 9, dtype), wholeNumbers([20000, 3], 3, dtype)];
    await assertLikeCpu([table, wholeNumbers([20000], 4, "int32"), rows], scatter, 0);
  }
  const terms = lg.tensor([Number.NaN, 1, Infinity, -0, 1, 1, -1, -0]);
  await assertLikeCpu(
    [lg.zeros([4]), lg.tensor([0, 1, 2, 3, 0, 1, 2, 3], { dtype: "int32" }), terms],
    scatter,
    0,
  );
});

test("more workgroups than one row of the grid holds", () =>
  assertLikeCpu([noise([1100, 1]), noise([1000])], (a, b) => a.add(b), 0));

test("a program with more inputs than a shader can bind", () =>
  assertLikeCpu(
    Array.from({ length: 20 }, (_, seed) => noise([9, 9], seed)),
    (a, b, ...rest) => rest.reduce((sum, x) => sum.add(x), a.matmul(b)),
  ));

test("uniform draws and dropout masks have the CPU's bits, in loops too, and normal draws agree", async () => {
  const draws = (x) => [
    lg.randomUniform([37, 3]),
    lg.randomUniform([1001], { low: -0.3, high: 17.1, seed: 2 ** 40 }),
    lg.randomUniform([50], { low: 1, high: 1 + 1e-6 }),
    x.dropout(0.3).equal(0),
    lg.scan(
      (sum) => [sum, lg.scan((inner) => [inner, lg.randomUniform([3])], sum, x)[1]],
      lg.constant(0),
      x,
      { reverse: true },
    )[1],
  ];
  await assertLikeCpu([noise([4, 50])], draws, 0);
  await assertLikeCpu([], () => [lg.randomNormal([5001], { mean: 1, std: 2 }), lg.truncatedNormal([99])]);
});

const EDGES = [
  0,
  1e-30,
  1e-7,
  1e-3,
  0.3,
  0.5,
  0.99,
  1,
  1.5,
  2,
  2.5,
  3,
  7,
  9.5,
  21,
  50,
  80,
  100,
  12345.678,
  1e10,
  1e30,
  Infinity,
];
const FLOATS = lg.tensor([Number.NaN, ...EDGES, ...EDGES.map((x) => -x)]);

/** Relative to each element, unlike assertLikeCpu(). A GPU may flush what is below the normal range. */
async function assertEachClose(names, inputs, tolerance) {
  const session = await newSession();
  for (const name of names) {
    const apply = ([first, ...rest]) => first[name](...rest);
    lg.resetDefaultGraph();
    const feeds = inputs.map((value) => [lg.placeholder(value.shape), value]);
    const actual = await session.run(apply(feeds.map(([node]) => node)), feeds);
    for (const [i, want] of apply(inputs).data.entries()) {
      const got = actual.data[i];
      const at = inputs.map((input) => input.broadcastTo(actual.shape).data[i]);
      const isClose =
        Object.is(got, want) || Math.abs(got - want) <= tolerance * Math.min(Math.abs(want), 1e38) + 2e-38;
      assert.ok(isClose, `${name}(${at}) is ${got}, not ${want}`);
    }
  }
}

test("functions keep their digits, NaN and the infinities", async () => {
  const unary =
    "abs sign floor ceil round sqrt rsqrt reciprocal exp expm1 log log1p sin cos tan asin acos atan sinh cosh tanh erf";
  await assertEachClose(
    `${unary} relu step sigmoid softplus gelu silu elu isNaN isFinite`.split(" "),
    [FLOATS],
    2e-5,
  );
  const pairs = [FLOATS.expandDims(1), FLOATS];
  await assertEachClose("maximum minimum equal notEqual less greaterEqual mod".split(" "), pairs, 0);
  await assertEachClose(["pow", "atan2", "floorDivide", "sigmoidCrossEntropy"], pairs, 2e-5);
});

test("NaN wins every extreme", () =>
  assertLikeCpu([lg.tensor([1, Number.NaN, 3, Number.NaN, -Infinity, 2, -0, 0], { shape: [2, 4] })], (x) => [
    ...["max", "min", "argMax", "argMin", "logSumExp", "norm"].map((name) => x[name](1)),
    x.reshape([1, 2, 4, 1]).maxPool2d(2),
  ]));

test("integers wrap, divide and convert as on the CPU", async () => {
  for (const [dtype, bits] of [
    ["int32", 31n],
    ["int64", 63n],
  ]) {
    const sizes = [
      1n,
      2n,
      7n,
      65537n,
      2n ** 24n + 1n,
      2n ** (bits - 9n) + 2n ** (bits - 31n) + 1n,
      2n ** bits - 1n,
    ];
    const values = [...sizes, ...sizes.map((x) => -x), -(2n ** bits)];
    const x = lg.tensor(dtype === "int32" ? values.map(Number) : values, { dtype });
    const ops = (a, b) => [
      ...["add", "sub", "mul", "floorDivide", "mod", "less", "maximum"].map((name) => a[name](b)),
      a.pow(b.mod(70)),
      ...["float32", "int32", "int64", "bool"].map((other) => a.cast(other)),
      a.abs().sign(),
    ];
    await assertLikeCpu([x.expandDims(1), x], ops, 0);
  }
  await assertLikeCpu([FLOATS], (x) => ["int32", "int64", "bool"].map((dtype) => x.cast(dtype)), 0);
});
