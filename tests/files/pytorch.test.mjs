// Models from both of PyTorch's exporters. make-samples.py exported them with a batch of 2.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { assertClose, runImported, runInOnnxRuntime, sample } from "./compare.mjs";

const models = String(sample("pytorch.jsonl"))
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

for (const { name, x, y } of models) {
  for (const exporter of ["dynamo", "torchscript"]) {
    const bytes = sample(`${name}-${exporter}.onnx`);

    test(`the ${name} from ${exporter} matches PyTorch at other batch sizes`, () => {
      assertClose(runImported(bytes, { x })[0], lg.tensor(y));
      assertClose(runImported(bytes, { x: x.slice(2) })[0], lg.tensor(y.slice(2)));
    });

    test(`the ${name} from ${exporter} can be trained, and then exported`, async () => {
      const { graph, inputs, outputs } = importOnnx(bytes, { trainable: true });
      assert.deepEqual(
        graph.variables.filter((variable) => variable.name.includes("running")),
        [],
      );
      const loss = lg.softmaxCrossEntropy(outputs[0], [2, 0, 1]).mean();
      const train = new lg.AdamOptimizer(0.02).minimize(loss);
      const session = new lg.Session();
      const feeds = { x: lg.tensor(x, { dtype: inputs[0].dtype }) };
      const losses = Array.from({ length: 40 }, () => session.run([loss, train], feeds)[0].item());
      assert.ok(losses.at(-1) < losses[0] / 4, `the loss went from ${losses[0]} to ${losses.at(-1)}`);

      const [elsewhere] = await runInOnnxRuntime(exportOnnx(outputs), feeds);
      assertClose(elsewhere, session.run(outputs[0], feeds));
    });
  }
}

// The first release imported this model, took two steps, saved these weights and gave these scores.
test("weights of version 1 load into the parts of the initializers that were then merged", () => {
  const { graph, outputs } = importOnnx(sample("transformer-dynamo.onnx"), { trainable: true });
  lg.loadWeights(graph, sample("merged-v1.safetensors"));
  const scores = new lg.Session().run(outputs[0], { x: [[1, 1, 1, 1, 1]] });
  assertClose(scores, lg.tensor([[0.77527732, -0.08603776, 0.19692397]]));
});
