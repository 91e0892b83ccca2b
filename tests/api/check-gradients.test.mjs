import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { fresh } from "./helpers.mjs";

const verdict = (...args) => {
  const { ok, kinks } = lg.checkGradients(...args);
  return { ok, kinks };
};

const custom = (forward, rule) =>
  lg.defineOp({ name: "mine", forward, gradient: (g, node) => [rule(g, node.inputs[0])] });
const above = (x, level) => x.greater(level).cast(x.dtype);

const STEP = 4e-6;

fresh("a kink is reported as a kink, on it and anywhere within a step of it", () => {
  const kinked = [
    (x) => x.relu(),
    (x) => x.abs(),
    (x) => x.maximum(0),
    (x) => x.clip(0, 5),
    (x) => x.floor(),
    (x) => x.abs().add(1).square().mul(100),
  ];
  for (const build of kinked) {
    for (const offset of [0, 1e-30, -1e-9, 1e-7, STEP / 3, -STEP / 2, 0.9 * STEP]) {
      const x = lg.variable([offset, 0.5, -2.5]);
      assert.deepEqual(verdict(build(x), [x]), { ok: true, kinks: 1 }, `${build} at ${offset}`);
    }
  }
});

fresh("ties in max and in pooling are kinks", () => {
  const x = lg.variable([3, 3, 1, 3]);
  assert.deepEqual(verdict(x.max(), [x]), { ok: true, kinks: 3 });
  assert.deepEqual(verdict(lg.maxPool2d(x.reshape([1, 2, 2, 1]), 2), [x]), { ok: true, kinks: 3 });
});

fresh("kinks that meet are no wrong rule, though the gradient lies outside both slopes", () => {
  const x = lg.variable(0);
  assert.deepEqual(verdict(x.relu().sub(x.neg().relu().mul(0.5)), [x]), { ok: true, kinks: 1 });
});

fresh("a steep curve, and a large value, are no kinks", () => {
  const x = lg.variable([1e-4, 1, 300]);
  for (const y of [x.log(), x.reciprocal(), x.mul(1000).sin().mul(0.01), x.add(1e4).sub(1e4)]) {
    assert.deepEqual(verdict(y, [x]), { ok: true, kinks: 0 });
  }
});

fresh("a kink hides no wrong rule", () => {
  const x = lg.variable([0]);
  const check = (rule) => verdict(custom((t) => t.relu(), rule)(x), [x]);
  for (const right of [(g, t) => g.mul(above(t, 0)), (g, t) => g.mul(t.sign().add(1).div(2))]) {
    assert.deepEqual(check(right), { ok: true, kinks: 1 });
  }
  for (const wrong of [
    (g) => g,
    (g) => g.mul(0),
    (g) => g.mul(0.5),
    (g, t) => g.mul(above(t, 0)).mul(2),
    (g, t) => g.mul(above(t, 0).add(t.equal(0).cast(t.dtype).mul(2))),
    (g, t) => g.mul(t.relu().div(t)),
  ]) {
    assert.deepEqual(check(wrong), { ok: false, kinks: 1 }, `${wrong}`);
  }
});

fresh("a rule that drops or misplaces g fails, even where g is 1", () => {
  const x = lg.variable([0.5, -1, 2]);
  const dropping = custom(lg.square, (_, t) => t.mul(2));
  for (const y of [dropping(x), dropping(x).sum()]) assert.equal(lg.checkGradients(y, [x]).ok, false);
  const reverse = (t) => t.gather([2, 1, 0]);
  assert.equal(lg.checkGradients(custom(reverse, (g) => g)(x), [x]).ok, false);
  assert.equal(lg.checkGradients(custom(reverse, reverse)(x), [x]).ok, true);
});

fresh("a variable that is read after an assignment is checked where it is read", (graph) => {
  const [v, w] = [lg.variable([1, 2]), lg.variable([0.5, 3])];
  const wrong = custom(lg.square, (g, t) => g.mul(t));
  const before = v.sin();
  const [set, bump] = [v.assign(w.square()), v.assignSub(v.mul(w))];
  for (const assignments of [[set], [bump], [set, bump]]) {
    lg.controlDependencies(assignments, () => {
      const after = v.square().mul(w);
      for (const y of [after, after.mul(before), after.mul(assignments.at(-1))]) {
        const size = graph.nodes.length;
        assert.deepEqual(verdict(y, [v, w, after]), { ok: true, kinks: 0 });
        assert.equal(graph.nodes.length, size);
      }
      assert.equal(lg.checkGradients(wrong(v), [v]).ok, false);
    });
  }
  const zeroed = lg.controlDependencies([v.assign([0, 1])], () => v.relu());
  assert.deepEqual(verdict(zeroed, [v]), { ok: true, kinks: 1 });
  assert.deepEqual(v.value.toArray(), [1, 2]);
});

fresh("samples limit the elements that are nudged, and find a sparse gradient", () => {
  const [table, b] = [lg.variable(lg.ones([1000])), lg.variable([1, 2])];
  const y = custom(lg.square, (g, t) => g.mul(t))(table.gather([123]));
  const { ok, node, checked, elements } = lg.checkGradients(y.add(b), [table, b], null, { samples: 4 });
  assert.deepEqual([ok, node === table, checked, elements], [false, true, 6, 1002]);
  assert.equal(lg.checkGradients(y, [table]).checked, 1000);
  assert.throws(() => lg.checkGradients(y, [table], null, { samples: 0 }), /samples/);
});
