// Choosing the engine, and asking about it.
import { checkBoolean, checkCount, checkInteger, checkOptions } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import { engineInUse } from "./handles.ts";
import { engine, engineImports, startEngine, useEngine, usesRelaxedSimd, whyNotStarted } from "./instance.ts";
import { heap, readText } from "./memory.ts";
import type { ThreadedEngine } from "./threads.ts";

export interface InitOptions {
  /** How many threads share large kernels. 1 by default, and also where the host has no shared memory. */
  threads?: number;
  /** Whether to use relaxed SIMD where the host has it (default). False gives the same bits on every host. */
  relaxedSimd?: boolean;
}

export interface EngineInfo {
  version: string;
  /** The instructions that the kernels use. */
  simd: "simd128" | "relaxed";
  threads: number;
  /** The size of the engine's memory, which never shrinks. */
  heapBytes: number;
  /** The part of it that graphs and sessions hold now. */
  liveBytes: number;
}

const MAX_THREADS = 64;

let chosen: Required<InitOptions> = { threads: 1, relaxedSimd: true };
let runningPool: ThreadedEngine | null = null;
let lastInit: Promise<unknown> = Promise.resolve();

function refuseOnceInUse(): void {
  if (!engineInUse()) return;
  throw new LazygradError("graph", "init() cannot change the engine once a graph exists. Await it first.");
}

async function startPool(threads: number, relaxedSimd: boolean) {
  try {
    const { startThreads } = await import("./threads.ts");
    return await startThreads(Math.min(threads, MAX_THREADS), engineImports(), relaxedSimd);
  } catch (cause) {
    throw whyNotStarted(cause);
  }
}

async function choose({
  threads = chosen.threads,
  relaxedSimd = chosen.relaxedSimd,
}: InitOptions): Promise<void> {
  if (threads !== chosen.threads || relaxedSimd !== chosen.relaxedSimd) {
    refuseOnceInUse();
    const pool = threads > 1 ? await startPool(threads, relaxedSimd) : null;
    let unused = pool;
    try {
      refuseOnceInUse(); // a caller that did not await may have made a graph meanwhile
      if (pool) useEngine(pool.exports, pool.relaxed);
      else startEngine(relaxedSimd);
      chosen = { threads, relaxedSimd };
      unused = runningPool;
      runningPool = pool;
    } finally {
      await unused?.stop();
    }
  }
  engine();
}

/** Chooses the engine. It is optional, and must come before the first graph. An option left out stays as it is. */
export async function init(options?: InitOptions): Promise<void> {
  checkCount("init", arguments, 1);
  const { threads, relaxedSimd } = checkOptions(options, ["threads", "relaxedSimd"], "init");
  if (threads !== undefined) checkInteger(threads, "The option threads", 1);
  if (relaxedSimd !== undefined) checkBoolean(relaxedSimd, "The option relaxedSimd");
  // Calls take turns, so that two at once do not start two pools.
  const turn = lastInit.then(() => choose({ threads: threads && Number(threads), relaxedSimd }));
  lastInit = turn.catch(() => {});
  await turn;
}

/** Facts about the running engine. */
export function engineInfo(): EngineInfo {
  checkCount("engineInfo", arguments, 0);
  const exports = engine();
  return {
    version: readText(exports.lg_version()),
    simd: usesRelaxedSimd() ? "relaxed" : "simd128",
    threads: exports.lg_thread_count(),
    heapBytes: heap("bool").byteLength,
    liveBytes: exports.lg_live_bytes() >>> 0,
  };
}
