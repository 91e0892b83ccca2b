// A -1 beside sizes that only a run can tell.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { fails, fresh, holds } from "./helpers.mjs";

const sizeOf = (x, axis) => x.shapeOf().gather(axis);

fresh("a -1 is worked out when the unknown sizes beside it are the input's own", () => {
  const x = lg.placeholder([null, 8, 4], { name: "x" });
  const flat = x.reshape([sizeOf(x, 0), -1]);
  assert.deepEqual(flat.shape, [null, 32]);
  assert.deepEqual(new lg.Session().run(flat, { x: lg.ones([3, 8, 4]) }).shape, [3, 32]);
  assert.deepEqual(x.reshape([-1, 2, sizeOf(x, 0)]).shape, [16, 2, null]);
  const asOnnxWrites = lg.concat([x.shapeOf().cast("int64").slice(0, [0, 1]), [-1]]);
  assert.deepEqual(x.reshape(asOnnxWrites).shape, [null, 32]);

  const tokens = lg.placeholder([null, null, 12]);
  assert.deepEqual(tokens.reshape([sizeOf(tokens, 0), sizeOf(tokens, 1), 3, -1]).shape, [null, null, 3, 4]);
  fails(() => x.reshape([sizeOf(x, 0), 5, -1]), "shape", /32 elements besides/);
});

fresh("a size is followed through the layers that keep it", () => {
  const images = lg.placeholder([null, 8, 8, 1]);
  const batch = sizeOf(images, 0);
  const features = lg.conv2d(images, lg.ones([3, 3, 1, 4]), { padding: "same" }).relu();
  const pooled = features.add(features.tanh()).dropout(0.5).maxPool2d(2);
  const flat = pooled.transpose([3, 0, 1, 2]).reshape([batch, -1]);
  assert.deepEqual(flat.shape, [null, 64]);
  const again = flat
    .matmul(lg.ones([64, 6]))
    .softmax()
    .reshape([-1, 2, 3]);
  assert.deepEqual(lg.concat([again, again], 1).reshape([batch, -1]).shape, [null, 12]);
});

fresh("a -1 stays unknown beside a size that only may be the input's", () => {
  const [x, other] = [lg.placeholder([null, 8]), lg.placeholder([null, 8])];
  const batch = sizeOf(x, 0);
  const unrelated = [
    other,
    x.add(other),
    lg.concat([x, x]),
    x.slice(0, [0, 1_000_000]),
    x.slice(0, [null, null, 2]),
  ];
  for (const node of unrelated) assert.deepEqual(node.reshape([batch, -1]).shape, [null, null], node.kind);
  assert.deepEqual(x.reshape([batch.mul(2), -1]).shape, [null, null]);
  assert.deepEqual(x.reshape([batch, batch, -1]).shape, [null, null, null]);
});

fresh("a feed that breaks the tie between two sizes is an error, not a wrong mean", () => {
  const x = lg.placeholder([null, 4]);
  const hidden = x.relu();
  const mean = hidden.reshape([sizeOf(x, 0), -1]).mean(1);
  const run = (rows) =>
    new lg.Session().run(mean, [
      [x, lg.ones([2, 4])],
      [hidden, lg.ones([rows, 4])],
    ]);
  holds(run(2), [1, 1]);
  fails(() => run(4), "shape", /built to have shape \[null, 4\], but the feeds give \[2, 8\]/);
});
