// Row kernels turn a wide matrix's columns a panel at a time, which the small cases of pytorch.test.mjs never reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";

for (const op of ["layerNorm", "softmax"]) {
  test(`${op} and its gradient along a middle axis are those along the last, transposed`, () => {
    for (const [dtype, shape] of [
      ["float32", [2, 301, 459]],
      ["float64", [1, 3, 33001]],
    ]) {
      lg.resetDefaultGraph({ dtype });
      const steps = lg
        .arange(shape[0] * shape[1] * shape[2])
        .cast(dtype)
        .reshape(shape);
      const x = lg.variable(steps.sin());
      const turned = x.transpose([0, 2, 1])[op](2).transpose([0, 2, 1]);
      const [got, expected] = [x[op](1), turned].map((y) =>
        new lg.Session().run([y, ...lg.gradients(y.mul(steps.cos()), [x])]),
      );
      assert.deepEqual(got, expected);
    }
  });
}
