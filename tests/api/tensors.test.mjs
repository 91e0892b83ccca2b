import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import * as lg from "lazygrad";
import { fails, fresh, holds, near } from "./helpers.mjs";

fresh("tensor takes numbers, booleans, BigInts and nested lists", () => {
  holds(lg.tensor(1.5), 1.5, "float32");
  holds(lg.tensor(true), true, "bool");
  holds(lg.tensor(2n ** 62n + 1n), 2n ** 62n + 1n, "int64");
  holds(
    lg.tensor([
      [1, 2],
      [3, 4],
    ]),
    [
      [1, 2],
      [3, 4],
    ],
    "float32",
  );
  holds(lg.tensor([true, 2]), [1, 2], "float32");
  holds(lg.tensor([1, 2n]), [1n, 2n], "int64");
  holds(lg.tensor([[], []]), [[], []], "float32");
  holds(
    lg.tensor([1, 2, 3, 4], { shape: [2, 2], dtype: "int32" }),
    [
      [1, 2],
      [3, 4],
    ],
    "int32",
  );
  holds(lg.tensor([0, 2, 0.5], { dtype: "bool" }), [false, true, true]);
  fails(() => lg.tensor([1, 2, 3], { shape: [2, 2] }), "shape", /\[2, 2\]/, /4/, /3/);
});

fresh("lists may hold typed arrays and tensors", () => {
  holds(
    lg.tensor([Float64Array.of(1, 2), Float64Array.of(3, 4)]),
    [
      [1, 2],
      [3, 4],
    ],
    "float64",
  );
  holds(lg.tensor([lg.tensor([1, 2]), [3, 4]]), [
    [1, 2],
    [3, 4],
  ]);
  holds(lg.tensor([lg.tensor(1), lg.tensor(2)]), [1, 2]);
  holds(lg.tensor([1, lg.tensor(2)]), [1, 2]);
  fails(() => lg.tensor([lg.constant(1)]), "argument", /stack/);
});

fresh("ragged lists and things that are not numbers are refused", () => {
  for (const ragged of [
    [[1, 2], [3]],
    [[1], 2],
    [1, [2]],
    [[], [1]],
    [new Int32Array(2), new Int32Array(3)],
  ]) {
    fails(() => lg.tensor(ragged), "shape", /ragged/);
  }
  for (const value of [
    null,
    undefined,
    "1",
    [1, null],
    [1, "2"],
    new Array(3),
    {},
    new DataView(new ArrayBuffer(4)),
  ]) {
    fails(() => lg.tensor(value), "argument", /must be a number/);
  }
});

fresh("a typed array keeps its dtype, and narrower integers become int32", () => {
  const expected = [
    [Float32Array, "float32"],
    [Float64Array, "float64"],
    [Int32Array, "int32"],
    [Uint8Array, "int32"],
    [Uint8ClampedArray, "int32"],
    [Int8Array, "int32"],
    [Int16Array, "int32"],
    [Uint16Array, "int32"],
  ];
  for (const [Type, dtype] of expected) holds(lg.tensor(Type.of(0, 100)), [0, 100], dtype);
  holds(lg.tensor(BigInt64Array.of(-5n)), [-5n], "int64");
  holds(lg.tensor(Uint32Array.of(2 ** 32 - 1)), [2n ** 32n - 1n], "int64");
  holds(lg.tensor(Uint8Array.of(255), { dtype: "float32" }), [255], "float32");
  assert.deepEqual(lg.tensor(Uint8Array.of(0, 7), { dtype: "bool" }).data, Uint8Array.of(0, 1));
  holds(lg.tensor(runInNewContext("new Float64Array([0.1])")), [0.1], "float64");
});

fresh("a number that an integer dtype cannot hold is an error", () => {
  for (const value of [
    0.5,
    Number.NaN,
    Infinity,
    2 ** 31,
    2n ** 31n,
    Float32Array.of(0.5),
    Uint32Array.of(2 ** 31),
  ]) {
    fails(() => lg.tensor(value, { dtype: "int32" }), "dtype", /int32/);
  }
  fails(() => lg.tensor(2n ** 63n), "dtype", /int64/);
  fails(() => lg.tensor(BigUint64Array.of(2n ** 63n)), "dtype", /int64/);
});

fresh("a tensor's fields describe it", () => {
  const t = lg.zeros([2, 3], { dtype: "float64" });
  assert.deepEqual(
    [t.shape, t.dtype, t.device, t.rank, t.size, t.nbytes],
    [[2, 3], "float64", "cpu", 2, 6, 48],
  );
  const types = {
    float32: Float32Array,
    float64: Float64Array,
    int32: Int32Array,
    int64: BigInt64Array,
    bool: Uint8Array,
  };
  for (const [dtype, Type] of Object.entries(types)) assert.ok(lg.ones([1], { dtype }).data instanceof Type);
});

fresh("a tensor owns its numbers", () => {
  const source = Float32Array.of(1, 2);
  const shape = [2];
  const t = lg.tensor(source, { shape });
  source[0] = 9;
  shape[0] = 9;
  for (const other of [lg.tensor(t), t.identity(), t.reshape([2]), t.cast("float32"), t.map((x) => x)]) {
    other.data[1] = 7;
  }
  holds(t, [1, 2]);
  assert.throws(() => t.shape.push(1), TypeError);
  assert.equal(t.add(1).data.buffer.byteLength, 8);
});

fresh("a tensor whose buffer was transferred is refused", () => {
  const t = lg.ones([100]);
  structuredClone(t.data, { transfer: [t.data.buffer] });
  fails(() => t.sum(), "deleted", /transferred/);
});

fresh("using a tensor as a number throws and names item()", () => {
  const loss = lg.tensor(1);
  for (const use of [() => loss < 2, () => loss + 1, () => Number(loss), () => Math.abs(loss)]) {
    fails(use, "argument", /item\(\)/);
  }
  assert.equal(lg.tensor([[3]]).item(), 3);
  fails(() => lg.tensor([1, 2]).item(), "shape", /\[2\]/);
});

fresh("toString shows the type and the elements, and stays short", () => {
  assert.equal(`${lg.tensor([0.1, -0, Number.NaN])}`, "Tensor(float32 [3]) [0.1, -0, NaN]");
  assert.equal(lg.eye(2, { dtype: "int64" }).toString(), "Tensor(int64 [2, 2])\n[[1, 0],\n [0, 1]]");
  assert.equal(String(lg.arange(1000)), "Tensor(float32 [1000]) [0, 1, 2, ..., 997, 998, 999]");
  assert.ok(String(lg.zeros(new Array(10).fill(4))).length < 5000);
});

fresh("map gives a new tensor of the same shape and dtype", () => {
  holds(
    lg
      .tensor([
        [1, 2],
        [3, 4],
      ])
      .map((x, index) => x * index),
    [
      [0, 2],
      [6, 12],
    ],
    "float32",
  );
  holds(
    lg.tensor([1n]).map((x) => x + 1n),
    [2n],
    "int64",
  );
  fails(() => lg.tensor(Int32Array.of(1)).map((x) => x / 2), "dtype", /0\.5/);
  fails(() => lg.tensor([1]).map(() => undefined), "argument", /undefined/);
});

fresh("the makers", () => {
  holds(lg.zeros([2, 1]), [[0], [0]], "float32");
  holds(lg.ones(2, { dtype: "int64" }), [1n, 1n]);
  holds(lg.ones([]), 1);
  holds(lg.full([2], -0), [-0, -0], "float32");
  holds(lg.full([1], true), [true], "bool");
  holds(
    lg.eye(2, 3),
    [
      [1, 0, 0],
      [0, 1, 0],
    ],
    "float32",
  );
  holds(lg.arange(3), [0, 1, 2], "float32");
  holds(lg.arange(1, 3, { dtype: "int32" }), [1, 2], "int32");
  holds(lg.arange(2, 0, -0.5), [2, 1.5, 1, 0.5]);
  holds(lg.arange(3, 1), []);
  holds(lg.linspace(0, 1, 5), [0, 0.25, 0.5, 0.75, 1], "float32");
  holds(lg.linspace(3, 7, 1), [3]);
  assert.equal(lg.linspace(0, 1, { dtype: "float64" }).nbytes, 50 * 8);
  assert.equal(lg.linspace(0, 0.3, 38, { dtype: "float64" }).data.at(-1), 0.3);
  fails(() => lg.arange(0, 1, 0), "argument", /step/);
  fails(() => lg.arange(0, 2, 0.5, { dtype: "int32" }), "dtype", /0\.5/);
});

fresh(
  "plain numbers and the makers follow a float64 default graph",
  () => {
    const made = [
      lg.tensor(1),
      lg.zeros([1]),
      lg.eye(1),
      lg.arange(1),
      lg.linspace(0, 1, 2),
      lg.oneHot(0, 1),
      lg.add(1, 2),
      lg.mean(Int32Array.of(1)),
    ];
    for (const t of made) assert.equal(t.dtype, "float64");
    holds(lg.tensor(Float32Array.of(1)), [1], "float32");
  },
  { dtype: "float64" },
);

fresh("plain numbers take the dtype that they meet", () => {
  holds(lg.add(Float64Array.of(0), 0.1), [0.1], "float64");
  holds(lg.subtract([3], Int32Array.of(1)), [2], "int32");
  holds(lg.multiply(2n, 3), 6n, "int64");
  holds(lg.where([true, false], 0.1, Float64Array.of(5, 6)), [0.1, 6], "float64");
  assert.equal(lg.placeholder([], { dtype: "int64" }).add(1).inputs[1].dtype, "int64");
  fails(() => lg.add(Int32Array.of(1), 0.5), "dtype", /0\.5/, /int32/);
  fails(() => lg.equal(lg.tensor([true]), 2), "dtype", /bool/);
});

fresh("two dtypes in one op is an error that names cast", () => {
  fails(() => lg.add(Float32Array.of(1), Float64Array.of(1)), "dtype", /cast/, /float32/, /float64/);
  fails(() => lg.placeholder([]).mul(lg.tensor(1n)), "dtype", /cast/);
  fails(() => lg.concat([Int32Array.of(1), Float32Array.of(1)]), "dtype", /cast/);
});

fresh("indices, labels and conditions keep to their own dtypes and ranges", () => {
  holds(lg.gather(Float64Array.of(0.1, 0.2), [1, -2]), [0.2, 0.1], "float64");
  holds(lg.where([1, 0], 1, 2), [1, 2], "float32");
  near(lg.softmaxCrossEntropy([[0, 0]], [1]), [Math.LN2]);
  fails(() => lg.gather([1, 2], [0.5]), "dtype", /0\.5/);
  fails(() => lg.where([2], 1, 0), "dtype", /bool/);
  fails(() => lg.gather([1, 2], [2]), "argument", /2/);
  fails(() => lg.oneHot([3], 3), "argument", /3/);
  fails(() => lg.softmaxCrossEntropy([[0, 0]], [2]), "argument", /2/);
});

fresh("the dtypes of shapes, sums and means", () => {
  holds(lg.shapeOf([[1, 2, 3]]), [1, 3], "int32");
  holds(lg.oneHot([1], 2), [[0, 1]], "float32");
  holds(lg.sum(Int32Array.of(1, 2)), 3, "int32");
  holds(lg.sum([1n, 2n]), 3n, "int64");
  holds(lg.sum([true, true, false]), 2, "int32");
  holds(lg.mean(Int32Array.of(1, 2)), 1.5, "float32");
  holds(lg.mean([true, false]), 0.5, "float32");
  holds(lg.norm(Int32Array.of(3, 4)), 5, "float32");
});

fresh("cast does not round plain numbers on their way", () => {
  holds(lg.cast(16777217, "int32"), 16777217);
  holds(lg.cast(0.1, "float64"), 0.1);
  holds(lg.cast([-1.9, 1.9], "int64"), [-1n, 1n]);
});
