import { train } from "./train.js";

/** Trains, and writes the outcome where the test looks for it: the page, or the worker's owner. */
export async function trainAndShow(modules) {
  const options = globalThis.crossOriginIsolated ? { threads: 2 } : undefined;
  const outcome = await train(modules, options).catch((error) => ({ error: String(error) }));
  if (globalThis.document) document.querySelector("output").textContent = JSON.stringify(outcome);
  else postMessage(outcome);
}
