import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const int = (value) => lg.constant(value, { dtype: "int32" });
const kindsOf = (nodes) => nodes.map(({ kind }) => kind).join(" ");

bothWays("cond runs and counts only the branch that is taken", (run, session) => {
  const x = lg.placeholder([], { name: "x" });
  const y = lg.cond(
    x.greater(0),
    () => x.sqrt().exp().sin(),
    () => x.neg(),
  );
  near(run(y, { x: 4 }), Math.sin(Math.exp(2)));
  assert.equal(kindsOf(session.lastRun.nodes), "placeholder constant greater sqrt exp sin cond output");
  assert.equal(session.evaluated, 8);
  holds(run(y, { x: -4 }), 4);
  assert.equal(kindsOf(session.lastRun.nodes), "placeholder constant greater negative cond output");
  assert.equal(session.evaluated, 6);
  assert.equal(session.stats.operations, 6 + 4);
  assert.equal(session.stats.cacheMisses, 1);
  // Unlike where(), it keeps the other branch's NaN out of the gradient.
  holds(run(lg.gradients(y, [x])[0], { x: -4 }), -1);
});

bothWays("a branch that is not taken raises no error and calls nothing", (run) => {
  const [index, table] = [
    lg.placeholder([], { dtype: "int32", name: "i" }),
    lg.placeholder([null], { name: "t" }),
  ];
  const take = lg.placeholder([], { dtype: "bool", name: "take" });
  let calls = 0;
  const count = lg.defineOp({ name: "count", forward: (x) => x.add(0 * calls++) });
  const branches = [
    [() => count(table.gather(index)), "argument", /index/],
    [() => lg.constant([1, 2]).gather(7), "argument", /index/],
    [() => table.reshape([2, 2]).sum(), "shape", /reshape/],
    [() => int(1).floorDivide(0).cast("float32"), "argument", /zero/],
  ];
  for (const [branch, code, pattern] of branches) {
    const y = lg.cond(take, branch, () => -1);
    holds(run(y, { i: 9, t: [1, 2, 3], take: false }), -1);
    const error = fails(() => run(y, { i: 9, t: [1, 2, 3], take: true }), code, pattern);
    assert.notEqual(error.node.kind, "cond");
  }
  assert.equal(calls, 0);
});

bothWays("where shapes decide a cond, its branches may differ in size", (run) => {
  const x = lg.placeholder([null], { name: "x" });
  const y = lg.cond(
    x.shapeOf().gather(0).greater(2),
    () => x.slice([0], [[1, null]]),
    () => lg.concat([x, x]),
  );
  holds(run(y, { x: [1, 2, 3] }), [2, 3]);
  holds(run(y, { x: [1] }), [1, 1]);
  const z = lg.cond(
    x.sum().greater(2),
    () => x,
    () => lg.concat([x, x]),
  );
  fails(() => run(z, { x: [1] }), "shape", /both branches/, /\[1\] and .*\[2\]/);
});

bothWays("scan carries a state, stacks results, and takes any length", (run, session) => {
  const xs = lg.placeholder([null, 2], { name: "xs" });
  const step = (sum, x) => [sum.add(x), [sum, x.sum()]];
  const [total, [before, sums]] = lg.scan(step, lg.zeros([2]), xs);
  assert.deepEqual([total.shape, before.shape, sums.shape], [[2], [null, 2], [null]]);
  const rows = [
    [1, 2],
    [3, 4],
    [5, 6],
  ];
  holds(run(total, { xs: rows }), [9, 12]);
  holds(run(before, { xs: rows }), [
    [0, 0],
    [1, 2],
    [4, 6],
  ]);
  holds(run(lg.scan(step, lg.zeros([2]), xs, { reverse: true })[1][0], { xs: rows }), [
    [8, 10],
    [5, 6],
    [0, 0],
  ]);
  const [none, empty] = run([total, sums], { xs: lg.zeros([0, 2]) });
  holds(none, [0, 0]);
  holds(empty, []);
  // Outside: xs, the zeros, the scan and one output. In a step: two parameters and the add, and the sum if asked for.
  for (const length of [0, 1, 50]) {
    run(total, { xs: lg.zeros([length, 2]) });
    assert.equal(session.evaluated, 4 + 3 * length);
    assert.equal(session.lastRun.flops, 2 * length);
    run(sums, { xs: lg.zeros([length, 2]) });
    assert.equal(session.evaluated, 4 + 4 * length);
  }
});

bothWays("states may swap, repeat, stay or be replaced", (run) => {
  const ten = lg.constant(10);
  const step = ([a, b, c, , e], x) => [[b, a.add(b), c, ten, x, e], a];
  const [last, ys] = lg.scan(step, [0, 1, 7, 0, 0, 0], [1, 2, 3, 4, 5, 6]);
  assert.deepEqual(
    run(last).map((value) => value.item()),
    [8, 13, 7, 10, 6, 5],
  );
  holds(run(ys), [0, 1, 1, 2, 3, 5]);
  const [turned] = lg.scan(
    (m) => [m.transpose()],
    lg.tensor([
      [1, 2],
      [3, 4],
    ]),
    lg.zeros([3]),
  );
  holds(run(turned), [
    [1, 3],
    [2, 4],
  ]);
  holds(run(lg.scan((_, x) => [[], x.square()], [], int([1, 2, 3]))[1]), [1, 4, 9], "int32");
});

bothWays("whileLoop stops by its test or at maxIterations, and refuses to go on for ever", (run) => {
  const start = lg.placeholder([], { dtype: "int32", name: "n" });
  const collatz = ([n, steps]) => [
    lg.cond(
      n.mod(2).equal(0),
      () => n.floorDivide(2),
      () => n.mul(3).add(1),
    ),
    steps.add(1),
  ];
  const stepsWithin = (options) => lg.whileLoop(([n]) => n.greater(1), collatz, [start, int(0)], options)[1];
  holds(run(stepsWithin(), { n: 27 }), 111);
  holds(run(stepsWithin(), { n: 1 }), 0);
  for (const maxIterations of [0, 5]) holds(run(stepsWithin({ maxIterations }), { n: 27 }), maxIterations);
  holds(run(stepsWithin({ maxIterations: 2e9 }), { n: 27 }), 111);

  const w = lg.variable(0);
  const upTo = (end) =>
    w.assign(
      lg.whileLoop(
        (i) => i.less(end),
        (i) => i.add(1),
        0,
      ),
    );
  fails(() => run(upTo(1e6 + 1)), "limit", /1000000 steps/, /maxIterations/);
  holds(w.value, 0);
  holds(run(upTo(1e6)), 1e6);
});

bothWays("the gradient of a whileLoop takes only the steps that were taken", (run, session) => {
  const x = lg.placeholder([], { name: "x" });
  const power = (options) =>
    lg.whileLoop(
      (p) => p.less(100),
      (p) => p.mul(x),
      x,
      options,
    );
  fails(() => lg.gradients(power(), [x]), "graph", /maxIterations/);
  const counts = [10, 1000].map((maxIterations) => {
    const [slope] = lg.gradients(power({ maxIterations }), [x]);
    holds(run(lg.gradients(slope, [x])[0], { x: 3 }), 20 * 3 ** 3);
    holds(run(slope, { x: 200 }), 1);
    holds(run(slope, { x: 3 }), 5 * 3 ** 4);
    return session.evaluated;
  });
  assert.equal(counts[0], counts[1]);
});

bothWays("a state that the loss does not need gives its gradient no NaN and needs no rule", (run) => {
  const w = lg.variable(0);
  const opaque = lg.defineOp({ name: "opaque", forward: (x) => x });
  const [[sum]] = lg.scan(([s, root], x) => [[s.add(x.mul(w)), opaque(root.add(w).sqrt())]], [0, 0], [1, 2]);
  holds(run(lg.gradients(sum, [w])[0]), 3);
  assert.deepEqual(lg.gradients(sum, [lg.variable(1)]), [null]);
});

bothWays("random nodes draw afresh in each step and run, and a gradient meets the same draws", (run) => {
  const x = lg.variable(lg.ones([4, 3, 64]));
  const dropRows = (_, rows) => [[], lg.scan((_, row) => [[], row.dropout(0.5)], [], rows)[1]];
  const [, y] = lg.scan(dropRows, [], x);
  const fetches = [y, lg.gradients(y, [x])[0]];
  const masks = [0, 1].flatMap(() => {
    const [value, gradient] = run(fetches);
    holds(gradient, value.toArray());
    return value.toArray().flat().map(String);
  });
  assert.equal(new Set(masks).size, 24);
  // The stream moves on once for each run, with or without the gradient.
  x.graph.reset();
  assert.deepEqual(
    [run(y), run(y)].flatMap((value) => value.toArray().flat().map(String)),
    masks,
  );
});

bothWays("bodies read variables, sizes, constants and sparse matrices from outside", (run) => {
  const w = lg.variable(1);
  const read = () => lg.scan((sum) => [sum.add(w)], 0, [0, 0])[0];
  const after = lg.controlDependencies([w.assign(5)], read);
  const [slope] = lg.gradients(after.square(), [w]);
  assert.deepEqual(
    run([read(), after, slope]).map((value) => value.item()),
    [2, 10, 40],
  );

  const x = lg.placeholder([null, 2], { name: "x" });
  const rows = x.shapeOf().gather(0).mul(2);
  holds(
    run(
      lg.cond(
        x.sum().greater(0),
        () => x.reshape([rows]),
        () => lg.zeros([rows]),
      ),
      { x: [[1, 2]] },
    ),
    [1, 2],
  );

  const swap = lg.constant(
    lg
      .tensor([
        [0, 2],
        [1, 0],
      ])
      .toSparse(),
  );
  holds(run(lg.scan((v) => [lg.sparseMatmul(swap, v)], lg.tensor([[1], [10]]), lg.zeros([3]))[0]), [
    [40],
    [2],
  ]);
});

bothWays("a variable made in a body is an ordinary one, and trains", (run) => {
  let w;
  const step = (sum, x) => {
    w = lg.variable(0, { name: "w" });
    return [sum.add(x.mul(w))];
  };
  const loss = lg.scan(step, 0, [1, 2])[0].sub(6).square();
  const train = new lg.GradientDescentOptimizer(0.05).minimize(loss);
  for (let turn = 0; turn < 20; turn++) run(train);
  near(w.value, 2);
  assert.ok(lg.checkGradients(loss, [w]).ok);
});

fresh("what a body cannot do is refused, and leaves no node behind", (graph) => {
  const [w, xs, yes] = [lg.variable(0), lg.constant([1, 2]), lg.constant(true)];
  const [both, several] = [lg.group([w]), xs.less(1)];
  const size = graph.nodes.length;
  const refusals = [
    [
      () =>
        lg.cond(
          yes,
          () => w.assign(1),
          () => w,
        ),
      "graph",
      /may not assign/,
    ],
    [
      () =>
        lg.cond(
          yes,
          () => lg.controlDependencies([both], () => w.neg()),
          () => w,
        ),
      "graph",
      /around the whole call/,
    ],
    [
      () =>
        lg.cond(
          w,
          () => w,
          () => w,
        ),
      "dtype",
      /predicate must be bool/,
    ],
    [
      () =>
        lg.cond(
          several,
          () => w,
          () => w,
        ),
      "shape",
      /scalar/,
      /where/,
    ],
    [
      () =>
        lg.cond(
          yes,
          () => w,
          () => xs,
        ),
      "shape",
      /both branches/,
    ],
    [
      () =>
        lg.cond(
          yes,
          () => [w, w],
          () => [w, int(1)],
        ),
      "dtype",
      /both branches/,
    ],
    [
      () =>
        lg.cond(
          yes,
          () => [w],
          () => w,
        ),
      "graph",
      /a list of 1/,
    ],
    [
      () =>
        lg.cond(
          yes,
          () => {},
          () => w,
        ),
      "argument",
      /thenFn/,
    ],
    [() => lg.cond(yes, w, w), "argument", /function/],
    [() => lg.scan((s) => s, w, xs), "graph", /\[state, y\]/],
    [() => lg.scan(() => [xs], w, xs), "shape", /state must keep/],
    [() => lg.scan(([a]) => [[a, int(1)]], [w, w], xs), "dtype", /state must keep/],
    [() => lg.scan((s) => [s], w, w), "shape", /axis 0/],
    [() => lg.scan((s) => [s], w, [xs, lg.zeros([3])]), "shape", /one length, got 2 and 3/],
    [
      () =>
        lg.whileLoop(
          (s) => s,
          (s) => s,
          w,
        ),
      "dtype",
      /test gives must be bool/,
    ],
    [
      () =>
        lg.whileLoop(
          () => yes,
          (s) => s,
          w,
          { maxIterations: 1.5 },
        ),
      "argument",
      /maxIterations/,
    ],
  ];
  for (const [build, ...expected] of refusals) {
    fails(build, ...expected);
    assert.equal(graph.nodes.length, size);
  }
  const nest = (levels) =>
    levels
      ? lg.cond(
          yes,
          () => nest(levels - 1),
          () => w,
        )
      : w.add(1);
  fails(() => nest(33), "limit", /32 deep/);
  holds(new lg.Session().run(lg.gradients(nest(32), [w])[0]), 1);
  holds(new lg.Session().run(w.assign(3)), 3);
});

fresh("branches that share an inner cond at every level are refused, not planned for ever", () => {
  const p = lg.placeholder([], { name: "p", dtype: "bool" });
  const nest = (levels) => {
    let shared;
    const first = () => {
      shared = levels ? nest(levels - 1) : lg.constant(7);
      return shared;
    };
    return lg.cond(p, first, () => shared);
  };
  holds(new lg.Session().run(nest(3), { p: false }), 7);
  fails(() => new lg.Session().run(nest(30), { p: false }), "limit", /share/);
});

fresh("a node from inside a body is not silently misused outside", () => {
  const inside = {};
  const [y] = lg.scan(
    (s, x) => {
      inside.factor = lg.constant(2);
      inside.next = s.add(x).mul(inside.factor);
      return [inside.next];
    },
    0,
    [1, 2],
  );
  const session = new lg.Session();
  fails(() => session.run(inside.next), "graph", /only inside its loop/);
  fails(() => session.run(y, [[inside.factor, 3]]), "feed", /inside a body/);
  fails(() => lg.gradients(y, [inside.next]), "graph", /inside a body/);
  fails(() => lg.scan(() => [inside.next], 0, [1]), "graph", /another loop/);
});

fresh("an error in a step names the node and the step", () => {
  const [, ys] = lg.scan((_, i) => [[], lg.constant([1, 2]).gather(i).named("pick")], [], int([0, 1, 2]));
  assert.equal(fails(() => new lg.Session().run(ys), "argument", /at step 2: pick/).node.name, "pick");
});

fresh("a trace shows the branch taken and a loop's last step, and explain shows their kernels", () => {
  const xs = lg.constant([4, -1, 9, -2]);
  const step = (sum, x) => [
    sum
      .add(
        lg.cond(
          x.greater(0),
          () => x.sqrt().named("root"),
          () => x.neg().named("flipped"),
        ),
      )
      .named("next"),
  ];
  const [total] = lg.scan(step, 0, xs);
  const unused = lg.cond(
    total.less(0),
    () => total.exp().named("never"),
    () => total,
  );
  const session = new lg.Session();
  const values = new Map(session.trace(unused).steps.map(({ node, value }) => [node.name, value?.toArray()]));
  assert.ok(!values.has("never"));
  assert.deepEqual(
    ["root", "flipped", "next"].map((name) => values.get(name)),
    [3, 2, 8],
  );
  const { kernels } = session.explain(total);
  assert.deepEqual(
    kernels.map(({ name }) => name),
    ["greater", "sqrt", "negative", "cond", "add", "scan"],
  );
  const [{ parameters, results }] = total.inputs[0].bodies;
  assert.deepEqual([kindsOf(parameters), results[0].name], ["parameter parameter", "next"]);
});

fresh("passes rewrite inside bodies, and move nothing out of a branch", () => {
  const [x, take] = [lg.placeholder([], { name: "x" }), lg.placeholder([], { dtype: "bool", name: "take" })];
  const branch = () => x.exp().add(x.exp()).mul(lg.constant(2).sub(1));
  const y = lg.cond(take, branch, () => x).add(lg.cond(take, branch, () => x));
  const { fetches } = lg.optimize(y);
  const session = new lg.Session();
  holds(session.run(fetches, { x: 0, take: true }), 4);
  assert.equal(kindsOf(session.lastRun.nodes), "placeholder placeholder exp add cond output add");
  holds(session.run(fetches, { x: 1, take: false }), 2);
  assert.equal(kindsOf(session.lastRun.nodes), "placeholder placeholder cond output add");
});

fresh("only a loop's gradient keeps its states", () => {
  const w = lg.variable(lg.zeros([64, 64]));
  const xs = lg.placeholder([null, 1, 64], { name: "xs" });
  const [h] = lg.scan((s, x) => [s.matmul(w).add(x).tanh()], lg.zeros([1, 64]), xs);
  const [slope] = lg.gradients(h, [w]);
  const [curve] = lg.gradients(slope.square(), [w]);
  const growth = (node) => {
    const [short, long] = [1000, 2000].map(
      (length) => new lg.Session().explain(node, { xs: lg.zeros([length, 1, 64]) }).peakBytes,
    );
    return (long - short) / 1000 / (64 * 4);
  };
  assert.deepEqual([growth(h), growth(slope)], [0, 1]);
  // The running sum of w's gradient is a state too, and 64 times as large.
  assert.ok(growth(curve) <= 4, `${growth(curve)} states for each step`);
});

fresh("a step writes its state in place", () => {
  const table = lg.variable(lg.zeros([1000, 8]));
  const [total] = lg.scan((sum, i) => [sum.add(table.gather(i).sum())], 0, int([1, 5, 1]));
  const [slope] = lg.gradients(total, [table]);
  const session = new lg.Session();
  holds(session.run(slope).gather([0, 1, 5]).sum(1), [0, 16, 8]);
  assert.ok(session.lastRun.peakBytes < 2.1 * 32000);
  assert.ok(session.lastRun.flops < 9000);
});

/** How many times the size of `state` a run of `fetches` needs. */
const copiesOf = (state, fetches) =>
  new lg.Session().explain(fetches).peakBytes / state.value.data.byteLength;

fresh("a state that is amended several times in a step, and then read, is never copied", () => {
  const cache = lg.variable(lg.zeros([1000, 8]));
  const [[filled, total]] = lg.scan(
    ([rows, sum], i) => {
      const next = rows.updateSlice(lg.ones([1, 8]), 0, i).updateSlice(lg.full([1, 8], 2), 0, i.add(1));
      return [[next, sum.add(next.gather(i.sub(1)).sum())]];
    },
    [cache, 0],
    int([1, 3, 4]),
  );
  const session = new lg.Session();
  holds(session.run(filled).slice(0, [0, 6]).max(1), [0, 1, 2, 1, 1, 2]);
  holds(session.run(total), 0 + 16 + 8);
  assert.ok(copiesOf(cache, total) < 1.1);
});

fresh("a gradient keeps no history of a state that is only handed on", () => {
  const table = lg.variable(lg.ones([1000, 8]));
  const [, , total] = lg.whileLoop(
    ([, i]) => i.less(3),
    ([rows, i, sum]) => [rows, i.add(1), sum.add(rows.gather(i).square().sum())],
    [table, int(0), 0],
    { maxIterations: 100 },
  );
  const [slope] = lg.gradients(total, [table]);
  const [curve] = lg.gradients(slope.square(), [table]);
  const session = new lg.Session();
  holds(session.run(slope).slice(0, [1, 5]).max(1), [2, 2, 0, 0]);
  holds(session.run(curve).slice(0, [1, 5]).max(1), [8, 8, 0, 0]);
  assert.ok(copiesOf(table, slope) < 4, `${copiesOf(table, slope)} tables`);
});

fresh("a plan takes a few kilobytes for each small cond", () => {
  let y = lg.variable(1);
  for (let i = 0; i < 1000; i++) {
    const x = y;
    y = lg.cond(
      x.greater(0),
      () => x.neg(),
      () => x.abs(),
    );
  }
  const before = lg.engineInfo().liveBytes;
  holds(new lg.Session().run(y), 1);
  assert.ok(lg.engineInfo().liveBytes - before < 1000 * 5000);
});
