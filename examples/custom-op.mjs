// An op written in JavaScript, and a check of its gradient rule:  node examples/custom-op.mjs
import * as lg from "lazygrad";

/** @type {(x: lg.Tensor) => lg.Tensor} */
const forward = (x) => x.map((value) => Math.asinh(Number(value)));

// A rule gets the gradient that reaches the op's node, and builds one for each input.
const asinh = lg.defineOp({
  name: "asinh",
  forward,
  gradient: (g, node) => [g.div(node.inputs[0].square().add(1).sqrt())],
});

// This one forgets the square root.
const faultyAsinh = lg.defineOp({
  name: "faulty_asinh",
  forward,
  gradient: (g, node) => [g.div(node.inputs[0].square().add(1))],
});

lg.resetDefaultGraph({ dtype: "float64" });
const x = lg.placeholder([null], { name: "x" });
for (const op of [asinh, faultyAsinh]) {
  const y = op(x);
  const { ok, worst } = lg.checkGradients(y, [x], { x: [-2, 0.5, 3] });
  console.log(`${y.kind}: the rule is ${ok ? "right" : "wrong"}, off by at most ${worst.toExponential(1)}`);
}
