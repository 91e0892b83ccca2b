// With `trainable`, an imported model trains what PyTorch trains. make-training-samples.py wrote the samples.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertClose, sample } from "./compare.mjs";
import { floats, makeModel, node, noise } from "./make-model.mjs";

const RECORDS = String(sample("training/losses.jsonl"))
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const trainedIn = (bytes) =>
  importOnnx(bytes, { trainable: true }).graph.variables.filter(({ trainable }) => trainable);
const namesIn = (bytes) => trainedIn(bytes).map(String).sort();

function assertTrainsAlike(bytes, { x, size, rate, losses }) {
  const [y] = importOnnx(bytes, { trainable: true }).outputs;
  const loss = y.sub(1).square().mean();
  const train = new lg.GradientDescentOptimizer(rate).minimize(loss);
  const session = new lg.Session();
  assertClose(
    lg.tensor(losses.map(() => session.run([loss, train], { x })[0].item())),
    lg.tensor(losses),
    "loss",
    1e-5,
  );
  assert.equal(
    trainedIn(bytes).reduce((sum, { value }) => sum + value.size, 0),
    size,
  );
}

for (const record of RECORDS) {
  for (const exporter of record.exporters) {
    test(`the losses of ${record.name} from ${exporter} follow PyTorch's`, () =>
      assertTrainsAlike(sample(`training/${record.name}-${exporter}.onnx`), record));
  }
}

for (const name of ["rms-norms", "tied", "tied-pooled"]) {
  test(`the losses of ${name} follow PyTorch's when the exporter's metadata is gone`, () => {
    const text = sample(`training/${name}-dynamo.onnx`).toString("latin1");
    assertTrainsAlike(
      Buffer.from(text.replaceAll("pkg.", "xxx."), "latin1"),
      RECORDS.find((record) => record.name === name),
    );
  });
}

test("weights that come apart get their PyTorch names back", () => {
  for (const exporter of ["dynamo", "torchscript"]) {
    assert.deepEqual(
      namesIn(sample(`training/zero-biases-${exporter}.onnx`)),
      [0, 2, 4, 6].flatMap((layer) => [`${layer}.bias`, `${layer}.weight`]),
    );
  }
});

test("from another tool, scalars stay still, fresh norms come apart, and a weight read twice stays one", () => {
  const bytes = makeModel({
    nodes: [
      node("LayerNormalization", ["x", "gain"], "a"),
      node("MatMul", ["a", "w"], "b"),
      node("LayerNormalization", ["b", "gain"], "c"),
      node("MatMul", ["c", "w"], "d"),
      node("Mul", ["d", "half"], "y"),
    ],
    inputs: { x: { shape: [1, 2] } },
    initializers: { gain: floats([1, 1]), w: noise([2, 2]), half: floats(0.5) },
  });
  assert.deepEqual(namesIn(bytes), ["gain", "gain/copy", "w"]);
});
