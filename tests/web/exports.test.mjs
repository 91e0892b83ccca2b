import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { runInOnnxRuntime } from "../files/compare.mjs";
import { sample, useScenarios } from "./playground.mjs";

const scenario = useScenarios();

const cwd = fileURLToPath(new URL("../..", import.meta.url));
/** y = -w, where w is one float32 in the file split.onnx.data. */
const SPLIT_MODEL = readFileSync(sample("split.onnx"));
const csv = (rows) => rows.map((row) => row.join(",")).join("\n");
const model = (name) => readFileSync(new URL(`../files/samples/${name}`, import.meta.url));

async function runExport(ui) {
  const input = await ui.download(/as JavaScript/);
  const options = { input, cwd, encoding: "utf8", env: { NO_COLOR: "1" } };
  const output = execFileSync(process.execPath, ["--input-type=module"], options);
  const last = (pattern) => [...output.matchAll(pattern)].at(-1)[1];
  return {
    evaluated: Number(last(/^evaluated (\d+) nodes$/gm)),
    printed: (name) => Number(last(new RegExp(`^${name} = (\\S+)$`, "gm"))),
  };
}

const toFourDigits = (number) => Number(number.toPrecision(4));

scenario("after training, the ONNX file classifies the table's own rows in onnxruntime", async (ui) => {
  const rows = Array.from({ length: 36 }, (_, row) => [
    500 + 100 * (row % 3) + row / 2,
    (row % 5) / 100,
    "abc"[row % 3],
  ]);
  await ui.lesson("linear-regression");
  await ui.drop("kinds.csv", csv([["size", "width", "kind"], ...rows]));
  await ui.press("Write a model for this table");
  await ui.step(20);
  const bytes = await ui.download(/as ONNX/);
  const x = lg.tensor(rows.map((row) => row.slice(0, 2)));
  const [prediction] = await runInOnnxRuntime(bytes, { x });
  const chosen = rows.map((_, row) => {
    const chances = [...prediction.data.slice(3 * row, 3 * row + 3)];
    return "abc"[chances.indexOf(Math.max(...chances))];
  });
  assert.deepEqual(
    chosen,
    rows.map((row) => row[2]),
  );
  await ui.drop("kinds.onnx", bytes);
  assert.equal(await ui.text("h1"), "kinds.onnx");

  await ui.press("Back to the program");
  await ui.page.getByRole("radio", { name: /^loss/ }).check();
  await ui.settled();
  await ui.download(/fetched nodes/);
  assert.match(await ui.text(".notice"), /Give y each class by its place/);
  const training = importOnnx(await ui.download(/training graph/));
  assert.deepEqual(
    training.outputs.map(({ name }) => name),
    ["loss", "train"],
  );
  assert.match(await ui.text(".notice"), /runs only in lazygrad/);
});

scenario("the ONNX file takes a text column as strings", async (ui) => {
  const rows = [
    [10, "süd", 1, 0.5],
    [30, "north", 5, 1.5],
    [10, "x", 1, 2.5],
    [30, "süd", 5, 3.5],
  ];
  const data = {
    kind: "csv",
    columns: ["dose", "x", "age", "effect"],
    rows,
    features: [0, 1, 2],
    target: 3,
    standardize: true,
  };
  const program = "x = Placeholder([None, n_features, 1])\ny = Placeholder([None, 1])\nprediction = x * 2\n";
  await ui.open();
  await ui.drop("text.json", JSON.stringify({ version: 1, program, data, settings: { dtype: "float64" } }));
  const [prediction] = await runInOnnxRuntime(await ui.download(/as ONNX/), {
    x: { dtype: "float64", shape: [3, 2], data: Float64Array.of(10, 1, 30, 5, 40, 3) },
    x_: { dtype: "string", shape: [3], data: ["süd", "north", "unheard of"] },
  });
  assert.match(await ui.text(".notice"), /takes text.*cannot be opened here/);
  // dose is 20 ± 10 and age 3 ± 2; between them stand north, süd and x.
  assert.deepEqual([...prediction.data], [-2, 0, 2, 0, -2, 2, 2, 0, 0, 2, 4, 0, 0, 0, 0]);
});

scenario("the exported JavaScript prints the page's counts, with passes too", async (ui) => {
  await ui.lesson("xor-and-spirals");
  await ui.step();
  assert.equal((await runExport(ui)).evaluated, (await ui.evaluated())[0]);

  const program = "v = Variable(3.0)\nresult = -(-(v * (Constant(2.0) + 1)))\n";
  const settings = { passes: ["fold", "simplify"] };
  await ui.drop("passes.json", JSON.stringify({ version: 1, program, fetches: ["result"], settings }));
  const { evaluated, printed } = await runExport(ui);
  assert.deepEqual([evaluated, (await ui.evaluated())[0], printed("result")], [3, 3, 9]);
});

scenario("the exported JavaScript repeats the page's runs", async (ui) => {
  await ui.lesson("control-dependencies");
  await ui.press("Show me");
  await ui.fetch("after");
  for (let run = 0; run < 3; run++) await ui.press("Run");
  assert.equal((await runExport(ui)).printed("after"), 6);
  await ui.tab("Inspect");
  assert.equal(await ui.valueOn("after"), "6");
  await ui.fetch("before");
  assert.equal((await runExport(ui)).printed("before"), 6);
});

scenario("the exported JavaScript holds loaded and typed weights, and tells of an error", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.step(3);
  const weights = await ui.download(/^Download weights/);
  await ui.press("Reset");
  await ui.step();
  await ui.drop("line.safetensors", weights);
  await ui.select("b");
  await ui.set("Row 0, column 0", "4");
  await ui.step();
  assert.equal(toFourDigits((await runExport(ui)).printed("loss")), await ui.readout("loss"));

  await ui.type(`${await ui.program()}\noops(`);
  await ui.download(/as JavaScript/);
  assert.match(await ui.text(".notice"), /has an error.*last good graph/);
});

scenario("an edit that does away with loaded weights says so", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.drop("mine.safetensors", await ui.download(/Download weights/));
  await ui.set("Learning rate", "0.01");
  assert.match(await ui.text(".notice"), /weights from mine\.safetensors are gone/);
});

scenario("an imported model gives its own weights, and no other document", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.type("mine = Constant(1.0)\n");
  await ui.drop("mlp.onnx", model("mlp-torchscript.onnx"));
  assert.doesNotMatch(await ui.text(".header"), /saved in this browser/);
  const weights = Object.entries(lg.readWeights(await ui.download(/^Download weights/)));
  const { graph } = importOnnx(model("mlp-torchscript.onnx"));
  assert.ok(weights.length >= 4);
  for (const [name, value] of weights) assert.deepEqual(value.data, graph.node(name).value.data);
  await ui.press("File");
  assert.ok(await ui.button(/^Save as a file/).isDisabled());
});

scenario("files that belong together open together, and the others are named", async (ui) => {
  await ui.lesson("linear-regression");
  await ui.step(2);
  const [loss, weights] = [await ui.readout("loss"), await ui.download(/^Download weights/)];
  const saved = await ui.download(/^Save as a file/);
  await ui.lesson("deferred-execution");
  await ui.dropAll({ "line.safetensors": weights, "photo.png": "", "line.json": saved });
  assert.equal(await ui.readout("loss"), loss);
  assert.match(await ui.text(".notice"), /Not used: photo\.png/);

  await ui.drop("line.mjs", "const a = [1, 2];\nconst b = [3, 4];\n");
  assert.match(await ui.text(".notice"), /line\.mjs could not be opened/);
  assert.equal(await ui.readout("loss"), loss);
});

scenario("a model dropped without its data file names that file", async (ui) => {
  await ui.open();
  await ui.drop("split.onnx", SPLIT_MODEL);
  assert.match(await ui.text(".notice"), /another file, "split\.onnx\.data"\. Drop the two files together/);
  await ui.dropAll({ "split.onnx.data": Float32Array.of(-7).buffer, "split.onnx": SPLIT_MODEL });
  assert.equal(await ui.valueOn("y"), "[7]");
});
