import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const FLOAT64 = { dtype: "float64" };

bothWays("gradients gives a node for each x, or null", (run) => {
  const x = lg.placeholder([null], { name: "x" });
  const [w, unused, stopped] = [lg.variable(3), lg.variable(1), lg.variable(1)];
  const inner = x.mul(w);
  const y = inner.square().add(stopped.stopGradient());
  const [byX, byW, byInner, ...rest] = lg.gradients(y, [x, w, inner, unused, stopped]);
  assert.deepEqual(rest, [null, null]);
  assert.deepEqual(
    run([byX, byW, byInner], { x: [1, 2] }).map((t) => t.toArray()),
    [[18, 36], 30, [6, 12]],
  );
  assert.equal(byW.gradientOf, inner);
  fails(() => lg.gradients(y, [lg.constant(1n)]), "dtype", /int64/);
});

bothWays("gradients can be differentiated to any order", (run) => {
  const x = lg.variable(2);
  const orders = [x.pow(5)];
  for (let order = 0; order < 5; order++) orders.push(lg.gradients(orders.at(-1), [x])[0]);
  near(lg.stack(run(orders)), [32, 80, 160, 240, 240, 120]);
});

bothWays("float labels have gradients", (run) => {
  const labels = lg.variable([[1, 0]]);
  near(run(lg.gradients(lg.softmaxCrossEntropy([[0, 0]], labels), [labels])[0]), [[Math.LN2, Math.LN2]]);
  near(run(lg.gradients(lg.sigmoidCrossEntropy([[2, -3]], labels), [labels])[0]), [[-2, 3]]);
});

fresh("checkGradients works in float64, holds draws still and leaves the graph as it was", (graph) => {
  const x = lg.placeholder([3], { name: "x" });
  const w = lg.variable([0.5, -1, 2]);
  const y = x
    .mul(w)
    .dropout(0.3)
    .add(lg.randomNormal([3]))
    .tanh()
    .sum();
  const session = new lg.Session();
  const feeds = { x: [0.3, 0.2, 0.1] };
  const [size, before] = [graph.nodes.length, session.trace(y, feeds).result];
  const { ok, worst, node } = lg.checkGradients(y, [x, w], feeds);
  assert.ok(ok && worst < 1e-7 && [x, w].includes(node), `worst ${worst}`);
  assert.deepEqual([graph.nodes.length, session.run(y, feeds)], [size, before]);
});

// Two steps on w * w from w = 1 at rate 0.1, worked by hand from the update rules.
const SECOND_RMS = 1 - 0.2 / (Math.sqrt(2) + 1);
const STEPS = [
  [lg.GradientDescentOptimizer, undefined, 0.64],
  [lg.MomentumOptimizer, undefined, 0.8 - 0.1 * (0.9 * 2 + 1.6)],
  [lg.MomentumOptimizer, { momentum: 0.5, nesterov: true }, 0.7 - 0.1 * (1.4 + 0.5 * 2.4)],
  [
    lg.RMSPropOptimizer,
    { decay: 0.5, epsilon: 1 },
    SECOND_RMS - (0.2 * SECOND_RMS) / (Math.sqrt(1 + 2 * SECOND_RMS ** 2) + 1),
  ],
  [lg.AdamOptimizer, undefined, 0.9 - (0.1 * (0.36 / 0.19)) / Math.sqrt(0.007236 / 0.001999)],
  [lg.AdamOptimizer, { beta1: 0, beta2: 0, epsilon: 2, weightDecay: 1 }, 0.85 * 0.9 - (0.1 * 1.7) / 3.7],
];

for (const [Optimizer, options, expected] of STEPS) {
  bothWays(
    `${Optimizer.name} ${JSON.stringify(options ?? {})}, with a number or a node as its rate`,
    (run) => {
      for (const rate of [0.1, lg.constant(0.1)]) {
        const w = lg.variable(1);
        const train = new Optimizer(rate, options).minimize(w.mul(w));
        run(train);
        run(train);
        near(w.value, expected, 1e-7);
      }
    },
    FLOAT64,
  );
}

fresh("optimizer state is variables named after their own, shared by one optimizer's steps", (graph) => {
  const w = lg.variable([1, 2], { name: "w" });
  const adam = new lg.AdamOptimizer(0.1);
  adam.minimize(w.square().sum());
  const state = graph.node("w/adam_m");
  assert.deepEqual([state.kind, state.shape, state.trainable], ["variable", [2], false]);
  const count = graph.variables.length;
  adam.minimize(w.abs().sum());
  assert.equal(graph.variables.length, count);
  new lg.AdamOptimizer(0.1).minimize(w.abs().sum());
  assert.equal(graph.variables.length, 2 * count - 1);
});

bothWays("minimize trains the trainable variables, or those it is given", (run) => {
  const [a, b, frozen] = [lg.variable(1), lg.variable(1), lg.variable(1, { trainable: false })];
  const loss = a.add(b).add(frozen);
  const optimizer = new lg.GradientDescentOptimizer(1);
  run(optimizer.minimize(loss));
  run(optimizer.minimize(loss, { variables: [b] }));
  assert.deepEqual(
    [a, b, frozen].map((v) => v.value.item()),
    [0, -1, 1],
  );
  fails(() => optimizer.minimize(lg.constant(1).neg()), "graph", /variable/);
  fails(() => optimizer.minimize(loss, { variables: [] }), "graph", /variable/);
});

bothWays("applyGradients skips null gradients", (run) => {
  const [a, b] = [lg.variable([1, 1]), lg.variable(1)];
  const [byA, byB] = lg.gradients(a.mul([10, -10]), [a, b]);
  const train = new lg.GradientDescentOptimizer(0.5).applyGradients([
    [byA.clip(-1, 1), a],
    [byB, b],
  ]);
  assert.deepEqual(
    [train.name, run(train), a.value.toArray(), b.value.item()],
    ["train_step", null, [0.5, 1.5], 1],
  );
});

bothWays("constantFold counts, rewrites and leaves the old nodes", (run, session) => {
  const x = lg.placeholder([], { name: "x" });
  const y = lg.constant(2).mul(3).neg().add(x);
  const { fetches, folded, total } = lg.constantFold({ y });
  assert.deepEqual([folded, total], [2, 3]);
  assert.deepEqual([run(y, { x: 1 }).item(), session.evaluated], [-5, 6]);
  assert.deepEqual([run(fetches.y, { x: 1 }).item(), session.evaluated], [-5, 3]);
});

bothWays("optimize reports what each pass replaced", (run, session) => {
  const x = lg.placeholder([], { name: "x" });
  const [constant, first, second] = [lg.constant(2).add(3), x.exp(), x.exp()];
  const twiceNegated = first.neg().neg();
  const y = twiceNegated.add(second).mul(constant);
  const { fetches, report } = lg.optimize([y]);
  assert.deepEqual(
    report.map(({ pass }) => pass),
    ["fold", "cse", "simplify"],
  );
  assert.equal(report[0].replaced.get(constant).kind, "constant");
  assert.equal(report[1].replaced.get(second), first);
  assert.equal(report[2].replaced.get(twiceNegated), first);
  assert.deepEqual([run(fetches, { x: 0 })[0].item(), session.evaluated], [10, 5]);
  assert.deepEqual(
    lg.optimize(y, { passes: ["cse"] }).report.map(({ pass }) => pass),
    ["cse"],
  );
  assert.deepEqual(lg.optimize(y, { passes: [] }), { fetches: y, report: [] });
});

bothWays("a rewritten node keeps its random stream and its place among the effects", (run) => {
  const v = lg.variable(0);
  const set = v.assign(lg.constant(2).add(3));
  const bump = v.assignAdd(1);
  const noise = lg.randomUniform([lg.constant(1n).add(2n)]);
  const original = run(noise);
  v.graph.reset();
  const [, , drawn] = run(lg.optimize([bump, set, noise]).fetches);
  assert.deepEqual(drawn, original);
  holds(v.value, 6);
});
