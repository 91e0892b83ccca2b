// The examples with published weights, against their models' own libraries: see record.py.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as lg from "lazygrad";
import { loadGpt2 } from "../../examples/pretrained/gpt2.mjs";
import { loadEncoder } from "../../examples/pretrained/minilm.mjs";
import { loadResnet } from "../../examples/pretrained/resnet.mjs";

const expected = JSON.parse(readFileSync(new URL("expected.json", import.meta.url), "utf8"));
const pathOf = (name) => fileURLToPath(new URL(`../../examples/pretrained/${name}.mjs`, import.meta.url));
const run = (name, ...args) => execFileSync(process.execPath, [pathOf(name), ...args], { encoding: "utf8" });

function agrees(context, values, step, wanted) {
  const worst = Math.max(...wanted.map((value, i) => Math.abs(values[i * step] - value)));
  context.diagnostic(`largest difference ${worst.toExponential(1)}`);
  assert.ok(worst < 1e-3, `off by ${worst}`);
}

test("sentences have sentence-transformers' embeddings, padded, empty or cut short", async (context) => {
  const rows = (await loadEncoder())(expected.sentences).toArray();
  for (const [i, wanted] of expected.embeddings.entries()) agrees(context, rows[i], 4, wanted);
});

test("a sentence is closest to its paraphrase", () => {
  const cosines = run("similarity").trim().split("\n").map(Number.parseFloat);
  assert.equal(cosines[0], 1);
  assert.ok(cosines[1] > 0.5 && cosines[2] < 0.3 && cosines[3] < 0.3, `${cosines}`);
});

test("GPT-2 has transformers' logits, after a prompt and through its cache", async (context) => {
  const graph = lg.resetDefaultGraph();
  context.after(() => graph.delete());
  const { logits } = await loadGpt2();
  const { tokens, promptLength } = expected;
  const session = new lg.Session();
  let result = session.run(logits, { tokens: [tokens.slice(0, promptLength)], position: 0 });
  agrees(context, result.data, 500, expected.firstLogits);
  for (let position = promptLength; position < tokens.length; position++) {
    assert.equal(result.argMax().item(), tokens[position]);
    result = session.run(logits, { tokens: [[tokens[position]]], position });
  }
  agrees(context, result.data, 500, expected.lastLogits);
});

test("GPT-2 writes transformers' text", () => {
  assert.equal(run("write", expected.prompt, "30"), `${expected.text}\n`);
  assert.equal(run("write", expected.prompt, "0"), `${expected.prompt}\n`);
  assert.doesNotMatch(run("write", "", "2"), /endoftext/);
});

test("ResNet-18 has timm's logits", async (context) => {
  lg.resetDefaultGraph();
  const images = lg.placeholder([1, 224, 224, 3]);
  const { logits } = await loadResnet(images);
  const data = Float32Array.from({ length: 224 * 224 * 3 }, (_, i) => Math.sin(i ** 1.3 / 500) / 2 + 0.5);
  const result = new lg.Session().run(logits, [[images, { data, shape: images.shape }]]);
  agrees(context, result.data, 10, expected.imageLogits);
});

test("a hundred images teach ResNet-18 Fashion-MNIST", () => {
  const output = run("fine-tune");
  // Guessing gets a tenth.
  assert.ok(Number(output.match(/[\d.]+(?=\n$)/)) > 0.6, output);
});
