import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds } from "./helpers.mjs";

const forward = (x) => x.mul(x).mul(x);
const cube = lg.defineOp({
  name: "cube",
  forward,
  gradient: (g, node) => [g.mul(node.inputs[0].square().mul(3))],
});

bothWays("a defined op works on values and nodes, and has gradients of any order", (run) => {
  holds(cube([1, 2]), [1, 8]);
  const x = lg.placeholder([null], { name: "x" });
  const y = cube(x);
  assert.deepEqual([y.kind, y.name, y.shape, y.dtype], ["cube", "cube_2", [null], "float32"]);
  const [first] = lg.gradients(y, [x]);
  const [second] = lg.gradients(first, [x]);
  assert.equal(first.gradientOf, y);
  assert.deepEqual(
    run([y, first, second], { x: [1, 2] }).map((t) => t.toArray()),
    [
      [1, 8],
      [3, 12],
      [6, 12],
    ],
  );
});

bothWays("shape and dtype can be stated, and forward may return plain values", (run) => {
  const sizes = lg.defineOp({
    name: "sizes",
    forward: (a, b) => [a.size, b.size],
    shape: () => [2],
    dtype: "int32",
  });
  holds(run(sizes(lg.placeholder(null, { name: "x" }), [1, 2, 3]), { x: [[1]] }), [1, 3], "int32");
  const lastColumn = lg.defineOp({
    name: "lastColumn",
    forward: (x) => x.gather(-1, 1),
    shape: ([rows]) => [rows],
  });
  const y = lastColumn(lg.placeholder([null, 2], { name: "m" }));
  assert.deepEqual(y.shape, [null]);
  holds(
    run(y, {
      m: [
        [1, 2],
        [3, 4],
      ],
    }),
    [2, 4],
  );
});

fresh("a gradient may be null for an input, and builds in the node's own graph", () => {
  const scale = lg.defineOp({
    name: "scale",
    forward: (x, by) => x.mul(by),
    gradient: (g) => [g.mul(lg.constant(5)), null],
  });
  const [x, by] = new lg.Graph().asDefault(() => [lg.variable(1), lg.variable(5)]);
  const [byX, byScale] = lg.gradients(scale(x, by), [x, by]);
  assert.equal(byScale, null);
  holds(new lg.Session().run(byX), 5);
});

fresh("a defined op's node says so, even under a built-in op's name", () => {
  const w = lg.variable(1);
  assert.deepEqual([lg.defineOp({ name: "square", forward })(w).custom, w.square().custom], [true, false]);
});

fresh("checkGradients passes a right rule and finds a wrong one", () => {
  const [fine, w] = [lg.variable(1), lg.variable([1, 2])];
  assert.equal(lg.checkGradients(cube(w), [w]).ok, true);
  const rebuilt = lg.defineOp({
    name: "rebuilt",
    forward: (x) => lg.tensor(x.toArray().map(Math.sin)),
    gradient: (g, node) => g.mul(node.inputs[0].cos()),
  });
  assert.equal(lg.checkGradients(rebuilt(w), [w]).ok, true);
  const held = lg.tensor([3, 4]);
  const scaled = lg.defineOp({ name: "scaled", forward: (x) => x.mul(held), gradient: (g) => g.mul(held) });
  assert.equal(lg.checkGradients(scaled(w), [w]).ok, true);
  assert.equal(held.neg().dtype, "float32");
  const wrong = lg.defineOp({
    name: "wrong",
    forward,
    gradient: (g, node) => [g.mul(node.inputs[0].square().mul(2))],
  });
  const y = wrong(w).add(fine);
  const { ok, worst, node } = lg.checkGradients(y, [fine, w]);
  assert.deepEqual([ok, node === w, worst.toFixed(4)], [false, true, "0.3333"]);
  assert.equal(lg.checkGradients(y, [w], {}, { tolerance: 0.5 }).ok, true);
});

bothWays("a result or gradient of the wrong shape is an error, as is having no rule", (run) => {
  const w = lg.variable([1, 2]);
  const total = lg.defineOp({ name: "total", forward: (x) => x.sum() });
  const y = total(w);
  assert.equal(fails(() => run(y), "shape", /total/, /\[2\]/, /\[\]/).node, y);
  fails(() => total([1, 2]), "shape", /total/);
  assert.equal(fails(() => lg.gradients(y, [w]), "graph", /total/, /gradient/).node, y);
  const withRule = (gradient) => () => lg.gradients(lg.defineOp({ name: "odd", forward, gradient })(w), [w]);
  fails(
    withRule((g) => [g.sum()]),
    "shape",
    /odd/,
    /\[2\]/,
  );
  fails(
    withRule((g) => [g, g]),
    "graph",
    /odd/,
    /list of 1/,
  );
  fails(
    withRule(() => {}),
    "graph",
    /odd/,
    /undefined/,
  );
  fails(() => run(lg.defineOp({ name: "silent", forward() {} })(w)), "argument", /silent/, /undefined/);
});

bothWays("defined ops are never folded or merged", (run) => {
  let calls = 0;
  const counted = lg.defineOp({ name: "counted", forward: () => ++calls });
  const c = lg.constant(0);
  const { fetches } = lg.optimize(counted(c).add(counted(c)));
  assert.equal(calls, 0);
  assert.deepEqual([run(fetches).item(), run(fetches).item()], [3, 7]);
});

bothWays("an exception in a callback becomes the cause of an error, and changes nothing", (run) => {
  const problem = new RangeError("no good");
  const raise = () => {
    throw problem;
  };
  const v = lg.variable(1);
  const bump = v.assignAdd(1);
  const y = lg.defineOp({ name: "raises", forward: raise, gradient: (g) => g.neg() && raise() })(bump);
  const size = v.graph.nodes.length;
  const attempts = [
    () => run([bump, y]),
    () => lg.gradients(y, [bump]),
    () => lg.defineOp({ name: "raises", forward, shape: raise })(v),
  ];
  for (const attempt of attempts) assert.equal(fails(attempt, "graph", /raises/, /no good/).cause, problem);
  assert.deepEqual([v.value.item(), v.graph.nodes.length, run(bump).item()], [1, size, 2]);
  assert.equal(fails(() => v.matmul(v), "shape").cause, undefined);
});

bothWays("forward cannot run, build, set or delete", (run, session) => {
  const v = lg.variable(1);
  const forbidden = [
    () => run(v),
    () => new lg.Session().run(v),
    () => v.add(1),
    () => Object.assign(v, { value: 5 }),
    () => v.graph.reset(),
    () => v.graph.delete(),
    () => session.delete(),
  ];
  for (const action of forbidden) {
    const y = lg.defineOp({ name: "meddles", forward: (x) => [action(), x][1] })(v);
    fails(() => run(y), "graph", /meddles/);
  }
  holds(run(v.add(1)), 2);
});

bothWays("forward may grow the engine's memory, and keep its inputs", (run) => {
  const kept = [];
  const greedy = lg.defineOp({
    name: "greedy",
    forward(x) {
      kept.push(x);
      return lg
        .ones([lg.engineInfo().heapBytes / 4])
        .max()
        .add(x);
    },
  });
  const x = lg.placeholder([2], { name: "x" });
  const before = lg.engineInfo().heapBytes;
  holds(run(greedy(x.neg()).add(x), { x: [1, 2] }), [1, 1]);
  assert.ok(lg.engineInfo().heapBytes > before);
  holds(kept[0], [-1, -2]);
});

fresh("a node kept from a gradient that failed cannot be mistaken for a later one", () => {
  let kept;
  const gradient = (g) => {
    kept = g.neg();
    throw new Error("stop");
  };
  const w = lg.variable(1);
  fails(() => lg.gradients(lg.defineOp({ name: "leaks", forward, gradient })(w), [w]), "graph", /stop/);
  w.add(1).add(2).add(3);
  fails(() => new lg.Session().run(kept), "deleted", /removed/);
});

fresh("a gradient rule that never stops calling gradients meets a limit", () => {
  const endless = lg.defineOp({
    name: "endless",
    forward,
    gradient: (_, node) => lg.gradients(node, node.inputs),
  });
  const w = lg.variable(1);
  const y = endless(w);
  fails(() => lg.gradients(y, [w]), "limit", /nest/);
  holds(new lg.Session().run(y), 1);
});

bothWays("a shape rule may compute with sizes that only the feeds decide", (run) => {
  const x = lg.placeholder([null, 1], { name: "x" });
  const twice = lg.defineOp({ name: "twice", forward: (t) => t.concat(t), shape: ([n, k]) => [2 * n, k] });
  const tail = lg.defineOp({
    name: "tail",
    forward: (t) => t.slice(0, [1, null]),
    shape: ([n, k]) => [n - 1, k],
  });
  const y = tail(twice(x)).add([[10], [20], [30]]);
  assert.deepEqual(twice(x).shape, [null, 1]);
  holds(run(y, { x: [[1], [2]] }), [[12], [21], [32]]);
});

fresh("a defined op cannot pass for a placeholder, variable or constant", () => {
  for (const name of ["placeholder", "variable", "constant"]) {
    fails(() => lg.defineOp({ name, forward }), "argument", /name of defineOp/);
  }
});
