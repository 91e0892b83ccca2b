// Imported models on the GPU session, against what PyTorch gave for them.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertAllClose, assertClose, runInOnnxRuntime, sample } from "../files/compare.mjs";
import * as FAMILIES from "../files/import-cases.mjs";
import { makeModel, node, noise } from "../files/make-model.mjs";
import { newSession, onCpu } from "./support.mjs";

const session = await newSession();
const recordsOf = (name) =>
  String(sample(name))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

for (const { name, x, y } of recordsOf("pytorch.jsonl")) {
  for (const exporter of ["dynamo", "torchscript"]) {
    test(`the ${name} from ${exporter} matches PyTorch, with no kernel on the CPU`, async () => {
      const { outputs } = importOnnx(sample(`${name}-${exporter}.onnx`));
      assertClose(await session.run(outputs[0], { x }), lg.tensor(y));
      assert.deepEqual(onCpu(session, outputs, { x }), []);
    });
  }
}

for (const { name, exporters, x, rate, losses } of recordsOf("training/losses.jsonl")) {
  test(`the losses of ${name} follow PyTorch's`, async () => {
    const [y] = importOnnx(sample(`training/${name}-${exporters[0]}.onnx`), { trainable: true }).outputs;
    const loss = y.sub(1).square().mean();
    const train = new lg.GradientDescentOptimizer(rate).minimize(loss);
    const runs = await Promise.all(losses.map(() => session.run([loss, train], { x })));
    assertClose(lg.stack(runs.map(([value]) => value)), lg.tensor(losses), "loss", 1e-5);
    assert.deepEqual(onCpu(session, train, { x }), []);
  });
}

for (const [family, cases] of Object.entries(FAMILIES)) {
  test(`imported ops give what onnxruntime gives: ${family.toLowerCase()}`, async () => {
    for (const [op, given, attributes = {}, { opset = 22, outputs: count = 1 } = {}] of cases) {
      const names = given.map((input, i) => (input ? `x${i}` : ""));
      const outputs = Array.from({ length: count }, (_, i) => `y${i}`);
      const [feeds, initializers] = [{}, {}];
      for (const [i, input] of given.entries()) {
        if (input?.fixed) initializers[names[i]] = input.fixed;
        else if (input) feeds[names[i]] = Array.isArray(input) ? noise(input, "float32", i) : input;
      }
      const bytes = makeModel({
        nodes: [node(op, names, outputs, attributes)],
        initializers,
        outputs,
        opset,
        inputs: feeds,
      });
      const model = importOnnx(bytes);
      assertAllClose(await session.run(model.outputs, feeds), await runInOnnxRuntime(bytes, feeds), op);
      model.graph.delete();
    }
  });
}
