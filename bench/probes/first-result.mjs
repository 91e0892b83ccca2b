// In a fresh process: milliseconds from before a library's import to its first result.
import { makeJob, WORKLOADS } from "../workloads.mjs";

const name = process.argv[2];
const job = makeJob(WORKLOADS[0]);
const model = name === "onnxruntime" ? (await import("../onnx-models.mjs")).onnxModel(job) : undefined;

const start = performance.now();
const library = await import(`../libraries/${name}.mjs`);
await library.start({});
await (await library.prepare(job, model)).call();
console.log(JSON.stringify({ ms: performance.now() - start }));
