import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const names = (nodes) => nodes.map((node) => node.name);

function regression() {
  const x = lg.placeholder([null, 2], { name: "x" });
  const y = lg.placeholder([null, 1], { name: "y" });
  const w = lg.variable([[0], [0]], { name: "w" });
  const prediction = x.matmul(w);
  const loss = prediction.sub(y).square().mean();
  const train = new lg.GradientDescentOptimizer(0.1).minimize(loss);
  return {
    x,
    y,
    w,
    prediction,
    loss,
    train,
    feeds: {
      x: [
        [1, 2],
        [3, 4],
      ],
      y: [[5], [11]],
    },
  };
}

bothWays("a linear regression takes a step", (run) => {
  const { w, loss, train, feeds } = regression();
  const [value, nothing] = run([loss, train], feeds);
  assert.deepEqual([value.item(), nothing, train.name, train.kind], [73, null, "train_step", "group"]);
  near(w.value, [[3.8], [5.4]]);
});

bothWays("results come back in the form of the fetches", (run, session) => {
  const [a, b] = [lg.constant(1), lg.constant(2)];
  const [one, two] = [lg.tensor(1), lg.tensor(2)];
  assert.deepEqual(run(a), one);
  assert.deepEqual(run([b]), [two]);
  assert.deepEqual(run({ a, rest: [b, { g: lg.group([a]) }] }), { a: one, rest: [two, { g: null }] });
  const [first, second] = run([a, a]);
  assert.notEqual(first.data.buffer, second.data.buffer);
  assert.deepEqual([run([]), run({}), session.evaluated], [[], {}, 0]);
  for (const bad of [null, "a", 1, [a, null], one]) fails(() => run(bad), "argument", /must be a node/);
});

bothWays("feeds are a Map, a list of pairs or an object", (run) => {
  const x = lg.placeholder([2], { name: "x" });
  const y = x.neg();
  for (const feeds of [
    new Map([[x, [1, 2]]]),
    new Map([["x", [1, 2]]]),
    [[x, [1, 2]]],
    { x: [1, 2] },
    { [x]: [1, 2] },
  ]) {
    holds(run(y, feeds), [-1, -2]);
  }
  fails(() => run(y, { x: [1, 2], z: 1 }), "feed", /"z"/, /\bx\b/);
  fails(() => run(y, [x, [1, 2]]), "feed", /\[node, value\]/);
  fails(
    () =>
      run(y, [
        [x, [1, 2]],
        [x, [3, 4]],
      ]),
    "feed",
    /\bx\b/,
  );
  assert.equal(fails(() => run(y), "feed", /\bx\b/).node, x);
});

bothWays("feeds are converted to the dtype and checked against the shape", (run) => {
  const x = lg.placeholder([null], { name: "x", dtype: "float64" });
  const count = lg.placeholder(null, { name: "count", dtype: "int64" });
  for (const value of [[1, 0], [true, false], [1n, 0n], Uint8Array.of(1, 0), lg.tensor([1, 0])]) {
    holds(run(x, { x: value }), [1, 0], "float64");
    holds(run(count, { count: value }), [1n, 0n], "int64");
  }
  holds(run(x, { x: [] }), []);
  holds(run(count, { count: [[[7]]] }), [[[7n]]]);
  assert.equal(fails(() => run(count, { count: 0.5 }), "feed", /"count"/, /0\.5/).node, count);
  fails(() => run(x, { x: 1 }), "feed", /\bx\b/, /\[null\]/, /\[\]/);
});

bothWays("a shape error that only the feeds reveal names the node", (run) => {
  const [a, b] = [lg.placeholder([null], { name: "a" }), lg.placeholder([null], { name: "b" })];
  const total = a.add(b).named("total");
  const error = fails(() => run(total, { a: [1, 2], b: [1, 2, 3] }), "shape", /\btotal\b/, /\[2\]/, /\[3\]/);
  assert.equal(error.node, total);
  holds(run(total, { a: [1], b: [1, 2] }), [2, 3]);
});

bothWays("feeding any other node overrides it and cuts off what it depends on", (run, session) => {
  const { w, prediction, loss, feeds } = regression();
  holds(run(loss, { [prediction]: [[4], [10]], y: feeds.y }), 1);
  assert.equal(session.evaluated, 5);
  holds(run(loss, { ...feeds, w: [[1], [2]] }), 0);
  holds(w.value, [[0], [0]]);
  const c = lg.constant(1);
  holds(run(c.add(1), [[c, 5]]), 6);
});

bothWays("evaluated and lastRun say what a run needed", (run, session) => {
  const { prediction, loss, train, feeds } = regression();
  assert.deepEqual([session.evaluated, session.lastRun], [0, null]);
  run(prediction, feeds);
  const { nodes, kernels, flops, peakBytes, communicatedBytes, ms } = session.lastRun;
  assert.deepEqual([names(nodes), session.evaluated], [["x", "w", prediction.name], 3]);
  assert.deepEqual([kernels, flops, communicatedBytes], [1, 8, 0]);
  assert.ok(peakBytes >= 8 && ms >= 0 && Number.isFinite(ms));
  run(loss, feeds);
  assert.equal(session.evaluated, 7);
  fails(() => run(train), "feed");
  assert.equal(session.evaluated, 7);
});

fresh("with optimize off every op is its own kernel", () => {
  const y = lg.placeholder([64], { name: "x" }).exp().add(1).tanh().neg();
  const kernels = [false, true].map((optimize) => {
    const session = new lg.Session({ optimize });
    session.run(y, { x: new Float32Array(64) });
    return session.lastRun.kernels;
  });
  assert.deepEqual(kernels, [4, 1]);
});

bothWays("stats are running totals", (run, session) => {
  const x = lg.placeholder([null], { name: "x" });
  const y = x.exp().sum();
  const zero = {
    runs: 0,
    operations: 0,
    gradientComputations: 0,
    distributedOperations: 0,
    cacheHits: 0,
    cacheMisses: 0,
  };
  assert.deepEqual(session.stats, zero);
  for (const value of [[1], [2], [1, 2]]) run(y, { x: value });
  assert.deepEqual(session.stats, { ...zero, runs: 3, operations: 6, cacheHits: 1, cacheMisses: 2 });
  run(lg.gradients(y, [x]), { x: [1] });
  const made = session.lastRun.nodes.filter((node) => node.gradientOf && node.inputs.length > 0);
  assert.ok(made.length > 0);
  assert.equal(session.stats.gradientComputations, made.length);
});

fresh("one session runs nodes of any graph", () => {
  const session = new lg.Session();
  for (let value = 0; value < 200; value++) {
    const graph = new lg.Graph();
    holds(
      session.run(graph.asDefault(() => lg.full([value % 3], value).add(lg.constant(1)))),
      new Array(value % 3).fill(value + 1),
    );
    if (value % 2) graph.delete();
  }
});

bothWays(
  "trace gives each node's value, inputs first, and changes nothing unless told to",
  (run, session) => {
    const [a, b] = [lg.constant(2, { name: "a" }), lg.variable(3, { name: "b" })];
    const product = b.mul(a).named("product");
    const step = lg.group([b.assign(product).named("set")]).named("step");
    const { result, steps } = session.trace({ product, step });
    assert.deepEqual(result, { product: lg.tensor(6), step: null });
    assert.deepEqual(
      steps.map(({ node, value }) => [node.name, value?.item()]),
      [
        ["b", 3],
        ["a", 2],
        ["product", 6],
        ["set", 6],
        ["step", undefined],
      ],
    );
    assert.deepEqual([b.value.item(), session.evaluated], [3, 5]);
    session.trace(step, {}, { commit: true });
    holds(b.value, 6);

    const noise = lg.randomUniform([3]);
    const traced = session.trace(noise).result;
    assert.deepEqual(run(noise), traced);
    assert.notDeepEqual(run(noise), traced);
  },
);

bothWays("explain gives the plan without running it", (run, session) => {
  const { w, loss, train, feeds } = regression();
  const plan = session.explain([loss, train], feeds);
  assert.deepEqual([session.stats.runs, session.lastRun], [0, null]);
  holds(w.value, [[0], [0]]);
  run([loss, train], feeds);
  const { kernels, flops, peakBytes, nodes } = session.lastRun;
  assert.deepEqual(
    [plan.kernels.length, plan.flops, plan.peakBytes, names(plan.nodes)],
    [kernels, flops, peakBytes, names(nodes)],
  );
  assert.ok(plan.kernels.some((kernel) => kernel.nodes.includes(loss)));
  for (const { name, nodes: covered, buffer } of plan.kernels) {
    assert.ok(name.length > 0 && covered.length > 0 && covered.every((node) => nodes.includes(node)));
    if (buffer.place === "arena") assert.ok(buffer.offset + buffer.bytes <= peakBytes);
  }
});

bothWays("compile takes values in order and returns the list of outputs", (_, session) => {
  const { x, y, w, loss, train, feeds } = regression();
  const step = session.compile([x, y], [loss, train]);
  assert.deepEqual(step(feeds.x, feeds.y), [lg.tensor(73), null]);
  near(w.value, [[3.8], [5.4]]);
  assert.deepEqual(session.compile(y, y)([[1]]), [lg.tensor([[1]])]);
  fails(() => step(feeds.x), "feed", /x, y/);
});

bothWays("readers see the value from the start of the run", (run) => {
  const [a, b] = [lg.variable(1), lg.variable(2)];
  assert.deepEqual(
    run([a.assign(b), b.assign(a), a.add(0)]).map((t) => t.item()),
    [2, 1, 1],
  );
  assert.deepEqual([a.value.item(), b.value.item()], [2, 1]);
});

bothWays("a control dependency on what needs an assignment sees its result", (run) => {
  const v = lg.variable(1);
  const step = lg.group([v.assign(3)]);
  const square = lg.controlDependencies([step], () => v.mul(v));
  const [gradient] = lg.gradients(square, [v]);
  assert.deepEqual(
    run([square, gradient, v]).map((t) => t.item()),
    [9, 6, 1],
  );
});

bothWays("several assignments all apply, in creation order", (run) => {
  const v = lg.variable(1);
  const [set, more, less] = [v.assign(10), v.assignAdd(5), v.assignSub(1)];
  assert.deepEqual(
    run([less, more, set]).map((t) => t.item()),
    [14, 15, 10],
  );
  holds(v.value, 14);
});

bothWays("a run that throws changes no variable and no stream", (run) => {
  const v = lg.variable(1);
  const noise = lg.randomUniform([2], { seed: 1 });
  const bump = v.assignAdd(1);
  const index = lg.placeholder([], { name: "index", dtype: "int32" });
  const picked = lg.controlDependencies([bump], () => noise.gather(index));
  fails(() => run([bump, picked], { index: 5 }), "argument", /5/);
  holds(v.value, 1);
  assert.deepEqual(run(noise), run(lg.randomUniform([2], { seed: 1 })));
});

fresh("a feed may be a flat typed array with its shape", () => {
  const x = lg.placeholder([null, 2], { name: "x" });
  const session = new lg.Session();
  const data = new Uint8Array([9, 1, 2, 3, 4]).subarray(1);
  const result = session.run(x, { x: { data, shape: [2, 2] } });
  data[0] = 7;
  assert.equal(result.dtype, "float32");
  assert.deepEqual(result.toArray(), [
    [1, 2],
    [3, 4],
  ]);
  const refused = (value, message) =>
    assert.throws(() => session.run(x, { x: value }), { code: "feed", message });
  refused({ data, shape: [3, 2] }, /needs 6 values, but got 4/);
  refused({ data, shape: [1, 4] }, /\[null, 2\].*\[1, 4\]/);
  refused({ data }, /shape/);
  refused({ data: [1, 2], shape: [1, 2] }, /typed array/);
});
