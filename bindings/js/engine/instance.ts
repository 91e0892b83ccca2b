// The one WebAssembly instance. It starts on first use, so that init() can still choose another.
import engineBase64 from "wasm:engine";
import { LazygradError } from "../errors.ts";
import type { CustomCallbacks, EngineExports } from "./abi.ts";
import { decodeBase64 } from "./base64.ts";
import { refreshViews, useMemory } from "./memory.ts";
import { installRelaxedTiles } from "./relaxed.ts";

// A module whose one function has a v128 local: valid exactly where SIMD is.
const SIMD_PROBE = "AGFzbQEAAAABBAFgAAADAgEACgYBBAEBews=";

let current: EngineExports | undefined;
let relaxed = false;

/** Filled in by defineOp, before the engine has any reason to call. */
export const customCallbacks = {} as CustomCallbacks;

/** What every build of the engine imports. */
export function engineImports(): Record<"env" | "lazygrad", WebAssembly.ModuleImports> {
  const forwarded = (["infer", "forward", "gradient"] as const).map((name) => [
    name,
    (...words: [number, number, number, number]) => customCallbacks[name](...words),
  ]);
  return { env: { emscripten_notify_memory_growth: refreshViews }, lazygrad: Object.fromEntries(forwarded) };
}

/** Makes an initialised instance the engine. No graph or session of an earlier one may be alive. */
export function useEngine(exports: WebAssembly.Exports, hasRelaxedTiles: boolean): EngineExports {
  current = exports as unknown as EngineExports;
  relaxed = hasRelaxedTiles;
  useMemory(exports.memory as WebAssembly.Memory);
  return current;
}

export function usesRelaxedSimd(): boolean {
  return relaxed;
}

export function whyNotStarted(cause: unknown): LazygradError {
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(decodeBase64(SIMD_PROBE))) {
    const hosts = "Chrome 91, Firefox 89, Safari 16.4, Node 20 or later";
    return new LazygradError(
      "limit",
      `lazygrad needs WebAssembly SIMD, which this host lacks. Use ${hosts}.`,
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
    const module = new WebAssembly.Module(decodeBase64(engineBase64));
    const { exports } = new WebAssembly.Instance(module, engineImports());
    (exports._initialize as () => void)();
    return useEngine(exports, relaxedSimd && installRelaxedTiles(exports) !== null);
  } catch (cause) {
    throw whyNotStarted(cause);
  }
}

export function engine(): EngineExports {
  return current ?? startEngine(true);
}
