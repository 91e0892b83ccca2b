// Subgraphs: what they can see, how their sizes are planned, and what is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertAllClose, assertFails, runImported, runInOnnxRuntime } from "./compare.mjs";
import { floats, ints, localFunction, makeModel, node, noise, subgraph } from "./make-model.mjs";

const [COUNT, FLAG] = ["int64", "bool"].map((dtype) => ({ dtype, shape: [] }));
const branch = (nodes, more) => subgraph({ nodes, outputs: ["t"], ...more });
const choose = (predicate, output, yes, no) =>
  node("If", [predicate], output, { then_branch: yes, else_branch: no });
const loop = (inputs, outputs, nodes, results) =>
  node("Loop", inputs, outputs, {
    body: subgraph({
      inputs: { i: COUNT, wentOn: FLAG, state: {} },
      nodes: [node("Identity", ["wentOn"], "goesOn"), ...nodes],
      outputs: ["goesOn", ...results],
    }),
  });

async function assertAgrees(parts, ...feedSets) {
  const bytes = makeModel(parts);
  for (const feeds of feedSets)
    assertAllClose(runImported(bytes, feeds), await runInOnnxRuntime(bytes, feeds));
}

test("nested branches read outer values, inside a function that is called twice", async () => {
  const inner = choose(
    "q",
    "t",
    branch([node("Neg", ["a"], "u")], { outputs: ["u"] }),
    branch([node("Exp", ["a"], "u")], { outputs: ["u"] }),
  );
  const body = [choose("p", "b", branch([inner]), branch([node("Add", ["a", "a"], "t")]))];
  const parts = {
    functions: [localFunction("Pick", ["p", "q", "a"], ["b"], body, { opset: 21 })],
    nodes: [node("local.Pick", ["p", "q", "x"], "h"), node("local.Pick", ["q", "p", "h"], "y")],
    inputs: { x: { shape: [2] }, p: FLAG, q: FLAG },
  };
  const flags = [0, 1, 2, 3].map((bits) => ({ p: lg.tensor(bits > 1), q: lg.tensor(bits % 2 === 1) }));
  await assertAgrees(parts, ...flags.map((pair) => ({ ...pair, x: noise([2]) })));
});

test("a branch's weights train, and may be in another file", () => {
  const outside = [
    [1, 1],
    [2, 1],
    [
      13,
      [
        [1, "location"],
        [2, "w.data"],
      ],
    ],
  ];
  const scaled = branch([node("Mul", ["x", "w"], "t")], { initializers: { w: outside } });
  const bytes = makeModel({
    nodes: [choose("p", "y", scaled, branch([node("Neg", ["x"], "t")]))],
    inputs: { x: { shape: [1] }, p: FLAG },
  });
  const { graph, outputs } = importOnnx(bytes, {
    trainable: true,
    externalData: { "w.data": Float32Array.of(5) },
  });
  const step = new lg.GradientDescentOptimizer(1).minimize(outputs[0]);
  for (const p of [true, false]) new lg.Session().run(step, { x: [2], p });
  assert.deepEqual(graph.node("w").value.toArray(), [3]);
});

test("sizes may choose a branch, and a branch a size", async () => {
  const nodes = [
    node("Size", ["x"], "count"),
    node("Equal", ["count", "six"], "p"),
    choose("p", "shape", branch([node("Identity", ["rows"], "t")]), branch([node("Identity", ["row"], "t")])),
    node("Reshape", ["x", "shape"], "y"),
  ];
  const initializers = { six: ints(6), rows: ints([2, 3]), row: ints([1, -1]) };
  await assertAgrees(
    { nodes, initializers, inputs: { x: { shape: [null] } } },
    { x: noise([6]) },
    { x: noise([5]) },
  );
});

test("only the branch that is sure to be taken is read", () => {
  const nodes = [choose("p", "y", branch([node("Neg", ["x"], "t")]), branch([node("Det", ["x"], "t")]))];
  const bytes = makeModel({ nodes, inputs: { p: FLAG }, initializers: { x: floats([[2]]) } });
  assert.deepEqual(runImported(bytes, {}, { constants: { p: true } })[0].toArray(), [[-2]]);
  assertFails(() => importOnnx(bytes), "format", /does not support Det/);
});

test("a loop may count to a size of its input, in nodes that do not grow with it", async () => {
  const steps = [
    node("Gather", ["x", "i"], "row"),
    node("Add", ["state", "row"], "sum"),
    node("Neg", ["sum"], "out"),
  ];
  const nodes = [
    node("Shape", ["x"], "count", { end: 1 }),
    loop(["count", "", "start"], ["y", "ys"], steps, ["sum", "out"]),
  ];
  const parts = {
    nodes,
    initializers: { start: floats([1, 2]) },
    inputs: { x: { shape: [null, 2] } },
    outputs: ["y", "ys"],
  };
  await assertAgrees(parts, { x: noise([1, 2]) }, { x: noise([300, 2]) });
});

const growing = (count, start = "x") =>
  loop([count, "", start], "y", [node("Concat", ["state", "x"], "next", { axis: 0 })], ["next"]);

test("a loop whose state grows is written out, and its first step has the names", async () => {
  const parts = {
    nodes: [growing("three")],
    initializers: { three: ints(3) },
    inputs: { x: { shape: [2] } },
  };
  await assertAgrees(parts, { x: noise([2]) });
  assert.deepEqual(importOnnx(makeModel(parts)).graph.node("next").shape, [4]);
});

test("a loop with a state of unknown size is written out only if it appends to it", async () => {
  const parts = (step) => ({
    nodes: [step],
    initializers: { three: ints(3) },
    inputs: { x: { shape: [null] } },
  });
  await assertAgrees(parts(growing("three")), { x: noise([2]) }, { x: noise([5]) });
  const steady = loop(["three", "", "x"], "y", [node("Neg", ["state"], "next")], ["next"]);
  assert.ok(importOnnx(makeModel(parts(steady))).graph.nodes.some(({ kind }) => kind === "scan"));
});

test("a loop whose sizes cannot be planned is refused", () => {
  const inputs = { x: { shape: [2] }, n: COUNT };
  const stacking = loop(["n", "", "x"], ["last", "y"], [node("Neg", ["state"], "next")], ["next", "next"]);
  for (const [nodes, pattern] of [
    [[growing("n")], /Loop "y".*must keep/],
    [[stacking], /"n" decides a shape.*pin/],
    [[growing("")], /neither a count nor a condition/],
    [[loop(["n", "", "x"], "y", [node("Neg", ["lost"], "next")], ["next"])], /reads "lost"/],
  ]) {
    assertFails(() => importOnnx(makeModel({ nodes, inputs })), "format", pattern);
  }
  const endless = makeModel({ nodes: [growing("many")], initializers: { many: ints(10 ** 6) }, inputs });
  assertFails(() => importOnnx(endless), "limit", /written out/);
});
