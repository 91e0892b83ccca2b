import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { batches } from "lazygrad/data";

const counting = (count) => lg.tensor(Int32Array.from({ length: count }, (_, i) => i));
const orderOf = (count, options) =>
  [...batches([counting(count)], options)].flatMap(([rows]) => rows.toArray());

test("rows come in order, and the short last batch too", () => {
  const pairs = lg.tensor(
    [
      [0, 1],
      [2, 3],
      [4, 5],
    ],
    { dtype: "float64" },
  );
  const lists = [...batches([pairs, counting(3)], { size: 2 })].map((batch) =>
    batch.map((part) => part.toArray()),
  );
  assert.deepEqual(lists, [
    [
      [
        [0, 1],
        [2, 3],
      ],
      [0, 1],
    ],
    [[[4, 5]], [2]],
  ]);
  assert.deepEqual([...batches([lg.zeros([0, 3])])], []);
});

test("a shuffle keeps the rows of every dtype together, and takes each once", () => {
  const dtypes = ["int32", "int64", "float32", "float64", "bool"];
  const seen = [];
  for (const batch of batches(
    dtypes.map((dtype) => counting(50).cast(dtype)),
    { size: 7, shuffle: true },
  )) {
    assert.deepEqual(
      batch.map((part) => part.data),
      dtypes.map((dtype) => batch[0].cast(dtype).data),
    );
    seen.push(...batch[0].data);
  }
  assert.deepEqual(
    seen.sort((a, b) => a - b),
    counting(50).toArray(),
  );
});

test("seed and epoch alone set the order", () => {
  const order = (seed, epoch, size) => `${orderOf(30, { shuffle: true, seed, epoch, size })}`;
  assert.equal(order(3, 1, 4), order(3, 1, 9));
  assert.equal(new Set([order(0, 0), order(0, 1), order(1, 0), order(2 ** 32, 0), `${orderOf(30)}`]).size, 5);
});

test("all orders are about as likely", () => {
  const counts = new Map();
  for (let epoch = 0; epoch < 4800; epoch++) {
    const order = `${orderOf(4, { shuffle: true, epoch })}`;
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  const chiSquared = [...counts.values()].reduce((sum, count) => sum + (count - 200) ** 2 / 200, 0);
  assert.equal(counts.size, 24);
  // The 0.1% point at 23 degrees of freedom.
  assert.ok(chiSquared < 49.7, `chi squared is ${chiSquared}`);
});

test("wrong arguments throw at the call", () => {
  const rows = counting(3);
  assert.throws(() => batches([rows, counting(4)]), { code: "shape", message: /\[3\], \[4\]/ });
  assert.throws(() => batches([lg.tensor(1)]), { code: "shape" });
  assert.throws(() => batches(rows), { code: "argument", message: /a list of tensors/ });
  assert.throws(() => batches([lg.constant([1])]), { code: "argument", message: /item 0/ });
  for (const options of [
    { size: 0 },
    { size: 1.5 },
    { shuffle: 1 },
    { seed: "a" },
    { epoch: -1 },
    { sise: 2 },
  ]) {
    assert.throws(() => batches([rows], options), {
      code: "argument",
      message: new RegExp(Object.keys(options)[0]),
    });
  }
});

test("lists and typed arrays are batched as tensors are", () => {
  const [, [points, classes]] = batches([[[0.5], [1.5], [2.5]], Uint8Array.of(7, 8, 9)], { size: 2 });
  assert.deepEqual([points.toArray(), points.dtype], [[[2.5]], "float32"]);
  assert.deepEqual([classes.toArray(), classes.dtype], [[9], "int32"]);
});
