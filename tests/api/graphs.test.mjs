import assert from "node:assert/strict";
import { inspect } from "node:util";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds } from "./helpers.mjs";

const names = (nodes) => nodes.map((node) => node.name);

fresh("default names are the kind and the node's place, from 1", (graph) => {
  const x = lg.placeholder([2]);
  lg.reduceSum(x.mul(lg.variable(1)).add(2));
  assert.deepEqual(names(graph.nodes), [
    "placeholder_1",
    "variable_2",
    "multiply_3",
    "constant_4",
    "add_5",
    "reduce_sum_6",
  ]);
  assert.equal(graph.nodes[0], x);
  assert.equal(graph.node("placeholder_1"), x);
  assert.deepEqual(names(graph.variables), ["variable_2"]);
  fails(() => graph.node("nothing"), "graph", /"nothing"/);
});

fresh("a node describes itself", (graph) => {
  const x = lg.placeholder([null, 3], { name: "x", dtype: "float64" });
  const y = x.sum(1, { keepDims: true });
  assert.deepEqual([y.kind, y.shape, y.dtype, y.gradientOf], ["reduce_sum", [null, 1], "float64", null]);
  assert.deepEqual(y.attributes, { keepDims: true, all: false, axes: [1] });
  assert.deepEqual(x.cast("int32").attributes, { dtype: "int32" });
  assert.equal(y.graph, graph);
  assert.equal(y.inputs[0], x);
  assert.deepEqual(y.controlInputs, []);
  assert.deepEqual(names(x.consumers), [y.name, "cast_3"]);
  const later = x.neg();
  assert.equal(x.consumers[2], later);
  assert.equal(lg.placeholder().shape, null);
  assert.equal(inspect(x), "Node(x: placeholder, float64 [null, 3])");
});

fresh("the lists that a graph gives out are copies", (graph) => {
  const y = lg.constant(1).neg();
  graph.nodes.pop();
  y.inputs.pop();
  assert.deepEqual([graph.nodes.length, y.inputs.length], [2, 1]);
});

fresh("a taken name is an error for placeholders and variables, and gets a suffix elsewhere", (graph) => {
  const x = lg.placeholder([], { name: "x" });
  fails(() => lg.placeholder([], { name: "x" }), "graph", /\bx\b/);
  fails(() => lg.variable(1, { name: "x" }), "graph", /\bx\b/);
  fails(() => lg.variable(1).named("x"), "graph", /\bx\b/);
  assert.deepEqual(names([lg.constant(1, { name: "x" }), x.neg().named("x")]), ["x_1", "x_2"]);
  assert.equal(graph.node("x"), x);
});

fresh("renaming frees the old name, for look-ups and for feeds", (graph) => {
  const x = lg.placeholder([], { name: "old" });
  const session = new lg.Session();
  holds(session.run(x, { old: 1 }), 1);
  assert.equal(x.named("größe 😀"), x);
  assert.equal(graph.node("größe 😀").name, "größe 😀");
  holds(session.run(x, { [x]: 2 }), 2);
  fails(() => session.run(x, { old: 1 }), "feed", /"old"/);
});

fresh("names that objects treat specially are ordinary", () => {
  const nodes = ["__proto__", "constructor", "%s"].map((name) => lg.placeholder([], { name }));
  const results = new lg.Session().run(
    { [nodes[0]]: lg.stack(nodes) },
    { [nodes[0]]: 1, [nodes[1]]: 2, [nodes[2]]: 3 },
  );
  holds(Object.values(results)[0], [1, 2, 3]);
});

fresh("name scopes nest, get a suffix when reused, and return their function's result", () => {
  const layer = () => lg.nameScope("layer", () => lg.variable(1, { name: "w" }));
  assert.deepEqual(names([layer(), layer(), lg.nameScope("net", layer)]), [
    "layer/w",
    "layer_1/w",
    "net/layer/w",
  ]);
  assert.equal(lg.nameScope("s", () => lg.constant(1)).name, "s/constant_4");
  assert.equal(lg.nameScope("t", () => lg.constant(1).named("c")).name, "t/c");
  assert.throws(() => lg.nameScope("u", () => lg.constant(1).noSuchMethod()), TypeError);
  assert.equal(lg.constant(1, { name: "after" }).name, "after");
});

fresh("scopes apply in whichever graph the nodes join", () => {
  const v = new lg.Graph().asDefault(() => lg.variable(1));
  const set = v.assign(2);
  const [read, here] = lg.nameScope("s", () => [
    lg.controlDependencies([set], () => v.identity()),
    lg.constant(1),
  ]);
  assert.deepEqual(names([read, here]), ["s/identity_4", "s/constant_1"]);
  holds(new lg.Session().run(read), 2);
  fails(() => lg.controlDependencies([set], () => here.neg()), "graph", /different graph/);
});

bothWays("control dependencies nest, run and are counted", (run, session) => {
  const [a, b, c] = [lg.variable(0), lg.variable(0), lg.constant(5)];
  const [bumpA, bumpB] = [a.assignAdd(1), b.assignAdd(1)];
  const y = lg.controlDependencies([bumpA], () => lg.controlDependencies(bumpB, () => c.identity()));
  assert.deepEqual(names(y.controlInputs).sort(), names([bumpA, bumpB]));
  holds(run(y), 5);
  assert.deepEqual([a.value.item(), b.value.item(), session.evaluated], [1, 1, 8]);
  assert.deepEqual(c.neg().controlInputs, []);
});

fresh("controlDependencies that makes no node suggests identity", () => {
  const v = lg.variable(1);
  const set = v.assign(2);
  fails(() => lg.controlDependencies([set], () => v), "graph", /identity/);
  fails(() => lg.controlDependencies([set], () => lg.add(1, 2)), "graph", /identity/);
});

fresh("asDefault and resetDefaultGraph decide where nodes go", (first) => {
  const x = lg.constant(1);
  const other = new lg.Graph({ dtype: "float64", seed: 3 });
  const y = other.asDefault(() => lg.constant(0.1));
  assert.deepEqual([y.graph === other, y.dtype, lg.defaultGraph() === first], [true, "float64", true]);
  assert.equal(y.add(1).graph, other);
  assert.throws(() => other.asDefault(() => assert.fail()));
  assert.equal(lg.defaultGraph(), first);
  assert.equal(lg.resetDefaultGraph(), lg.defaultGraph());
  assert.equal(lg.defaultGraph().nodes.length, 0);
  holds(new lg.Session().run(x.add(1)), 2);
});

fresh("mixing graphs is an error", () => {
  const x = lg.variable(1);
  const stranger = new lg.Graph().asDefault(() => lg.variable(1, { name: "stranger" }));
  const session = new lg.Session();
  const mixes = [
    () => x.add(stranger),
    () => lg.group([x, stranger]),
    () => lg.gradients(x, [stranger]),
    () => session.run([x, stranger]),
    () => session.run(x, [[stranger, 1]]),
    () => session.compile([stranger], [x]),
    () => new lg.AdamOptimizer(stranger).minimize(x),
    () => lg.optimize([x, stranger]),
  ];
  for (const mix of mixes) assert.equal(fails(mix, "graph", /"stranger"/).node, stranger);
});

fresh("a shape error comes when the node is built, and leaves no node behind", (graph) => {
  const x = lg.placeholder([null, 3], { name: "x" });
  fails(() => x.matmul([[1], [2]]), "shape", /matmul/, /\[null, 3\]/, /\[2, 1\]/);
  fails(() => x.cast("int32").named("i").mean(5), "shape", /5/);
  fails(() => lg.split(x, 2, 1), "shape", /3/);
  assert.deepEqual(names(graph.nodes), ["x", "i"]);
  assert.deepEqual(names(x.consumers), ["i"]);
  assert.equal(x.neg().name, "negative_3");
});

fresh("a group is no operand", () => {
  const step = lg.group([lg.constant(1)]);
  for (const use of [() => step.add(1), () => step.sum(), () => step.mean()])
    fails(use, "dtype", /group has no value/);
});

fresh("arithmetic on nodes throws and says what to write", () => {
  const [a, b] = [lg.constant(1), lg.constant(2)];
  for (const use of [() => a * b, () => a + b, () => -a, () => a < 1]) fails(use, "argument", /a\.mul\(b\)/);
});

fresh("a variable's value is copied in and out, and shared by all sessions", () => {
  const start = Float32Array.of(1, 2);
  const w = lg.variable(start);
  start[0] = 9;
  w.value.data[1] = 9;
  holds(w.value, [1, 2]);
  const doubled = w.mul(2);
  const [one, two] = [new lg.Session(), new lg.Session()];
  holds(two.run(doubled), [2, 4]);
  w.value = [3, 4];
  one.run(w.assignAdd(1));
  holds(two.run(doubled), [8, 10]);
  fails(() => Object.assign(w, { value: [1, 2, 3] }), "shape", /\[2\]/, /\[3\]/);
  fails(() => Object.assign(w, { value: [1, "2"] }), "argument", /"2"/);
  holds(w.value, [4, 5]);
  fails(() => doubled.value, "graph", /session\.run/);
  fails(() => Object.assign(lg.constant(1), { value: 2 }), "graph", /constant/);
});

fresh("a variable may start from a node, which is evaluated once", () => {
  const graph = new lg.Graph();
  const w = lg.variable(
    graph.asDefault(() => lg.randomNormal([4])),
    { name: "w" },
  );
  const start = w.value;
  assert.deepEqual([w.graph === graph, w.inputs, new Set(start.data).size], [true, [], 4]);
  assert.deepEqual(new lg.Session().run(w), start);
  w.value = [0, 0, 0, 0];
  graph.reset();
  assert.deepEqual(w.value, start);
  fails(() => lg.variable(lg.placeholder([], { name: "p" })), "feed", /\bp\b/);
});

fresh("trainable and storage", () => {
  assert.deepEqual([lg.variable(1).trainable, lg.variable(1, { trainable: false }).trainable], [true, false]);
  for (const count of [0, 1, 3, 1000]) {
    const expected = { dtype: "float64", device: "cpu", nbytes: 8 * count, contiguous: true, alignment: 64 };
    assert.deepEqual(lg.variable(new Float64Array(count)).storage, expected);
  }
});

bothWays("reset puts variables, optimizer state and random streams back", (run) => {
  const w = lg.variable([1, 2]);
  const loss = w
    .mul(lg.randomNormal([2]))
    .square()
    .sum();
  const train = new lg.AdamOptimizer(0.1).minimize(loss);
  const steps = () => [1, 2, 3].map(() => run([loss, train])[0].item());
  const first = steps();
  w.graph.reset();
  assert.deepEqual(steps(), first);
  assert.notDeepEqual(steps(), first);
});

fresh("graphs and sessions are handles", (graph) => {
  const x = lg.variable(1);
  const [session, other] = [new lg.Session(), new lg.Session()];
  const compiled = session.compile([], [x]);
  session.run(x);
  other.run(x);
  session[Symbol.dispose]();
  session.delete();
  assert.deepEqual([session.isDeleted(), graph.isDeleted()], [true, false]);
  for (const use of [() => session.run(x), () => session.stats, () => session.explain(x), compiled]) {
    fails(use, "deleted", /session/);
  }
  graph[Symbol.dispose]();
  graph.delete();
  assert.equal(graph.isDeleted(), true);
  const uses = [
    () => other.run(x),
    () => x.add(1),
    () => x.value,
    () => x.inputs,
    () => x.consumers,
    () => x.named("y"),
    () => graph.nodes,
    () => graph.node("variable_1"),
    () => graph.reset(),
    () => graph.asDefault(() => 1),
    () => lg.gradients(x, [x]),
    () => lg.constant(1).add(x),
  ];
  for (const use of uses) fails(use, "deleted", /graph/);
  assert.deepEqual(other.lastRun.nodes, []);
  holds(other.run(lg.constant(2)), 2);
});
