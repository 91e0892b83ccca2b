// Graphs of two unnamed variables whose optimizers are made in different orders. `lg` may be any release.
export const STATE_GRAPHS = {
  "adam-between": (lg) => build(lg, () => new lg.AdamOptimizer(0.1), true),
  "adam-after": (lg) => build(lg, () => new lg.AdamOptimizer(0.1), false),
  "momentum-between": (lg) => build(lg, () => new lg.MomentumOptimizer(0.1), true),
  "no-state": (lg) => build(lg, () => new lg.GradientDescentOptimizer(0.1), false),
};

/** With `between`, the state of `a` is made before `b`. A step takes [1, 1] and [5, 5] to 0.1 less. */
function build(lg, makeOptimizer, between) {
  const graph = lg.resetDefaultGraph();
  const train = (variable) => makeOptimizer().minimize(variable.sum());
  const a = lg.variable([1, 1]);
  const first = between && train(a);
  const b = lg.variable([5, 5]);
  return { graph, a, b, steps: [first || train(a), train(b)] };
}
