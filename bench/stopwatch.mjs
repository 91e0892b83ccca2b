// Runs beside one library, in its process or page, and answers the driver's commands.
import { makeJob } from "./workloads.mjs";

const SAMPLED_VALUES = 2000;
const CHECKED_STEPS = 4;

/** @param {{ start: Function, prepare: Function }} library */
export function stopwatchFor(library) {
  /** @type {import("./workloads.mjs").Prepared} */
  let prepared;
  let isAsync = false;
  return {
    /** @param {object} settings */
    start: (settings) => library.start(settings),

    /**
     * Gives numbers to compare: values spread over the result, or the losses of the first steps.
     * @param {{ workload: import("./workloads.mjs").Workload, model?: ArrayLike<number> }} request
     */
    async prepare({ workload, model }) {
      prepared = await library.prepare(makeJob(workload), model && Uint8Array.from(model));
      const first = prepared.call();
      isAsync = first instanceof Promise;
      const result = await first;
      const count = Math.min(SAMPLED_VALUES, result.length);
      const spacing = (result.length - 1) / Math.max(1, count - 1);
      const values = Array.from({ length: count }, (_, i) => result[Math.round(i * spacing)]);
      if (workload.model.startsWith("train")) {
        while (values.length < CHECKED_STEPS) values.push((await prepared.call())[0]);
      }
      return values;
    },

    /**
     * Milliseconds a call, over at least `duration` milliseconds. The clock is read only between bursts.
     * @param {number} duration
     */
    async time(duration) {
      const start = performance.now();
      let [calls, elapsed] = [0, 0];
      while (elapsed < duration) {
        const burst = 1 + (calls >> 2);
        if (isAsync) for (let i = 0; i < burst; i++) await prepared.call();
        else for (let i = 0; i < burst; i++) prepared.call();
        calls += burst;
        elapsed = performance.now() - start;
      }
      return elapsed / calls;
    },

    memory: () => prepared.memory?.() ?? "",

    async dispose() {
      await prepared.dispose();
    },
  };
}
