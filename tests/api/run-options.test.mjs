// Defaults of placeholders, frozen variables, posted tensors, clipping and checkNumerics.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

fresh("a node's rank is null until it is known", () => {
  assert.deepEqual(
    [[null, 2], [], null].map((shape) => lg.placeholder(shape).rank),
    [2, 0, null],
  );
});

bothWays("a placeholder with a default need not be fed", (run, session) => {
  const x = lg.placeholder([null], { name: "x", default: [1, 2] });
  const training = lg.placeholder([], { name: "training", default: false });
  const y = training.where(x.neg(), x.mul(10));
  holds(run(y), [10, 20]);
  const { evaluated } = session;
  holds(run(y, { x: [3, 4, 5], training: true }), [-3, -4, -5]);
  assert.equal(session.evaluated, evaluated);
  holds(run(y), [10, 20]);
  holds(run(lg.optimize(y).fetches, { x: [7] }), [70]);
  assert.ok(lg.checkGradients(x.square(), [x]).ok);
  fails(() => lg.placeholder([2], { default: [1, 2, 3] }), "shape", /default/);
  fails(() => run(y.add(lg.placeholder([], { name: "z" }))), "feed", /placeholder z /);
});

bothWays("a frozen variable is left out of later train steps", (run) => {
  const [a, b] = [lg.variable(1), lg.variable(1)];
  const step = () => run(new lg.GradientDescentOptimizer(1).minimize(a.add(b)));
  a.trainable = false;
  step();
  a.trainable = true;
  step();
  assert.deepEqual([a.value.item(), b.value.item()], [0, -1]);
  fails(() => Object.assign(a.neg(), { trainable: true }), "graph", /only a variable/);
  fails(() => Object.assign(a, { trainable: 0 }), "argument", /true or false/);
});

fresh("defaults and frozen variables survive an export", () => {
  const w = lg.variable(3, { name: "w" });
  w.trainable = false;
  const model = importOnnx(exportOnnx(lg.placeholder([null], { name: "x", default: [1, 2] }).mul(w)));
  const session = new lg.Session();
  assert.deepEqual(model.inputs.map(String), ["x"]);
  assert.equal(model.graph.node("w").trainable, false);
  holds(session.run(model.outputs[0]), [3, 6]);
  holds(session.run(model.outputs[0], { x: [5] }), [15]);
});

fresh("a tensor that was posted is taken as it was", () => {
  for (const dtype of ["float32", "float64", "int32", "int64", "bool"]) {
    const original = lg.tensor([[1], [0]], { dtype });
    const posted = structuredClone(original);
    const v = lg.variable(lg.zeros([2, 1], { dtype }));
    v.value = posted;
    const copies = [lg.tensor(posted), v.value, lg.constant(posted).value, lg.variable(posted).value];
    posted.data.reverse();
    for (const copy of copies) holds(copy, original.toArray(), dtype);
  }
  fails(() => lg.tensor({ data: new Float32Array(3), shape: [2] }), "shape");
});

bothWays("clipNorm scales all gradients by one factor, and only when they are too long", (run) => {
  for (const [clipNorm, factor] of [
    [6.5, 0.5],
    [20, 1],
  ]) {
    const [a, b] = [lg.variable([0, 0]), lg.variable(0, { dtype: "float64" })];
    const loss = a.mul([3, 4]).sum().add(b.mul(12).cast("float32"));
    run(new lg.GradientDescentOptimizer(1).minimize(loss, { clipNorm, variables: [a, lg.variable(1), b] }));
    near(a.value, [-3 * factor, -4 * factor]);
    near(b.value, -12 * factor);
  }
  const w = lg.variable([1, 1]);
  const stepOn = (slope) => run(new lg.GradientDescentOptimizer(1).minimize(w.mul(slope), { clipNorm: 1 }));
  stepOn([0, 0]);
  stepOn([3e30, 4e30]);
  near(w.value, [0.4, 0.2]);
  fails(() => new lg.AdamOptimizer(1).minimize(w, { clipNorm: 0 }), "argument", /clipNorm/);
});

for (const optimize of [true, false]) {
  fresh(`checkNumerics names the first node at fault, and changes nothing (optimize ${optimize})`, () => {
    const session = new lg.Session({ optimize, checkNumerics: true });
    const x = lg.placeholder([null, 2], { name: "x" });
    const w = lg.variable(lg.eye(2), { name: "w" });
    const root = x.matmul(w).sqrt().named("root");
    // The infinity is inside what would be one kernel, and is gone by its end.
    const inverse = root.reciprocal().named("inverse");
    const loss = inverse.tanh().maximum(-Infinity).sum();
    const train = new lg.AdamOptimizer(0.1).minimize(loss);
    const blamed = (fetches, feed, found) =>
      fails(() => session.run(fetches, { x: [feed] }), "argument", found).node;
    assert.equal(blamed(train, [1, 0], /inverse.*inf.*position 1/i), inverse);
    assert.equal(blamed(train, [-1, 1], /root.*nan/i), root);
    assert.equal(blamed(train, [NaN, 1], /nan/i), x);
    assert.equal(blamed(lg.gradients(root, [w]), [0, 1], /inf/i).gradientOf, root);
    const overflow = w.assignAdd(lg.full([2, 2], 3e38));
    const second = w.assignAdd(3e38);
    assert.equal(blamed([overflow, second], [1, 1], /inf/i), second);
    for (const variable of w.graph.variables) holds(variable.value.sum(), variable === w ? 2 : 0);
    near(session.run([loss, train], { x: [[1, 1]] })[0], 2 * Math.tanh(1));
  });
}

fresh("checkNumerics passes gradients that are finite, and sees into bodies", () => {
  const session = new lg.Session({ checkNumerics: true });
  const [q, bias, power] = [lg.variable(lg.eye(2)), lg.variable(lg.zeros([2, 2])), lg.variable(2)];
  const y = q.pow(power).attention(q, q.normalize(1), { mask: bias, causal: true });
  assert.equal(session.run(lg.gradients(y, [q, bias, power])).length, 3);
  const [total] = lg.scan((sum, x) => [sum.add(x.log().named("log").tanh())], 0, [1, 0]);
  assert.equal(fails(() => session.run(total), "argument", /step 1/).node.name, "log");
});
