// A model is judged by the ops and tensors that it uses, not by what else it says or holds.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertClose, assertFails, runImported } from "./compare.mjs";
import { float, floats, ints, localFunction, makeModel, message, node } from "./make-model.mjs";

const run = (model, feeds, options) => runImported(makeModel(model), feeds, options)[0].toArray();
const apply = (op, opset, initializers, settings) =>
  run({ nodes: [node(op, Object.keys(initializers), "y", settings)], initializers, opset });

test("an op is read in every opset that gives it a meaning we know", () => {
  for (let opset = 1; opset <= 29; opset++)
    assert.deepEqual(apply("Relu", opset, { x: floats([-1, 2]) }), [0, 2]);
  const flags = { a: lg.tensor([true, false]), b: lg.tensor(true) };
  assert.deepEqual(apply("And", 7, flags), [true, false]);
  assertFails(() => apply("And", 6, flags), "format", /And with opset 6, unless converted to 7 or later/);
  for (const opset of [0, 30]) assertFails(() => apply("And", opset, flags), "format", /one from 1 to 29/);
});

test("the meanings that ops have only in early or late opsets are followed or refused", () => {
  const vector = floats([1, 1]);
  const norm = { x: floats([[1, 2]]), gain: vector, shift: vector, mean: vector, variance: vector };
  assert.deepEqual(apply("BatchNormalization", 7, norm, { epsilon: { float: 0 } }), [[1, 2]]);
  assertFails(() => apply("BatchNormalization", 7, norm, { spatial: 0 }), "format", /each position/);
  const b = floats([[1], [10]]);
  assert.deepEqual(apply("Gemm", 29, { a: floats([1, 2, 3, 4], [1, 2, 2]), b }, { transA: 1 }), [
    [[31], [42]],
  ]);
  assert.deepEqual(apply("Gemm", 29, { a: floats([1, 2]), b }, { transA: 1 }), [21]);
  const [dividends, divisors] = [floats([-5, 0, 3, -3]), floats([3, -2, Infinity, Infinity])];
  assert.deepEqual(apply("Mod", 28, { dividends, divisors }), [1, -0, 3, Infinity]);
});

test("of two versions of the standard ops, the highest counts", () => {
  for (const [opset, other] of [
    [11, 13],
    [13, 11],
  ]) {
    const model = makeModel({
      nodes: [node("Softmax", ["x"], "y")],
      initializers: { x: lg.zeros([1, 2, 2]) },
      opset,
    });
    const second = message([
      [
        8,
        [
          [1, "ai.onnx"],
          [2, other],
        ],
      ],
    ]);
    for (const parts of [
      [model, second],
      [second, model],
    ])
      assert.equal(runImported(Buffer.concat(parts))[0].data[0], 0.5);
  }
});

test("a large odd exponent keeps the sign of a negative base", () => {
  const power = (x, exponent) => apply("Pow", 15, { x, exponent });
  for (const dtype of ["float32", "float64"]) {
    const x = lg.tensor([-1, 1, -2, -0.5, -0, -Infinity], { dtype });
    const odd = [-1, 1, -Infinity, -0, -0, -Infinity];
    for (const exponent of [2n ** 24n + 1n, 2n ** 53n + 1n, 2n ** 63n - 1n])
      assert.deepEqual(power(x, ints(exponent)), odd);
    assert.deepEqual(power(x, lg.tensor(2 ** 31 - 1, { dtype: "int32" })), odd);
    assert.deepEqual(power(x, ints(-(2n ** 53n) - 1n)), [-1, 1, -0, -Infinity, -Infinity, -0]);
    assert.deepEqual(power(x, ints(2n ** 60n)), [1, 1, Infinity, 0, 0, Infinity]);
    assert.deepEqual(power(x, ints(3)), [-1, 1, -8, -0.125, -0, -Infinity]);
  }
});

// The fields of a TensorProto of two float32.
const PAIR = [
  [1, 2],
  [2, 1],
  [
    13,
    [
      [1, "location"],
      [2, "m.data"],
    ],
  ],
];
const FILES = { externalData: { "m.data": Float32Array.of(3, 4) } };
const constantOf = (fields, name) =>
  node("Constant", [], name, {
    value: {
      fields: [
        [20, 4],
        [5, fields],
      ],
    },
  });

test("a Constant's data may be in another file, in a function too", () => {
  const external = [...PAIR, [14, 1]];
  assert.deepEqual(run({ nodes: [constantOf(external, "y")] }, {}, FILES), [3, 4]);
  const functions = [localFunction("Pair", [], ["b"], [constantOf(external, "b")])];
  assert.deepEqual(run({ nodes: [node("local.Pair", [], "y")], functions }, {}, FILES), [3, 4]);
  assertFails(() => run({ nodes: [constantOf(external, "y")] }), "format", /externalData: { "m.data"/);
});

test("data in the model wins over a stale location", () => {
  const forms = [
    [[9, new Uint8Array(Float32Array.of(1, 2).buffer)]],
    [
      [4, { float: 1 }],
      [4, { float: 2 }],
    ],
  ];
  for (const inline of forms) {
    for (const options of [{}, FILES, { trainable: true }])
      assert.deepEqual(run({ nodes: [], initializers: { y: [...PAIR, ...inline] } }, {}, options), [1, 2]);
  }
});

test("a tensor that cannot be read matters only if something reads it", () => {
  const bytes = [
    [1, 1],
    [2, 2],
    [9, Uint8Array.of(7)],
  ];
  const model = {
    nodes: [constantOf(bytes, "spare")],
    inputs: { table: {} },
    initializers: { y: floats([1]), table: bytes, absent: [...PAIR, [14, 1]] },
  };
  for (const trainable of [false, true]) assert.deepEqual(run(model, {}, { trainable }), [1]);
  for (const name of ["table", "spare"])
    assertFails(() => importOnnx(makeModel({ ...model, outputs: [name] })), "format", /uint8/);
});

test("Attention caps before it masks, but for the stages that opsets 23 and 24 first named", () => {
  const initializers = { q: floats([[[[1]]]]), k: floats([[[[1], [1]]]]), mask: floats([[2, -Infinity]]) };
  const scores = (opset, mode, cap = 1) => {
    const attributes = { softcap: float(cap), qk_matmul_output_mode: mode };
    const nodes = [node("Attention", ["q", "k", "k", "mask"], ["y", "", "", "scores"], attributes)];
    return runImported(makeModel({ nodes, initializers, outputs: ["scores"], opset }))[0].flatten(0);
  };
  assertClose(scores(23, 1, 0), floats([3, -Infinity]));
  assertClose(scores(23, 1), floats([Math.tanh(1), Math.tanh(1)]));
  assertClose(scores(23, 2), floats([Math.tanh(3), -Infinity]));
  assertClose(scores(25, 1), floats([Math.tanh(1), Math.tanh(1)]));
  assertClose(scores(25, 2), floats([Math.tanh(1) + 2, -Infinity]));
});

test("aligned corners follow the unrounded length up to opset 26, unless PyTorch wrote the model", () => {
  const attributes = { mode: "linear", coordinate_transformation_mode: "align_corners" };
  const nodes = [node("Resize", ["x", "", "scales"], "y", attributes)];
  const initializers = { x: floats([0, 1, 2, 3, 4]), scales: floats([0.5]) };
  for (const [more, last] of [
    [{ opset: 19 }, 4 / 1.5],
    [{ opset: 19, producer: "pytorch" }, 4],
    [{ opset: 27 }, 4],
  ])
    assertClose(runImported(makeModel({ nodes, initializers, ...more }))[0], floats([0, last]));
});

test("an index or a label that is out of range fails the run, and never lands on a neighbour", () => {
  const initializers = { x: lg.zeros([2, 3]), pair: ints([[0, 3]]), one: floats([1]), labels: ints([0, -1]) };
  for (const inputs of [
    ["GatherND", "pair"],
    ["ScatterND", "pair", "one"],
    ["SoftmaxCrossEntropyLoss", "labels"],
  ]) {
    const nodes = [node(inputs[0], ["x", ...inputs.slice(1)], "y")];
    assertFails(() => runImported(makeModel({ nodes, initializers })), "argument", /out of range/);
  }
});
