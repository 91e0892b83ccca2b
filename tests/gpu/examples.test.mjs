import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { numbersAfter, pathOf, writeBands } from "../examples/support.mjs";

const ONLY_ON_GPU = `--import=${new URL("only-on-gpu.mjs", import.meta.url)}`;

function assertFollowsCpu(name, argument) {
  const run = (...args) => execFileSync(process.execPath, args, { encoding: "utf8" });
  const outputs = [
    run(pathOf(name), argument),
    run(ONLY_ON_GPU, pathOf(name), "--device", "webgpu", argument),
  ];
  const [cpu, gpu] = outputs.map((output) => numbersAfter("loss", output));
  assert.ok(cpu.length > 1 && cpu.length === gpu.length && gpu.at(-1) < gpu[0], outputs.join("\n"));
  // They are printed to three decimals.
  assert.ok(
    cpu.every((loss, i) => Math.abs(loss - gpu[i]) < 0.0025),
    outputs.join("\n"),
  );
}

test("the CNN follows the CPU's losses, with no kernel on the CPU", (context) =>
  assertFollowsCpu("fashion-cnn", writeBands(context, 20)));

test("the transformer follows the CPU's losses, with no kernel on the CPU", () =>
  assertFollowsCpu("transformer", "4"));
