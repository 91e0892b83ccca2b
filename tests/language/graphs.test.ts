import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { build, output, problemOf } from "./support.ts";

const names = (source: string) => build(source).graph.nodes.map(({ name }) => name);

test("assigned names name nodes, and a stated name wins", () => {
  assert.deepEqual(names('x = Placeholder([2], name="input")\nw = Variable(1)\nalias = w\ny = relu(x * w)'), [
    "input",
    "w",
    "multiply_3",
    "y",
  ]);
  assert.deepEqual(names("a, b = Constant(1), Constant(2)\nws = [Variable(i) for i in range(2)]\n_ = -a"), [
    "a",
    "b",
    "ws_0",
    "ws_1",
    "negative_5",
  ]);
  assert.deepEqual(names('for i in range(3):\n    w = Variable(i)\nv = Variable(0, name="w")'), [
    "w",
    "w_1",
    "w_2",
    "w_3",
  ]);
});

test("scopes prefix names, and a function's result takes its caller's name", () => {
  const source = `def layer(x):
    with name_scope("layer"):
        w = Variable(2)
        out = x * w
    return out
hidden = layer(layer(Constant(1)))`;
  assert.deepEqual(names(source), ["constant_1", "layer/w", "layer/out", "layer_1/w", "hidden"]);
});

test("each node maps to the expression that made it", () => {
  const source =
    "w = Variable(1)\nloss = square(w - 3)\ndef f(a):\n    return exp(a)\nz = f(w)\n[dw] = gradients(loss, [w])";
  const { graph, origins } = build(source);
  const rows = graph.nodes.map((node) => {
    const { from, to, line, editable, variable } = origins.get(node) ?? assert.fail();
    return [node.kind, source.slice(from, to), line, editable, variable];
  });
  assert.deepEqual(rows.slice(0, 6), [
    ["variable", "Variable(1)", 1, true, "w"],
    ["constant", "w - 3", 2, false, null],
    ["negative", "w - 3", 2, false, null],
    ["add", "w - 3", 2, true, null],
    ["square", "square(w - 3)", 2, true, "loss"],
    ["exp", "exp(a)", 4, false, "z"],
  ]);
  assert.deepEqual(new Set(rows.slice(6).map((row) => row[1])), new Set(["gradients(loss, [w])"]));
});

test("a program reports its runs, its fullest feeds and its train step", () => {
  const { runs, feeds, training, bindings, printed } = build(
    `x = Placeholder([None, n_features])
y = Placeholder([None])
w = Variable([0])
cost = sum(square(x @ w + y))
step = AdamOptimizer(0.1).minimize(cost)
with Session() as sess:
    for i in range(3):
        sess.run(cost, feed_dict={x: np.array([[1], [2]]), "y": [3, 4]})
    print(sess.run(x, {x: [[9]]}))`,
    { globals: { n_features: 1 } },
  );
  assert.deepEqual(runs, [
    { line: 8, fetches: ["cost"], evaluated: 7, times: 3 },
    { line: 9, fetches: ["x"], evaluated: 1, times: 1 },
  ]);
  assert.deepEqual(
    Array.from(feeds, ([{ name }, value]) => [name, value.dtype, value.toArray()]),
    [
      ["x", "float32", [[1], [2]]],
      ["y", "float32", [3, 4]],
    ],
  );
  assert.equal(training?.step, bindings.get("step"));
  assert.equal(training?.loss, bindings.get("cost"));
  assert.deepEqual(printed, [{ line: 9, text: "[[9.]]" }]);
});

test("the package's default graph is left alone, and dropped graphs are freed", () => {
  const before = lg.defaultGraph();
  const source =
    "a = Variable(zeros([100]))\nreset_default_graph()\nb = Variable(2)\nprint(Session().run(b * b))";
  assert.deepEqual(names(source), ["b", "multiply_2"]);
  assert.equal(lg.defaultGraph(), before);
  assert.equal(before.nodes.length, 0);
  const { liveBytes } = lg.engineInfo();
  assert.equal(output(source), "4.0");
  assert.ok(lg.engineInfo().liveBytes <= liveBytes);
});

test("nodes are indexed and compared as arrays are", () => {
  const keys = ["0", "-1, 1", ":, 1:", "..., ::-1", ":, None", "[1, 0]", ":, [2]", "[0, 1], [2, 0]"];
  const uses = [
    ...keys.map((key) => `m[${key}]`),
    "m.T",
    "m >= 3",
    "~(m == 2) & (1 < m)",
    "m / 2",
    "m // 2",
    "m % 4",
    "2 ** m",
  ];
  const printAll = (wrap: (use: string) => string) =>
    uses.map((use) => `print(${wrap(use)}.tolist())`).join("\n");
  const values = "np.array([[1., 2, 3], [4, 5, 6]])";
  const fed = `m = Placeholder([None, 3])\nrun = lambda node: Session().run(node, {m: ${values}})\n`;
  assert.equal(
    output(fed + printAll((use) => `run(${use})`), { dtype: "float64" }),
    output(`m = ${values}\n${printAll((use) => `(${use})`)}`),
  );
});

test("a custom op's functions still run after the program has ended", () => {
  const { bindings } = build(`def forward(a, b):
    assert a[0] < 100, "too big"
    return np.array([(a * b).sum()])
def gradient(g, node):
    a, b = node.inputs
    return [g * b, g * a]
inner = define_op(forward=forward, gradient=gradient, shape=lambda a, b: [1])
x = Placeholder([2])
y = inner(x, [3, 4])`);
  const [x, y, session] = [bindings.get("x"), bindings.get("y"), new lg.Session()];
  const [value, slope] = session.run([y, ...lg.gradients(y, [x])], { x: [1, 2] });
  assert.deepEqual([value.toArray(), slope.toArray()], [[11], [3, 4]]);
  assert.throws(() => session.run(y, { x: [200, 0] }), /Line 2: too big/);
});

test("passes, sparse matrices and shards are within reach", () => {
  const source = `s = Session()
v = Variable(2)
y = v * (Constant(3) * 4)
folded, total = result = constant_fold(y)
print(folded, total, s.run(result.fetches), s.evaluated, s.run(optimize([y], passes=["cse"])))
m = sparse_tensor([0, 1], [1, 0], [2, 3], [2, 2])
fed = sparse_placeholder([2, 2])
print(m.nnz, sparse_matmul(m, np.array([[1], [10]])).tolist(), s.run(sparse_matmul(fed, Constant([1, 1])), {fed: m}))
pieces = shard(np.array([1, 2, 3, 4]), 2)
print([piece.shard_id for piece in pieces], all_reduce(pieces))`;
  assert.equal(output(source), "1 2 24.0 3 [24.0]\n2 [[20.0], [3.0]] [2. 3.]\n[0, 1] [4 6]");
});

test("a placeholder can have a default, and the makers take sizes that are nodes", () => {
  const source = `x = Placeholder([None], default=[5, 6])
n = shape_of(x)[0]
s = Session()
print(x.rank, s.run(x + 1), s.run(Placeholder([1], default=np.ones(1)) * 2), s.run(np.linalg.norm(x * 0 + 3, 1)))
print([each.tolist() for each in s.run([eye(n), arange(1, n + 1), zeros([n]), full([1, n], 7.0)], {x: [1, 1]})])`;
  assert.equal(
    output(source),
    "1 [6. 7.] [2.] 6.0\n[[[1.0, 0.0], [0.0, 1.0]], [1, 2], [0.0, 0.0], [[7.0, 7.0]]]",
  );
});

test("a session that checks numerics names the first node that is not finite", () => {
  const source = (options: string) => `bad = log(Constant(0.0))\nprint(Session(${options}).run(exp(bad)))`;
  assert.equal(output(source("")), "0.0");
  assert.match(problemOf(source("check_numerics=True")).message, /bad/);
});
