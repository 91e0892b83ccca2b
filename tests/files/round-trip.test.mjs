import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { assertClose, assertFails, sample } from "./compare.mjs";
import { buildTraining, FEEDS, trainFor } from "./training-graph.mjs";

function describeRun(fetches, feeds) {
  const session = new lg.Session();
  const steps = session.trace(fetches, feeds).steps.map(({ node, value }) => ({
    name: node.name,
    kind: node.kind,
    shape: node.shape,
    attributes: node.attributes,
    inputs: node.inputs.map(String),
    controls: node.controlInputs.map(String),
    gradientOf: node.gradientOf?.name,
    trainable: node.trainable,
    value,
  }));
  return { steps, evaluated: session.evaluated, stats: session.stats };
}

function replaceText(bytes, before, after) {
  const copy = Buffer.from(bytes);
  assert.ok(copy.includes(before));
  copy.write(after, copy.indexOf(before));
  return copy;
}

test("a training graph comes back node for node, and takes the same steps", () => {
  const original = buildTraining();
  trainFor(3, original);
  const { inputs, outputs } = importOnnx(exportOnnx({ loss: original.loss, train: original.train }));
  const [loss, train] = outputs;
  assert.deepEqual(inputs.map(String), ["x", "labels"]);
  assert.deepEqual(describeRun(outputs, FEEDS), describeRun([original.loss, original.train], FEEDS));
  assert.deepEqual(trainFor(5, { loss, train }), trainFor(5, original));
});

test("a train step alone keeps the links from its gradients to the loss", () => {
  const { train } = buildTraining();
  assert.deepEqual(describeRun(importOnnx(exportOnnx(train)).outputs, FEEDS), describeRun([train], FEEDS));
});

test("exporting an import gives the same file", () => {
  const bytes = exportOnnx(buildTraining().train);
  assert.deepEqual(exportOnnx(importOnnx(bytes).outputs), bytes);
});

test("readers keep the version of a variable that they saw", () => {
  lg.resetDefaultGraph();
  const v = lg.variable(5, { name: "v" });
  const [x, square] = lg.controlDependencies([lg.assign(v, 10)], () => [
    lg.placeholder([], { name: "x" }),
    v.mul(v),
  ]);
  const { graph, inputs, outputs } = importOnnx(exportOnnx([v.add(x), square, ...lg.gradients(square, [v])]));
  assert.deepEqual(inputs.map(String), ["x"]);
  assert.deepEqual(
    new lg.Session().run(outputs, { x: 1 }).map((value) => value.item()),
    [6, 100, 20],
  );
  assert.equal(graph.node("v").value.item(), 10);
});

test("a rewritten assignment keeps its place in the order of effects", () => {
  lg.resetDefaultGraph();
  const v = lg.variable(0, { name: "v" });
  const first = lg.assign(v, lg.constant(2).mul(3));
  const second = lg.assignAdd(v, 1);
  const { graph, outputs } = importOnnx(exportOnnx(lg.optimize([second, first]).fetches));
  new lg.Session().run(outputs);
  assert.equal(graph.node("v").value.item(), 7);
});

test("weights move between a graph and its import, unnamed variables too", () => {
  const original = buildTraining();
  const { graph, outputs } = importOnnx(exportOnnx([original.loss, original.train]));
  trainFor(2, original);
  lg.loadWeights(graph, lg.saveWeights(original.graph));
  assert.deepEqual(trainFor(2, { loss: outputs[0], train: outputs[1] }), trainFor(2, original));
});

test("sparse matrices, dtypes, odd names and pinned inputs come back", () => {
  lg.resetDefaultGraph({ dtype: "float64", seed: 9 });
  const fed = lg.sparsePlaceholder([2, 2], { name: 'a "b"\n/ü' });
  const stored = lg.sparseTensor({ rows: [99_999], cols: [1], values: [3], shape: [100_000, 2] });
  const y = lg.sparseMatmul(stored, lg.sparseMatmul(fed, lg.placeholder([2], { name: "x" }))).sum();
  const { graph, inputs, outputs } = importOnnx(exportOnnx(y), { constants: { x: [1, 10] } });
  assert.deepEqual([graph.dtype, graph.seed, inputs.map(String)], ["float64", 9, [fed.name]]);
  const matrix = lg
    .tensor([
      [0, 0],
      [2, 4],
    ])
    .toSparse();
  assert.equal(new lg.Session().run(outputs[0], [[inputs[0], matrix]]).item(), 126);
});

test("an export that another tool has edited is read by its ONNX meaning", () => {
  lg.resetDefaultGraph();
  const y = lg.placeholder([], { name: "x" }).add(2).square();
  const { outputs } = importOnnx(replaceText(exportOnnx(y), "Add", "Sub"));
  assert.equal(new lg.Session().run(outputs[0], { x: 5 }).item(), 9);
  const edited = replaceText(exportOnnx(buildTraining().train), "Add", "Sub");
  assertFails(() => importOnnx(edited), "format", /lazygrad\.assign.* changes made by another tool/);
});

test("a later version of our domain is refused", () => {
  const bytes = replaceText(exportOnnx(buildTraining().train), "lazygrad\x10\x02", "lazygrad\x10\x03");
  assertFails(() => importOnnx(bytes), "format", /version 3.*update/);
});

for (const version of [1, 2]) {
  test(`a file of version ${version} goes on training`, () => {
    const original = buildTraining();
    trainFor(3, original);
    const [loss, train] = importOnnx(sample(`training-v${version}.onnx`)).outputs;
    assertClose(lg.tensor(trainFor(4, { loss, train })), lg.tensor(trainFor(4, original)));
  });
}

// Release 0.1.0 exported op cases and their gradients. Each output is followed by the value that it had there.
test("every kind of version 1 keeps its meaning", () => {
  const { outputs } = importOnnx(gunzipSync(sample("kinds-v1.onnx.gz")));
  const values = new lg.Session().run(outputs);
  assert.equal(values.length, 370);
  for (let i = 0; i < values.length; i += 2) assertClose(values[i], values[i + 1], outputs[i].name);
});

test("a chain of 20,000 nodes needs no deep stack", () => {
  lg.resetDefaultGraph();
  const w = lg.variable(1);
  let y = w;
  for (let i = 0; i < 20_000; i++) y = y.add(w);
  assert.equal(new lg.Session().run(importOnnx(exportOnnx(y)).outputs[0]).item(), 20_001);
});
