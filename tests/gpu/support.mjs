import assert from "node:assert/strict";
import { after } from "node:test";
import * as lg from "lazygrad";
import { createGpuSession } from "lazygrad/webgpu";
import { assertSameTensors } from "../properties/programs.mjs";
import { gpu } from "./dawn/index.mjs";

export { gpu };

/** A device with WebGPU's default limits, on which an error that no scope caught fails the tests. */
export async function openDevice() {
  const adapter = await gpu.requestAdapter();
  assert.ok(adapter, "There is no WebGPU adapter. Run this through npm test.");
  const device = await adapter.requestDevice();
  device.addEventListener("uncapturederror", ({ error }) => {
    console.error(error.message);
    process.exitCode = 1;
  });
  return device;
}

export const device = await openDevice();
after(() => device.destroy());

export const newSession = (options) => createGpuSession({ device, ...options });

/** Uneven numbers from -1 to 1. */
export function noise(shape, seed = 0) {
  const data = Float32Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) =>
    Math.sin(seed * 7.1 + i * i * 1.3),
  );
  return lg.tensor(data, { shape });
}

/** The names of the kernels that a run would have on the CPU. */
export function onCpu(session, fetches, feeds) {
  return session
    .explain(fetches, feeds)
    .kernels.filter(({ device }) => device === "cpu")
    .map(({ name }) => name);
}

/** Runs the list of nodes that `build` makes from a placeholder for each value, wholly on the GPU and on the CPU. */
export async function assertLikeCpu(values, build, tolerance = 1e-5) {
  const graph = lg.resetDefaultGraph();
  const feeds = values.map((value) => [lg.placeholder(value.shape, { dtype: value.dtype }), value]);
  const fetches = [build(...feeds.map(([node]) => node))].flat();
  const [cpu, session] = [new lg.Session(), await newSession()];
  const expected = cpu.run(fetches, feeds);
  graph.reset();
  assert.deepEqual(onCpu(session, fetches, feeds), []);
  const what = `${build} of ${values.map(({ dtype, shape }) => `${dtype} [${shape}]`).join(", ")}`;
  assertSameTensors(await session.run(fetches, feeds), expected, tolerance, what);
  for (const handle of [cpu, session, graph]) handle.delete();
}

export async function assertRejects(promise, code, pattern) {
  await assert.rejects(promise, (error) => {
    assert.ok(error instanceof lg.LazygradError, error.stack);
    assert.match(error.message, pattern);
    assert.equal(error.code, code, error.message);
    return true;
  });
}
