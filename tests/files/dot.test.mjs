import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";

test("the graph has what the fetches need, with control edges dashed", () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([null, 2], { name: "x" });
  const w = lg.variable(1, { name: "w" });
  x.exp();
  const y = lg.controlDependencies([w], () => x.mul(x).named("y"));
  const expected = String.raw`digraph lazygrad {
  node [shape=box];
  n0 [label="x\nplaceholder float32 [null, 2]", shape=ellipse];
  n1 [label="w\nvariable float32 []", shape=cylinder];
  n3 [label="y\nmultiply float32 [null, 2]", peripheries=2];
  n0 -> n3;
  n0 -> n3;
  n1 -> n3 [style=dashed];
}
`;
  assert.equal(lg.toDot({ y }), expected);
});

test("a train step shows its gradients and its group", () => {
  lg.resetDefaultGraph();
  const dot = lg.toDot(new lg.GradientDescentOptimizer(0.1).minimize(lg.variable(3).square()));
  assert.match(dot, /style="rounded,filled"/);
  assert.match(dot, /label="train_step\\ngroup"/);
});

test("names stay text", () => {
  lg.resetDefaultGraph();
  const dot = lg.toDot(lg.constant(1, { name: '"]; a -> b; <i>&lt;\\N\r\n\x07\\' }));
  assert.ok(dot.includes(String.raw`[label="\"]; a -> b; <i>&amp;lt;\\N\n \\\nconstant float32 []"`), dot);
});

test("a body is a box, with its parameters and results wired to its owner", () => {
  lg.resetDefaultGraph();
  const [xs, w] = [lg.placeholder([null], { name: "xs" }), lg.variable(1, { name: "w" })];
  const [y] = lg.scan((s) => [s.mul(w)], w, xs);
  const lines = lg
    .toDot(y)
    .replace(/ \[label.*\]/g, "")
    .split(/;?\n */);
  const box = [
    "subgraph cluster_n5_step_ {",
    'label="step"',
    "n5_step_2",
    "n5_step_3",
    "n5_step_4",
    "n5_step_2 -> n5_step_4",
    "n1 -> n5_step_4",
    "}",
  ];
  const dotted = ["n1 -> n5_step_2", "n0 -> n5_step_3", "n5_step_4 -> n5"].map(
    (edge) => `${edge} [style=dotted]`,
  );
  assert.deepEqual(lines.slice(2, -2), [
    "n1",
    "n0",
    "n5",
    ...box,
    ...dotted,
    "n1 -> n5",
    "n0 -> n5",
    "n1 -> n5",
    "n6",
    "n5 -> n6",
  ]);
});
