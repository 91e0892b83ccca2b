// The one WebAssembly instance. It starts on first use, so that init() can still choose another.
import embedded from "wasm:engine+tiles";
import { LazygradError } from "../base/errors.ts";
import type { CustomCallbacks, EngineExports } from "./abi.ts";
import { unpack } from "./embedded.ts";
import { createHeadroomCheck } from "./headroom.ts";
import { growAhead, useMemory } from "./memory.ts";
import { installRelaxedTiles } from "./relaxed.ts";

// A module whose one function has a v128 local: valid exactly where SIMD is.
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

// The first with SIMD and all of ES2023, which is as far as tsconfig.json lets the package go.
const OLDEST_HOSTS = "Chrome 110, Firefox 115, Safari 16.4, Node 20";

let current: EngineExports | undefined;
let relaxed = false;
let checkHeadroom: (() => void) | undefined;

/** Filled in by defineOp, before the engine has any reason to call. */
export const customCallbacks = {} as CustomCallbacks;

/** What every build of the engine imports. */
export function engineImports(): Record<"env" | "lazygrad", WebAssembly.ModuleImports> {
  const forwarded = (["infer", "forward", "gradient"] as const).map((name) => [
    name,
    (...words: [number, number, number, number]) => customCallbacks[name](...words),
  ]);
  return { env: { emscripten_notify_memory_growth: growAhead }, lazygrad: Object.fromEntries(forwarded) };
}

/** Makes an initialised instance the engine. No graph or session of an earlier one may be alive. */
export function useEngine(exports: WebAssembly.Exports, hasRelaxedTiles: boolean): EngineExports {
  checkHeadroom ??= createHeadroomCheck();
  useMemory(exports.memory as WebAssembly.Memory);
  current = exports as unknown as EngineExports;
  relaxed = hasRelaxedTiles;
  return current;
}

export function usesRelaxedSimd(): boolean {
  return relaxed;
}

export function whyNotStarted(cause: unknown): LazygradError {
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
    return new LazygradError(
      "limit",
      `lazygrad needs WebAssembly SIMD, which this host lacks. Use ${OLDEST_HOSTS} or later.`,
      { cause },
    );
  }
  if (cause instanceof RangeError)
    return new LazygradError("memory", `lazygrad could not start: ${cause}`, { cause });
  const advice = "A Content Security Policy must allow 'wasm-unsafe-eval'.";
  return new LazygradError("limit", `lazygrad could not start its WebAssembly. ${advice} ${cause}`, {
    cause,
  });
}

/** Starts a new engine on one thread. */
export function startEngine(relaxedSimd: boolean): EngineExports {
  try {
    const [engineBytes, tileBytes] = unpack(embedded);
    const module = new WebAssembly.Module(engineBytes);
    const { exports } = new WebAssembly.Instance(module, engineImports());
    (exports._initialize as () => void)();
    return useEngine(exports, relaxedSimd && installRelaxedTiles(exports, tileBytes) !== null);
  } catch (cause) {
    throw whyNotStarted(cause);
  }
}

/** The engine, for a call that is made at once. It throws if that call could overflow the host's stack. */
export function engine(): EngineExports {
  const exports = current ?? startEngine(true);
  checkHeadroom?.();
  return exports;
}
