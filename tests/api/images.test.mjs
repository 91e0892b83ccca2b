// The shapes and errors of the ops that enlarge images. tests/ops holds their values to PyTorch's.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { fails, fresh } from "./helpers.mjs";

fresh("conv2dTranspose knows the sizes that it can, and refuses those that conv2d would not undo", () => {
  const [x, filter] = [lg.placeholder([null, 7, null, 4]), lg.ones([3, 3, 5, 4])];
  assert.deepEqual(x.conv2dTranspose(filter, { strides: 2, padding: "same" }).shape, [null, 14, null, 5]);
  fails(() => x.conv2dTranspose(lg.ones([3, 3, 4, 5])), "shape", /\[height, width, out, in\]/);
  fails(
    () => x.conv2dTranspose(filter, { strides: 2, outputPadding: 2 }),
    "argument",
    /less than the stride/,
  );
  fails(
    () => x.conv2dTranspose(filter, { strides: 2, padding: "same", outputPadding: 1 }),
    "argument",
    /"same"/,
  );
  fails(() => x.conv2dTranspose(filter, { padding: 5 }), "shape", /cannot be negative/);
  fails(() => x.conv2dTranspose(filter, { groups: 3 }), "shape", /3 groups do not divide/);
});

fresh("resize2d takes sizes that are nodes, and refuses what has no meaning", () => {
  const x = lg.placeholder([null, null, 4, 3], { name: "x" });
  const y = x.resize2d([x.shapeOf().gather(1).mul(3), 2]);
  assert.deepEqual(y.shape, [null, null, 2, 3]);
  assert.deepEqual(new lg.Session().run(y, { x: lg.ones([1, 2, 4, 3]) }).shape, [1, 6, 2, 3]);
  assert.deepEqual(lg.ones([1, 2, 2, 1]).resize2d([0, 3], { method: "bilinear" }).shape, [1, 0, 3, 1]);
  fails(() => x.resize2d([2]), "shape", /size \[height, width\]/);
  fails(() => lg.ones([1, 0, 2, 1]).resize2d([2, 2]), "shape", /empty image/);
  fails(() => x.resize2d([2, 2], { alignCorners: true }), "argument", /"bilinear"/);
  fails(() => x.cast("int32").resize2d([2, 2], { method: "bilinear" }), "dtype", /needs floats/);
});
