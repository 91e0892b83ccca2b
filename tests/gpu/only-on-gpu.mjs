// Loaded with --import before a program, which then fails if it places a kernel on the CPU, or never uses the GPU.
import assert from "node:assert/strict";
import { createGpuSession } from "lazygrad/webgpu";
import "./dawn/index.mjs";

const session = await createGpuSession();
const methods = Object.getPrototypeOf(session);
session.delete();

const { run } = methods;
let runs = 0;
methods.run = function (fetches, feeds) {
  runs++;
  assert.deepEqual(
    this.explain(fetches, feeds)
      .kernels.filter(({ device }) => device === "cpu")
      .map(({ name }) => name),
    [],
  );
  return run.call(this, fetches, feeds);
};
process.on("exit", () => assert.ok(runs > 0, "nothing ran on the GPU"));
