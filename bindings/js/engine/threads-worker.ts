// Starts one worker of the pool, in Node or in a browser.
import type { RelaxedTiles } from "./relaxed.ts";

export interface WorkerStart {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  tiles: RelaxedTiles | null;
  stack: number;
  worker: number;
}

/** Ends a worker, wherever it is. */
export type StopWorker = () => unknown;

// All that a worker runs. It is text, so that no bundler can lose its file or rewrite it. Kernels call none
// of the engine's imports, which therefore only have to exist.
const SERVE = `function serve({ module, memory, tiles, stack, worker }, port) {
  const imports = {};
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = kind === "memory" ? memory : () => { throw new Error(name + " was called by a worker"); };
  }
  const engine = new WebAssembly.Instance(module, imports).exports;
  if (tiles) {
    const relaxed = new WebAssembly.Instance(tiles.module, { env: { memory } }).exports;
    for (const [name, slot] of tiles.slots) engine.__indirect_function_table.set(slot, relaxed[name]);
  }
  engine.__stack_pointer.value = stack;
  port.postMessage(true);
  engine.lg_serve_tasks(worker);
}`;

const NODE_SCRIPT = `${SERVE}
import("node:worker_threads").then(({ workerData, parentPort }) => serve(workerData, parentPort));`;

const BROWSER_SCRIPT = `${SERVE}
onmessage = ({ data }) => serve(data, self);
onmessageerror = () => postMessage(false);`;

async function startInNode(start: WorkerStart): Promise<StopWorker | null> {
  // A bundler for the browser must not look for it. Minifiers would join mere pieces of text back together.
  const name = new URL("node:worker_threads").href;
  const threads: typeof import("node:worker_threads") = await import(
    /* @vite-ignore */ /* webpackIgnore: true */ name
  );
  // The program's own flags, such as --import, are not meant for the pool.
  const worker = new threads.Worker(NODE_SCRIPT, { eval: true, execArgv: [], workerData: start });
  const started = await new Promise<boolean>((resolve) => {
    worker.once("message", resolve);
    worker.once("error", () => resolve(false));
    worker.once("exit", () => resolve(false));
  });
  worker.unref();
  return started ? () => worker.terminate() : null;
}

async function startInBrowser(start: WorkerStart): Promise<StopWorker | null> {
  const url = URL.createObjectURL(new Blob([BROWSER_SCRIPT], { type: "text/javascript" }));
  try {
    const worker = new Worker(url, { name: `lazygrad ${start.worker}` });
    const started = await new Promise<boolean>((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(false);
      };
      worker.postMessage(start);
    });
    if (started) return () => worker.terminate();
    worker.terminate();
    return null;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/**
 * Resolves once the worker is serving tasks, or to null if it cannot. It never keeps a Node process alive.
 * Keep the result: a browser may collect a worker that nothing refers to.
 */
export function startWorker(start: WorkerStart): Promise<StopWorker | null> {
  return (globalThis.process?.versions?.node ? startInNode : startInBrowser)(start).catch(() => null);
}

/** Whether this thread may sleep. A page's main thread may not. */
export function mayBlock(): boolean {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0);
    return true;
  } catch {
    return false;
  }
}
