// Runs a model here or in onnxruntime-web, and compares results.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import * as ort from "onnxruntime-web";

ort.env.wasm.numThreads = 1;

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));

/** `feeds` maps input names to tensors. Gives the outputs in order. */
export async function runInOnnxRuntime(bytes, feeds = {}, options = {}) {
  const session = await ort.InferenceSession.create(bytes, { logSeverityLevel: 4, ...options });
  try {
    const inputs = session.inputNames.map((name) => {
      const { dtype, data, shape } = feeds[name];
      return [name, new ort.Tensor(dtype, data, [...shape])];
    });
    const results = await session.run(Object.fromEntries(inputs));
    return session.outputNames.map((name) => {
      const { type, data, dims } = results[name];
      return lg.tensor(data, { dtype: type, shape: dims });
    });
  } finally {
    await session.release();
  }
}

export function runImported(bytes, feeds = {}, options = {}) {
  const { graph, outputs } = importOnnx(bytes, options);
  const session = new lg.Session();
  try {
    return session.run(outputs, feeds);
  } finally {
    session.delete();
    graph.delete();
  }
}

const TOLERANCE = { float32: 1e-4, float64: 1e-10 };

/** The tolerance is relative to the largest finite expected value, or to 1 if that is larger. */
export function assertClose(actual, expected, what = "result", tolerance = TOLERANCE[expected.dtype]) {
  assert.deepEqual([what, actual.dtype, actual.shape], [what, expected.dtype, expected.shape]);
  const scale = tolerance
    ? expected.data.reduce((most, x) => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most), 1)
    : 0;
  expected.data.forEach((want, i) => {
    const got = actual.data[i];
    const close = Object.is(got, want) || (tolerance && Math.abs(got - want) <= tolerance * scale);
    if (!close) assert.fail(`${what}[${i}] is ${got}, expected ${want}`);
  });
}

export function assertAllClose(actual, expected, what = "result", tolerance = undefined) {
  assert.equal(actual.length, expected.length);
  for (const [i, want] of expected.entries()) assertClose(actual[i], want, `${what} ${i}`, tolerance);
}

export function assertFails(action, code, pattern) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof lg.LazygradError, error.stack);
    assert.match(error.message, pattern);
    assert.equal(error.code, code, error.message);
    return true;
  });
}
