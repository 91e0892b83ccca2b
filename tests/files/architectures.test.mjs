// Tiny copies of real architectures, from both of PyTorch's exporters. make-architectures.py recorded them.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertAllClose, assertClose, runImported, sample } from "./compare.mjs";

const RATE = 0.05;
/** A float16 weight has 11 bits, and each output sums many of them. */
const FLOAT16_TOLERANCE = 5e-3;

const unpacked = (name) => gunzipSync(sample(`architectures/${name}.gz`));

function caseOf(recorded, index) {
  const named = (letter) =>
    Object.keys(recorded)
      .filter((key) => key.startsWith(`${index}/${letter}`))
      .sort();
  return {
    feeds: Object.fromEntries(named("x").map((key) => [key.slice(2), recorded[key]])),
    expected: named("y").map((key) => recorded[key]),
  };
}

for (const file of readdirSync(new URL("samples/architectures", import.meta.url))) {
  const [, copy, name] = /^((.+)-(?:dynamo|torchscript).*)\.onnx\.gz$/.exec(file) ?? [];
  if (!copy) continue;
  const [bytes, recorded] = [unpacked(`${copy}.onnx`), lg.readWeights(unpacked(`${name}.safetensors`))];
  const tolerance = copy.endsWith("float16") ? FLOAT16_TOLERANCE : undefined;

  test(`${copy} matches PyTorch at other sizes`, () => {
    for (const { feeds, expected } of [0, 1].map((index) => caseOf(recorded, index)))
      assertAllClose(runImported(bytes, feeds), expected, "output", tolerance);
  });

  // A small step is lost in the rounding of float16.
  if (tolerance) continue;
  test(`${copy} takes PyTorch's step of gradient descent`, () => {
    const { graph, outputs } = importOnnx(bytes, { trainable: true });
    const { feeds, expected } = caseOf(recorded, 1);
    const session = new lg.Session();
    session.run(new lg.GradientDescentOptimizer(RATE).minimize(outputs[0].square().mean()), feeds);
    assert.throws(() => assertClose(recorded.trained, expected[0]), "the step must show");
    assertClose(session.run(outputs[0], feeds), recorded.trained);
    graph.delete();
  });
}
