import * as ort from "onnxruntime-web";

/** @param {{ assets?: string }} settings */
export async function start({ assets }) {
  if (assets) ort.env.wasm.wasmPaths = `${assets}onnxruntime-web/dist/`;
  ort.env.wasm.numThreads = 1;
  return ort.env.versions.web;
}

/** @type {(job: import("../workloads.mjs").Job, model: Uint8Array) => Promise<import("../workloads.mjs").Prepared>} */
export async function prepare(job, model) {
  const session = await ort.InferenceSession.create(model, {
    executionProviders: ["wasm"],
    graphOptimizationLevel: "all",
  });
  return {
    async call() {
      const feeds = {};
      for (const [i, { shape, data }] of job.inputs.entries())
        feeds[`x${i}`] = new ort.Tensor("float32", data, shape);
      return (await session.run(feeds)).y.data;
    },
    dispose: () => session.release(),
  };
}
