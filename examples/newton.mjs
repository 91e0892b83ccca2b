// Newton's method on Rosenbrock's valley, whose lowest point is (1, 1):  node examples/newton.mjs
import * as lg from "lazygrad";

lg.resetDefaultGraph({ dtype: "float64" });
const x = lg.variable(-1.2, { name: "x" });
const y = lg.variable(1, { name: "y" });
const height = x.sub(1).square().add(y.sub(x.square()).square().mul(100));

// A gradient is a node like any other, so it has gradients of its own.
const [gx, gy] = lg.gradients(height, [x, y]);
const [hxx, hxy] = lg.gradients(gx, [x, y]);
const [hyy] = lg.gradients(gy, [y]);

// Subtract the inverse of the Hessian times the gradient. Both updates read the old x and y.
const determinant = hxx.mul(hyy).sub(hxy.square());
const step = lg.group([
  lg.assignSub(x, hyy.mul(gx).sub(hxy.mul(gy)).div(determinant)),
  lg.assignSub(y, hxx.mul(gy).sub(hxy.mul(gx)).div(determinant)),
]);

const session = new lg.Session();
for (let i = 1; i <= 7; i++) {
  session.run(step);
  const [atX, atY, value] = session.run([x, y, height]).map((result) => result.item());
  console.log(`step ${i}: x ${atX.toFixed(9)}, y ${atY.toFixed(9)}, height ${value.toExponential(2)}`);
}
