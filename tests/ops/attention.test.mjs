// What the cases are too small to reach: attention's blocks, strides and memory, against its plain formula.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";

const draw = (shape) => lg.variable(lg.randomNormal(shape)).value;

/** Every query must see a key. */
function formula(q, k, v, { mask = 0, causal }) {
  const [[queries, width], [keys]] = [q, k].map(({ shape }) => shape.slice(-2));
  const scores = q.matmul(k.transpose([0, 2, 1])).div(Math.sqrt(width));
  const masked = mask.dtype === "bool" ? lg.where(mask, scores, -Infinity) : scores.add(mask);
  const isPast = lg.arange(keys).lessEqual(lg.arange(keys - queries, keys).expandDims(1));
  return (causal ? lg.where(isPast, masked, -Infinity) : masked).softmax().matmul(v);
}

function valueAndGradients(attend, values, arrange, dtype, { mask, causal }) {
  const xs = values.map((value) => lg.variable(value.cast(dtype)));
  const y = attend(...xs.map(arrange), { causal, mask: mask?.dtype === "float32" ? mask.cast(dtype) : mask });
  return new lg.Session().run([y, ...lg.gradients(y.sin(), xs)]);
}

const asGiven = (x) => x;
const PROBLEMS = [
  ["several blocks", [3, 150, 131, 9, 7], () => ({})],
  ["causal, with a head cut into parts", [1, 530, 640, 8, 5], () => ({ causal: true })],
  ["wide heads", [2, 70, 256, 300, 65], () => ({ causal: true })],
  ["one query over a long cache", [2, 1, 4096, 32, 32], () => ({ causal: true })],
  ["a few queries over a long cache", [1, 35, 2500, 16, 1], () => ({ causal: true })],
  ["many small heads", [3000, 3, 5, 4, 2], () => ({})],
  ["a cache that is part full", [2, 2, 300, 16, 8], () => ({ mask: lg.arange(300).less(128) })],
  ["a bool mask", [2, 70, 99, 4, 4], () => ({ mask: draw([2, 70, 99]).greater(0), causal: true })],
  ["a float mask", [2, 70, 99, 4, 4], () => ({ mask: draw([70, 99]) })],
  ["transposed operands", [3, 70, 70, 70, 70], () => ({ causal: true }), (x) => x.transpose([0, 2, 1])],
  ["heads side by side", [66, 66, 66, 8, 8], () => ({}), (x) => x.transpose([1, 0, 2])],
  [
    "reversed operands",
    [2, 70, 80, 20, 9],
    () => ({}),
    (x) => x.slice([1, 2], Array(2).fill([null, null, -1])),
  ],
];

for (const [name, [heads, queries, keys, width, valueWidth], makeOptions, arrange = asGiven] of PROBLEMS) {
  test(`attention and its gradients follow the formula: ${name}`, () => {
    const graph = lg.resetDefaultGraph();
    const values = [
      draw([heads, queries, width]),
      draw([heads, keys, width]),
      draw([heads, keys, valueWidth]),
    ];
    const options = makeOptions();
    const expected = valueAndGradients(formula, values, arrange, "float64", options);
    for (const [dtype, tolerance] of Object.entries({ float32: 1e-5, float64: 1e-13 })) {
      for (const [i, actual] of valueAndGradients(lg.attention, values, arrange, dtype, options).entries()) {
        const error = actual.cast("float64").sub(expected[i]).abs().max().div(expected[i].abs().max()).item();
        assert.ok(error < tolerance, `result ${i} in ${dtype} is off by ${error}`);
      }
    }
    graph.delete();
  });
}

function costs(tokens, causal) {
  lg.resetDefaultGraph();
  const xs = [0, 1, 2].map(() => lg.variable(lg.zeros([4, tokens, 32])));
  return new lg.Session().explain(lg.gradients(lg.attention(...xs, { causal }).square(), xs));
}

test("memory is linear in the tokens, gradient included, and a causal mask halves the work", () => {
  assert.ok(costs(8192, true).peakBytes < 2.1 * costs(4096, true).peakBytes);
  assert.ok(costs(1024, true).flops < 0.51 * costs(1024, false).flops);
});

test("a NaN spoils the queries that see it, and no others", () => {
  const y = lg.attention([[1], [1]], [[1], [Number.NaN]], [[2], [3]], { causal: true });
  assert.deepEqual(y.toArray(), [[2], [Number.NaN]]);
  assert.deepEqual(lg.attention([[1]], [[Number.NaN], [1]], [[2], [3]], { mask: [false, true] }).toArray(), [
    [3],
  ]);
});

test("operands that do not fit are named", () => {
  const ones = (...shape) => lg.ones(shape);
  const x = ones(2, 3);
  assert.throws(() => x.attention(ones(2, 4), x), /q has width 3, but k has 4/);
  assert.throws(() => x.attention(x, ones(5, 3)), /k has 2 tokens, but v has 5/);
  assert.throws(() => ones(3).attention(x, x), /\[\.\.\., tokens, width\]/);
  assert.throws(() => x.attention(x, x, { mask: ones(3) }), /mask .* does not broadcast/);
  assert.throws(() => x.attention(x, x, { mask: ones(2).cast("int32") }), /mask must be bool or float32/);
  assert.throws(() => x.softmaxCrossEntropy(x, { ignoreIndex: 0 }), /ignoreIndex needs integer classes/);
  assert.throws(() => x.softmaxCrossEntropy([0, 3], { ignoreIndex: -100 }), /class label 3.*out of range/);
});

test("rmsNorm holds where its squares would overflow", () => {
  assert.deepEqual(lg.rmsNorm([2 ** 100, -(2 ** 100), 2 ** 100, 2 ** 100]).toArray(), [1, -1, 1, 1]);
});
