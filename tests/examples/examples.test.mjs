import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const pathOf = (name) => fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
const run = (name, ...args) => execFileSync(process.execPath, [pathOf(name), ...args], { encoding: "utf8" });
const numbersAfter = (label, text) =>
  [...text.matchAll(new RegExp(`${label} ([\\d.]+)`, "g"))].map(([, n]) => Number(n));

function idx(shape, values) {
  const header = Buffer.from([
    0,
    0,
    8,
    shape.length,
    ...shape.flatMap((size) => [0, 0, size >> 8, size & 255]),
  ]);
  return Buffer.concat([header, Buffer.from(values)]);
}

/** Stands in for the real set, which is a large download: an image of class k has a bright band at row 2k. */
function writeBands(context) {
  const folder = mkdtempSync(join(tmpdir(), "lazygrad-bands-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [part, count] of [
    ["train", 1280],
    ["t10k", 50],
  ]) {
    const labels = Array.from({ length: count }, (_, i) => i % 10);
    const pixels = labels.flatMap((k) =>
      Array.from({ length: 784 }, (_, i) => (Math.floor(i / 56) === k ? 255 : 0)),
    );
    writeFileSync(join(folder, `${part}-images-idx3-ubyte.gz`), gzipSync(idx([count, 28, 28], pixels)));
    writeFileSync(join(folder, `${part}-labels-idx1-ubyte`), idx([count], labels));
  }
  return folder;
}

test("Newton's method reaches the bottom of the valley", () => {
  assert.match(run("newton"), /step 7: x 1\.000000000, y 1\.000000000/);
});

test("the gradient check tells the right rule from the wrong one", () => {
  assert.match(run("custom-op"), /^asinh: the rule is right.*\nfaulty_asinh: the rule is wrong/);
});

test("the transformer's loss falls, and it prints samples", () => {
  const output = run("transformer", "60");
  const [first, last] = numbersAfter("loss", output);
  assert.ok(last < 0.7 * first, output);
  assert.match(output, /step 60: .*"[^"]{80,}"/);
});

test("the LSTM learns from short sequences what it needs for long ones", () => {
  const accuracies = numbersAfter("accuracy", run("lstm"));
  assert.ok(accuracies.length === 3 && accuracies.every((accuracy) => accuracy > 95), `${accuracies}`);
});

test("the MLP learns from a folder of IDX files, and predicts with fewer nodes than it trains with", (context) => {
  const output = run("fashion-mlp", writeBands(context));
  const [inference, training] = numbersAfter("evaluated", output);
  assert.ok(inference < training, output);
  assert.equal(numbersAfter("accuracy", output).at(-1), 100);
});

test("the CNN learns from a folder of IDX files", (context) => {
  assert.equal(numbersAfter("accuracy", run("fashion-cnn", writeBands(context))).at(-1), 100);
});

test("without the data, an example says where to get it", () => {
  const { status, stderr } = spawnSync(process.execPath, [pathOf("fashion-mlp"), "no-such-folder"], {
    encoding: "utf8",
  });
  assert.equal(status, 1);
  assert.match(stderr, /dataset-fashion-mnist/);
});
