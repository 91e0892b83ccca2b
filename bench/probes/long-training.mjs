// In a fresh process: the memory in use after 1,000 training steps and after 100,000.
import { engineInfo } from "../../dist/index.js";
import { prepare } from "../libraries/lazygrad.mjs";
import { makeJob, WORKLOADS } from "../workloads.mjs";

const { call } = prepare(makeJob(WORKLOADS.find(({ model }) => model === "trainMlp")));
const readings = [1000, 99_000].map((steps) => {
  for (let step = 0; step < steps; step++) call();
  globalThis.gc();
  return { engine: engineInfo().liveBytes, script: process.memoryUsage().heapUsed };
});
console.log(JSON.stringify(readings));
