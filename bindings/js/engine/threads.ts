// The engine on shared memory, with a pool of workers. Loaded only by `init({ threads })`.
import embedded from "wasm:engine-shared+tiles-shared";
import { unpack } from "./embedded.ts";
import { installRelaxedTiles } from "./relaxed.ts";
import { mayBlock, startWorker } from "./threads-worker.ts";

/** In pages of 64 KiB. The first is the build's INITIAL_MEMORY. */
const INITIAL_PAGES = 32;
const MAXIMUM_PAGES = 65536;
const SMALLEST_MAXIMUM_PAGES = 4096;

interface PoolExports {
  _initialize(): void;
  lg_new_stack(): number;
  lg_use_threads(count: number, callerMaySleep: number): void;
}

export interface ThreadedEngine {
  /** Initialised, and with `memory`. */
  exports: WebAssembly.Exports;
  relaxed: boolean;
  /** Ends the workers, which would otherwise hold the memory for good. */
  stop(): Promise<unknown>;
}

/** Shared memory reserves its maximum at once, and phones may refuse the full 4 GB. */
function createSharedMemory(): WebAssembly.Memory | null {
  if (typeof SharedArrayBuffer === "undefined") return null;
  for (let maximum = MAXIMUM_PAGES; maximum >= SMALLEST_MAXIMUM_PAGES; maximum /= 2) {
    try {
      return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    } catch {}
  }
  return null;
}

/** Starts an engine on up to `count` threads. Returns null where the host allows no shared memory or no worker. */
export async function startThreads(
  count: number,
  imports: WebAssembly.Imports,
  relaxedSimd: boolean,
): Promise<ThreadedEngine | null> {
  const memory = createSharedMemory();
  if (!memory) return null;
  const [engineBytes, tileBytes] = unpack(embedded);
  const module = await WebAssembly.compile(engineBytes);
  const instance = await WebAssembly.instantiate(module, { ...imports, env: { ...imports.env, memory } });
  const exports = { ...instance.exports, memory };
  const pool = instance.exports as unknown as PoolExports;
  pool._initialize();
  const tiles = relaxedSimd ? installRelaxedTiles(exports, tileBytes) : null;

  const started = await Promise.all(
    Array.from({ length: count - 1 }, (_, index) => {
      const stack = pool.lg_new_stack();
      return stack === 0 ? null : startWorker({ module, memory, tiles, stack, worker: index + 1 });
    }),
  );
  // Workers are numbered without gaps, so the pool ends at the first that failed.
  const workers = started.includes(null) ? started.indexOf(null) : started.length;
  const stopFrom = (first: number) => Promise.all(started.slice(first).map((stop) => stop?.()));
  await stopFrom(workers);
  if (workers === 0) return null;
  pool.lg_use_threads(workers + 1, Number(mayBlock()));
  return { exports, relaxed: tiles !== null, stop: () => stopFrom(0) };
}
