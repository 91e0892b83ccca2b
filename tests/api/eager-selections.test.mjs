// Ops that select or rename the elements of a plain tensor, which are copied without passing through the engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "../../dist/index.js";

const SHAPE = [12, 1, 20, 70];
const FROM_NUMBER = {
  float32: (n) => n / 4,
  float64: (n) => n / 3,
  int32: (n) => -n,
  int64: (n) => BigInt(n) * (2n ** 33n + 1n),
  bool: (n) => (n * n) % 7 < 2,
};

const count = (shape) => shape.reduce((total, size) => total * size, 1);
const places = ([size, ...rest]) =>
  size === undefined
    ? [[]]
    : Array.from({ length: size }, (_, first) => places(rest).map((place) => [first, ...place])).flat();
const position = (place) => place.reduce((total, at, axis) => total * SHAPE[axis] + at, 0);

function byLoop(shape, dtype, placeInInput) {
  const values = places(shape).map((place) => FROM_NUMBER[dtype](position(placeInInput(...place))));
  return lg.tensor(values, { shape, dtype });
}

const PICKS = [3, -1, 3, 0];
const picked = (index, length) => (PICKS[index] + length) % length;

// The op, its result's shape, and where in the input each element of the result comes from.
const CASES = {
  rows: [(x) => x.slice(0, [2, 4]), [2, 1, 20, 70], (a, b, c, d) => [a + 2, b, c, d]],
  "one element": [(x) => x.slice([0, 2, 3], [[-1], [-1], [-1]]), [1, 1, 1, 1], () => [11, 0, 19, 69]],
  "rows backwards": [
    (x) => x.slice(2, [null, null, -3]),
    [12, 1, 7, 70],
    (a, b, c, d) => [a, b, 19 - 3 * c, d],
  ],
  columns: [(x) => x.slice(3, [5, 8]), [12, 1, 20, 3], (a, b, c, d) => [a, b, c, d + 5]],
  "few columns backwards": [
    (x) => x.slice(3, [-2, 0, -30]),
    [12, 1, 20, 3],
    (a, b, c, d) => [a, b, c, 68 - 30 * d],
  ],
  "most columns": [(x) => x.slice(3, [0, null, 2]), [12, 1, 20, 35], (a, b, c, d) => [a, b, c, 2 * d]],
  nothing: [(x) => x.slice(2, [5, 5]), [12, 1, 0, 70], () => []],
  "an equal piece": [(x) => x.split(35, -1)[4], [12, 1, 20, 2], (a, b, c, d) => [a, b, c, d + 8]],
  "a listed piece": [(x) => x.split([3, -1, 15], 2)[1], [12, 1, 2, 70], (a, b, c, d) => [a, b, c + 3, d]],
  "one of many listed pieces": [
    (x) => x.split([-1, ...Array(66).fill(1)], 3)[9],
    [12, 1, 20, 1],
    (a, b, c) => [a, b, c, 12],
  ],
  "a shard": [(x) => x.shard(9, 2)[3].tensor, [12, 1, 2, 70], (a, b, c, d) => [a, b, c + 8, d]],
  "gathered rows": [(x) => x.gather(PICKS), [4, 1, 20, 70], (a, b, c, d) => [picked(a, 12), b, c, d]],
  "gathered columns": [
    (x) => x.gather(lg.tensor(PICKS, { shape: [2, 2], dtype: "int64" }), -1),
    [12, 1, 20, 2, 2],
    (a, b, c, d, e) => [a, b, c, picked(2 * d + e, 70)],
  ],
  "one gathered": [(x) => x.gather(-2, 2), [12, 1, 70], (a, b, d) => [a, b, 18, d]],
  reshape: [(x) => x.reshape([-1, 70]), [240, 70], (a, d) => [Math.floor(a / 20), 0, a % 20, d]],
  squeeze: [(x) => x.squeeze(), [12, 20, 70], (a, c, d) => [a, 0, c, d]],
  expandDims: [(x) => x.expandDims(0), [1, ...SHAPE], (_, ...place) => place],
  identity: [(x) => x.identity(), SHAPE, (...place) => place],
  transpose: [(x) => x.transpose([2, 1, 0, 3]), [20, 1, 12, 70], (c, b, a, d) => [a, b, c, d]],
  broadcastTo: [(x) => x.broadcastTo([12, 2, 20, 70]), [12, 2, 20, 70], (a, _, c, d) => [a, 0, c, d]],
};

for (const dtype of Object.keys(FROM_NUMBER)) {
  test(`selections of ${dtype} equal a plain loop's and a session's, and own their memory`, () => {
    const x = byLoop(SHAPE, dtype, (...place) => place);
    const [fed, session] = [lg.placeholder(SHAPE, { dtype }), new lg.Session()];
    for (const [name, [select, shape, placeInInput]] of Object.entries(CASES)) {
      const result = select(x);
      assert.deepEqual(result, byLoop(shape, dtype, placeInInput), name);
      assert.deepEqual(result, session.run(select(fed), [[fed, x]]), name);
      assert.equal(result.data.buffer.byteLength, result.nbytes, name);
      assert.notEqual(result.data.buffer, x.data.buffer, name);
      assert.ok(Object.isFrozen(result.shape), name);
    }
  });
}

test("typed arrays of any type, at any offset, and plain lists are selected from as their tensors are", () => {
  const types = [Float32Array, Int8Array, Uint8Array, Int16Array, Uint16Array, Uint32Array, BigUint64Array];
  const arrays = types.map((Type) =>
    Type.from({ length: 3001 }, (_, i) => (Type === BigUint64Array ? BigInt(i) : i - 100)).subarray(1),
  );
  for (const array of [...arrays, Buffer.from(arrays[2]), Array.from(arrays[0])]) {
    const { data, dtype } = lg.tensor(array);
    assert.deepEqual(lg.slice(array, 0, [900, 100, -400]), lg.tensor([data[900], data[500]], { dtype }));
    assert.deepEqual(lg.gather(array, [-1, 2]), lg.tensor([data[2999], data[2]], { dtype }));
    assert.deepEqual(lg.split(array, 10)[3], lg.tensor(data.slice(900, 1200)));
  }
});

test("a large input is refused in the words that a small one is", () => {
  const mistakes = [
    (x) => x.gather([0, 4]),
    (x) => x.gather([0.5]),
    (x) => x.gather(lg.tensor([1])),
    (x) => x.gather([0], 2),
    (x) => x.slice(0, [0, 2, 0]),
    (x) => x.slice(5, [0, 2]),
    (x) => x.split(3),
    (x) => x.squeeze(0),
    (x) => x.reshape([7, -1]),
    (x) => x.transpose([0, 0]),
    (x) => x.broadcastLike(x.transpose()),
    (x) => {
      structuredClone(x.data, { transfer: [x.data.buffer] });
      x.slice(0, [0, 1]);
    },
  ];
  const failure = (mistake, columns) => {
    try {
      mistake(lg.ones([4, columns]));
    } catch ({ code, message }) {
      return [code, message.replaceAll(String(4 * columns), "all").replaceAll(String(columns), "columns")];
    }
    assert.fail(`${mistake} was accepted`);
  };
  for (const mistake of mistakes) assert.deepEqual(failure(mistake, 4099), failure(mistake, 101));
});

test("the engine never holds a large input that is selected from, or read only for its shape", () => {
  const shape = [4096, 4096];
  const x = lg.zeros(shape);
  const before = lg.engineInfo().heapBytes;
  assert.ok(before < x.nbytes / 2);
  assert.equal(x.split(1024, 1).length, 1024);
  assert.equal(x.shard(3)[2].tensor.shape[0], 1365);
  assert.deepEqual(x.slice(1, [null, null, -1000]).shape, [4096, 5]);
  assert.deepEqual(x.gather([1, 2], 1).shape, [4096, 2]);
  assert.deepEqual(x.reshape([-1]).expandDims().squeeze().shape, [count(shape)]);
  assert.deepEqual(x.shapeOf().toArray(), shape);
  assert.deepEqual(lg.shapeOf(lg.eye(3, 4).toSparse()).toArray(), [3, 4]);
  assert.equal(lg.engineInfo().heapBytes, before);
  // These make their result in the engine, so it needs room for one such tensor but not for two.
  for (const filled of [lg.onesLike(x), lg.broadcastLike(1, x)]) assert.equal(filled.data.at(-1), 1);
  assert.ok(lg.engineInfo().heapBytes < 2 * x.nbytes);
});
