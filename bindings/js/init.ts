// Choosing the engine, and asking about it.
import { checkBoolean, checkInteger, checkOptions } from "./arguments.ts";
import { engineInUse } from "./engine/handles.ts";
import { engine } from "./engine/instance.ts";
import { heap, readText } from "./engine/memory.ts";
import { LazygradError } from "./errors.ts";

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

let chosen: Required<InitOptions> = { threads: 1, relaxedSimd: true };

/** Chooses the engine. It is optional, and must come before the first graph. */
export async function init(options?: InitOptions): Promise<void> {
  const { threads = 1, relaxedSimd = true } = checkOptions(options, ["threads", "relaxedSimd"], "init");
  const wanted = {
    threads: checkInteger(threads, "The option threads", 1),
    relaxedSimd: checkBoolean(relaxedSimd, "The option relaxedSimd"),
  };
  if (wanted.threads !== chosen.threads || wanted.relaxedSimd !== chosen.relaxedSimd) {
    if (engineInUse()) {
      throw new LazygradError(
        "graph",
        "init() cannot change the engine once a graph exists. Await it first.",
      );
    }
    chosen = wanted;
  }
  engine();
}

/** Facts about the running engine. */
export function engineInfo(): EngineInfo {
  const exports = engine();
  return {
    version: readText(exports.lg_version()),
    simd: "simd128",
    threads: exports.lg_js_thread_count(),
    heapBytes: heap("bool").byteLength,
    liveBytes: exports.lg_live_bytes() >>> 0,
  };
}
