// Training a model that was dropped as an ONNX file.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertClose, runInOnnxRuntime } from "../files/compare.mjs";
import { makeModel, node, noise } from "../files/make-model.mjs";
import { useScenarios } from "./playground.mjs";

const scenario = useScenarios();

/** Two inputs, eight hidden units, and `last` on the scores. */
const network = (width, last, batch = null) =>
  makeModel({
    inputs: { points: { shape: [batch, 2] } },
    initializers: { w1: noise([2, 8]), b1: noise([8]), w2: noise([8, width], "float32", 3).div(4) },
    nodes: [
      node("Gemm", ["points", "w1", "b1"], "sums"),
      node("Tanh", ["sums"], "hidden"),
      node("MatMul", ["hidden", "w2"], "scores"),
      node(last, ["scores"], "y"),
    ],
  });
const lossOf = async (ui) => Number(await ui.readout("loss"));

scenario("an imported model is trained, and its weights go out and come back", async (ui) => {
  const bytes = network(2, "Softmax");
  await ui.lesson("linear-regression");
  const program = await ui.program();
  await ui.drop("net.onnx", bytes);
  await ui.choose("Data set", "blobs");
  await ui.set("Learning rate", "0.1");
  const before = await lossOf(ui);
  await ui.step(12);
  const after = await lossOf(ui);
  assert.ok(after < before / 2, `the loss went from ${before} to ${after}`);

  const weights = await ui.download(/^Download weights/);
  const { graph, outputs } = importOnnx(bytes, { trainable: true });
  assert.deepEqual(lg.loadWeights(graph, weights).loaded, ["w1", "b1", "w2"]);
  assert.notDeepEqual(graph.node("b1").value.data, noise([8]).data);
  const feeds = { points: noise([5, 2]) };
  const [exported] = await runInOnnxRuntime(await ui.download(/as ONNX/), feeds);
  assertClose(exported, new lg.Session().run(outputs[0], feeds));

  await ui.press("Reset");
  assert.equal(await lossOf(ui), before);
  await ui.drop("net.safetensors", weights);
  assert.equal(await lossOf(ui), after);
  await ui.press("Back to the program");
  assert.equal(await ui.program(), program);
});

scenario(
  "an imported model trains on the student's table, and says why other data does not suit",
  async (ui) => {
    const rows = Array.from(
      { length: 40 },
      (_, i) => `${(i % 7) / 7},${(i % 5) / 5},${(i % 7) / 3 + i / 100}`,
    );
    await ui.lesson("linear-regression");
    await ui.drop("net.onnx", network(1, "Identity"));
    await ui.drop("mine.csv", ["a,b,c", ...rows].join("\n"));
    assert.match(await ui.text(".notice"), /net\.onnx was closed/);
    await ui.drop("net.onnx", network(1, "Identity"));
    await ui.tab("Train");
    await ui.choose("Data set", "csv");
    const before = await lossOf(ui);
    await ui.step(5);
    assert.ok((await lossOf(ui)) < before);

    await ui.choose("Data set", "fashion");
    assert.match(await ui.text(".callout"), /points is .*2\], but Fashion-MNIST has 784 features/);
    await ui.drop("fixed.onnx", network(1, "Sigmoid", 1));
    await ui.choose("Data set", "moons");
    assert.match(await ui.text(".callout"), /dynamic first axis/);
    const words = makeModel({
      inputs: { ids: { dtype: "int64", shape: [null, 2] } },
      initializers: { table: noise([5]) },
      nodes: [node("Gather", ["table", "ids"], "y")],
    });
    await ui.drop("words.onnx", words);
    await ui.choose("Data set", "moons");
    assert.match(await ui.text(".callout"), /ids takes whole numbers/);
  },
);
