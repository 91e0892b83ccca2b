import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addNode,
  catalogue,
  deleteNode,
  describeCall,
  type Edit,
  EditError,
  renameNode,
  setArgument,
} from "../../web/src/language/editor.ts";
import { build, originOf, output } from "./support.ts";

const MODEL = `x = Placeholder([None, 2])  # features
w = Variable([[1], [2]])
h = relu(x @ w + 1)
loss = mean(h)
`;

/** The edited text, once it is known to run and to agree with the one-range change. */
function result(source: string, { source: edited, change }: Edit): string {
  assert.equal(source.slice(0, change.from) + change.insert + source.slice(change.to), edited);
  build(edited).graph.delete();
  return edited;
}

const at = (name: string, source = MODEL) => originOf(source, name);
const refused = (edit: () => unknown, message: RegExp) =>
  assert.throws(edit, (error) => error instanceof EditError && message.test(error.message));

test("a new node is appended, with only the arguments that differ from their defaults", () => {
  const edit = addNode(MODEL, "sum", { x: at("h"), axis: "0", keep_dims: "False" });
  assert.equal(result(MODEL, edit), `${MODEL}sum1 = sum(h, axis=0)\n`);
  assert.equal(edit.name, "sum1");
  assert.equal(addNode("", "Variable", {}, "v").source, "v = Variable(0.0)\n");
  assert.equal(
    addNode("a = 1", "Placeholder", { shape: "None, 3" }).source,
    "a = 1\nplaceholder1 = Placeholder([None, 3])\n",
  );
  assert.match(
    addNode(MODEL, "minimize", { loss: at("loss") }).source,
    /train1 = GradientDescentOptimizer\(0.1\).minimize\(loss\)\n$/,
  );
});

test("picked nodes without names get lines of their own, even one inside another", () => {
  const edit = addNode(MODEL, "concat", { values: [at("add_5"), at("matmul_3")] });
  assert.deepEqual(result(MODEL, edit).split("\n").slice(2), [
    "matmul1 = x @ w",
    "add1 = matmul1 + 1",
    "h = relu(add1)",
    "loss = mean(h)",
    "concat1 = concat([add1, matmul1])",
    "",
  ]);
});

test("a picked node whose name was later reused is not confused with its successor", () => {
  const source = "h = Constant(2)\nh = h * 10\n";
  const edited = result(source, addNode(source, "negative", { x: at("h", source) }, "out"));
  assert.equal(output(`${edited}print(Session().run([out, h]))`), "[-2.0, 20.0]");
});

test("every op of the palette can be added, and the edit names a node of the graph", () => {
  const source = `m = Variable([[1, 2], [3, 4]])
yes = m > 1
picks = Constant([0, 1], dtype="int32")
image = Constant(ones([2, 2, 2, 2]))
row = Constant([1, 2])
s = sparse_placeholder([2, 2])
first = Constant(0, dtype="int32")
`;
  const special = { condition: "yes", indices: "picks", sparse: "s", start: "first" };
  for (const op of catalogue) {
    const usual = /2d(_transpose)?$/.test(op.name)
      ? "image"
      : /^logical/.test(op.name)
        ? "yes"
        : /^(arg_|pad|take_along)/.test(op.name)
          ? "row"
          : "m";
    const picked = op.parameters.filter(({ takes }) => takes !== "value");
    const args = Object.fromEntries(picked.map(({ name }) => [name, at(special[name] ?? usual, source)]));
    if (op.name === "einsum") args.operands = [args.operands, args.operands];
    const edit = addNode(source, op.name, args);
    const { graph } = build(edit.source);
    assert.ok(
      graph.nodes.slice(8).some(({ name }) => name === edit.name),
      op.name,
    );
    graph.delete();
  }
});

test("calls, operators and methods are described by their parameters", () => {
  const described = (expression: string) => {
    const source = `import mini_tf as m\nv = Variable([[1.0]])\nout = ${expression}\n`;
    const call = describeCall(source, at("out", source));
    return call && [call.op.name, ...call.arguments.map(({ text }) => text)];
  };
  assert.deepEqual(described("m.reduce_mean(v, keepdims=True)"), ["mean", "v", null, "True"]);
  assert.deepEqual(described("(v + 1).sum(0)"), ["sum", "v + 1", "0", null]);
  assert.deepEqual(described("v - 2"), ["subtract", "v", "2"]);
  assert.deepEqual(described("tf.placeholder(tf.float32, [2])"), ["Placeholder", "[2]", "tf.float32", null]);
  assert.equal(described("v[0]"), null);
});

test("arguments are changed, added and cleared in place", () => {
  const added = result(MODEL, setArgument(MODEL, at("loss"), "axis", "0"));
  assert.match(added, /loss = mean\(h, axis=0\)/);
  assert.equal(setArgument(added, at("loss", added), "axis", null).source, MODEL);
  assert.match(result(MODEL, setArgument(MODEL, at("loss"), "x", at("w"))), /loss = mean\(w\)/);
  assert.match(
    result(MODEL, setArgument(MODEL, at("matmul_3"), "b", "w + w")),
    /relu\(x @ \(w \+ w\) \+ 1\)/,
  );
  assert.match(
    result(MODEL, setArgument(MODEL, at("h"), "x", at("matmul_3"))),
    /matmul1 = x @ w\nh = relu\(matmul1\)/,
  );
  assert.match(
    result(MODEL, setArgument(MODEL, at("w"), "value", '[[0.5], [float("NaN")]]')),
    /Variable\(\[\[0.5\], \[float\("NaN"\)\]\]\)/,
  );
});

test("an input defined further down moves up, with what it needs", () => {
  const source = `${MODEL}b = Variable(3)\nc = b * b`;
  const lines = result(source, setArgument(source, at("add_5", source), "b", at("c", source))).split("\n");
  assert.deepEqual(lines.slice(2, 6), [
    "b = Variable(3)",
    "c = b * b",
    "h = relu(x @ w + c)",
    "loss = mean(h)",
  ]);
});

test("cycles and text that is not a value are refused", () => {
  refused(() => setArgument(MODEL, at("h"), "x", at("loss")), /cycle/);
  refused(() => setArgument(MODEL, at("matmul_3"), "a", at("h")), /cycle/);
  refused(() => setArgument(MODEL, at("h"), "x", null), /relu needs x/);
  for (const text of ["1)", "0\nz = 1", "1 # note", "a = 2"]) {
    refused(() => setArgument(MODEL, at("loss"), "axis", text), /not a Python value/);
  }
  refused(() => addNode(MODEL, "add", { a: at("h") }), /add needs b/);
  refused(() => addNode("x = (", "Variable", {}), /error to mend first/);
});

test("renaming follows the name, but not into keywords, strings or functions with their own", () => {
  const source = `w = Variable(1, name="w")
def f(w):
    return w * 2
def g():
    return w + 1
out = f(w=w) + g()
print("w", f"{w}")
`;
  const edited = result(source, renameNode(source, at("w", source), "slope"));
  assert.equal(
    edited,
    source
      .replace('w = Variable(1, name="w")', 'slope = Variable(1, name="slope")')
      .replace("w + 1", "slope + 1")
      .replace("w=w", "w=slope")
      .replace("{w}", "{slope}"),
  );
  const reused = "h = Constant(1)\nh = h + h\nout = -h\n";
  assert.equal(
    renameNode(reused, at("h", reused), "start").source,
    "start = Constant(1)\nh = start + start\nout = -h\n",
  );
  assert.match(
    result(MODEL, renameNode(MODEL, at("matmul_3"), "product")),
    /product = x @ w\nh = relu\(product \+ 1\)/,
  );
  for (const name of ["<b>", "2x", "for", "w", "sigmoid", ""])
    refused(() => renameNode(MODEL, at("h"), name), /./);
});

test("deleting removes an unused line, and bypasses a node that is used", () => {
  assert.equal(result(MODEL, deleteNode(MODEL, at("loss"))), MODEL.replace("loss = mean(h)\n", ""));
  assert.match(result(MODEL, deleteNode(MODEL, at("h"))), /h = x @ w \+ 1\n/);
  assert.match(result(MODEL, deleteNode(MODEL, at("add_5"))), /h = relu\(x @ w\)\n/);
  const chain = "a = Constant(1)\nb = relu(a)  # goes too\nc = b * b\n";
  assert.equal(result(chain, deleteNode(chain, at("b", chain))), "a = Constant(1)\nc = a * a\n");
  const tight = "a = Constant(1)\nc = 2 * relu(a + a)\n";
  assert.match(deleteNode(tight, at("relu_3", tight)).source, /2 \* \(a \+ a\)/);
  const scoped = 'a = Constant(1)\nwith name_scope("s"):\n    b = -a\nc = a\n';
  assert.equal(result(scoped, deleteNode(scoped, at("s/b", scoped))), "a = Constant(1)\nc = a\n");
  refused(() => deleteNode(MODEL, at("w")), /Line 3 uses this node/);
});

test("nodes made in a def or a loop are edited in the text, but can be picked by name", () => {
  const source =
    "def twice(a):\n    return a + a\nv = Constant(1)\nout = twice(v)\nfor i in range(2):\n    v = -v\n";
  for (const name of ["out", "v_1"]) {
    assert.equal(describeCall(source, at(name, source)), null);
    refused(() => deleteNode(source, at(name, source)), /Edit it in the text/);
  }
  assert.match(result(source, addNode(source, "exp", { x: at("out", source) })), /exp1 = exp\(out\)\n$/);
});
