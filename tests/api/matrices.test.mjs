// What the PyTorch cases do not reach: large and unsuitable matrices, einsum's plans, and the errors.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { exportOnnx } from "lazygrad/onnx";
import { runInOnnxRuntime } from "../files/compare.mjs";
import { fails, fresh, holds, near } from "./helpers.mjs";

const noise = (shape, seed) => new lg.Session().run(lg.randomNormal(shape, { seed, dtype: "float64" }));
const gap = (a, b) => a.sub(b).abs().max().item();

fresh("large systems, which go through the tuned products, are solved to rounding", () => {
  for (const [n, sides] of [
    [33, 1],
    [130, 3],
    [301, 70],
  ]) {
    const [a, b] = [noise([n, n], n), noise([n, sides], 1)];
    assert.ok(gap(a.matmul(a.solve(b)), b) < 1e-10);
    assert.ok(gap(a.matmul(a.inverse()), lg.eye(n, n, { dtype: "float64" })) < 1e-10);
    const product = a.matmul(a.transpose());
    const factor = product.cholesky();
    assert.ok(gap(factor.matmul(factor.transpose()), product) < 1e-10);
    assert.ok(gap(factor.matmul(factor.triangularSolve(b)), b) < 1e-10);
    assert.ok(
      gap(factor.transpose().matmul(factor.transpose().triangularSolve(b, { lower: false })), b) < 1e-10,
    );
    near(a.logDet(), factor.diagonal().log().sum().item(), 1e-9);
  }
});

fresh("a matrix that does not suit spoils only its own place in a batch, here and in ONNX", async () => {
  const [singular, indefinite, good] = [
    [1, 2, 2, 4],
    [1, 2, 2, 1],
    [4, 2, 2, 2],
  ];
  const a = lg.placeholder([null, 2, 2], { name: "a" });
  const feeds = { a: lg.tensor([...singular, ...indefinite, NaN, 0, 0, 1, ...good], { shape: [4, 2, 2] }) };
  const nodes = [a.cholesky(), a.inverse(), a.solve([1, 1]), a.logDet()];
  for (const results of [
    new lg.Session().run(nodes, feeds),
    await runInOnnxRuntime(exportOnnx(nodes), feeds),
  ]) {
    const [factors, inverses, solutions, logs] = results;
    const whole = (x) => x.reshape([4, -1]).isFinite().min(1);
    holds(whole(factors), [false, false, false, true]);
    holds(whole(inverses), [false, true, false, true]);
    holds(whole(solutions), [false, true, false, true]);
    holds(logs, [-Infinity, Math.fround(Math.log(3)), NaN, Math.fround(Math.log(4))]);
    holds(factors.gather(3), [
      [2, 0],
      [1, 1],
    ]);
  }
});

fresh("triangularSolve never reads the other triangle, and logDet does not overflow", () => {
  holds(
    lg.triangularSolve(
      [
        [2, NaN],
        [1, 1],
      ],
      [2, 1],
    ),
    [1, 0],
  );
  near(lg.eye(200).mul(1e30).logDet(), 200 * Math.log(1e30));
});

fresh("matrices of the wrong shape or dtype are refused", () => {
  for (const op of [lg.cholesky, lg.inverse, lg.logDet, (a) => lg.solve(a, [1, 2])]) {
    for (const shape of [[], [2], [2, 3]]) fails(() => op(lg.ones(shape)), "shape", /square matrices/);
    fails(() => op(lg.ones([2, 2], { dtype: "int32" })), "dtype", /float32 or float64/);
  }
  fails(() => lg.solve(lg.eye(2), lg.ones([3, 1])), "shape", /2 columns and the right has 3 rows/);
  assert.deepEqual(lg.placeholder([5, null, 3]).inverse().shape, [5, 3, 3]);
});

fresh("einsum multiplies the cheapest pair first, on the tuned products", () => {
  const [a, b, v] = [[200, 200], [200, 200], [200]].map((shape) => lg.variable(lg.ones(shape)));
  const y = lg.einsum("ij,jk,k->i", a, b, v);
  assert.deepEqual([y.kind, y.attributes], ["einsum", { equation: "ij,jk,k->i" }]);
  const session = new lg.Session();
  assert.equal(session.explain(y).flops, 2 * 2 * 200 * 200);
  assert.ok(session.explain(lg.gradients(y, [a, b, v])).flops < 20 * 200 * 200);
  holds(session.run(y), Array(200).fill(40000));
});

fresh("einsum takes 64 operands, and a diagonal ignores what is beside it", () => {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const chain = Array.from({ length: 51 }, (_, i) => letters.slice(i, i + 2));
  holds(
    lg.einsum(
      `${chain}->aZ`,
      ...chain.map(() => [
        [1, 1],
        [0, 1],
      ]),
    ),
    [
      [1, 51],
      [0, 1],
    ],
  );
  const power = (count) => lg.einsum(`${Array(count).fill("i")}->i`, ...Array(count).fill([2]));
  holds(power(64), [2 ** 64]);
  fails(() => power(65), "limit", /at most 64/);
  holds(
    lg.einsum("ii", [
      [1, NaN],
      [Infinity, 2],
    ]),
    3,
  );
});

fresh("einsum says what is wrong with an equation", () => {
  const m = lg.ones([2, 3]);
  for (const equation of ["i1", "ij-", "ij->i->j", "ij->i,j", "i..j", "...i...", "ij>", "iπ", "i\0j"])
    fails(() => lg.einsum(equation, m), "argument", /needs an equation such as/);
  fails(() => lg.einsum(m, "ij"), "argument", /equation of einsum/);
  fails(() => lg.einsum("ij,jk", m), "argument", /needs 2 operands, got 1/);
  fails(() => lg.einsum("ij->k", m), "argument", /result's k/);
  fails(() => lg.einsum("ij->ii", m), "argument", /result's i/);
  fails(() => lg.einsum("ijk", m), "shape", /3 axes are named for the shape \[2, 3\]/);
  fails(() => lg.einsum("ij,jk", m, m), "shape", /j has the sizes 3 and 2/);
  fails(() => lg.einsum("ii", lg.ones([1, 3])), "shape", /i has the sizes 1 and 3/);
  fails(() => lg.einsum("...,...", m, [1, 2]), "shape", /\.\.\. has the sizes 3 and 2/);
});
