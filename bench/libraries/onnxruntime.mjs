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
  const { outputNames } = session;
  return {
    async call() {
      const feeds = {};
      for (const [i, { shape, data }] of job.inputs.entries())
        feeds[`x${i}`] = new ort.Tensor("float32", data, shape);
      let results = await session.run(feeds);
      for (let token = 1; token < (job.tokens ?? 1); token++) {
        for (let i = 1; i < job.inputs.length; i++) feeds[`x${i}`] = results[outputNames[i]];
        results = await session.run(feeds);
      }
      return results[outputNames[0]].data;
    },
    dispose: () => session.release(),
  };
}
