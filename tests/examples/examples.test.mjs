import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import { numbersAfter, pathOf, writeBands } from "./support.mjs";

const run = (name, ...args) => execFileSync(process.execPath, [pathOf(name), ...args], { encoding: "utf8" });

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
