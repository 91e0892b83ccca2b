// Turns the engine's last error into a LazygradError.
import { type ErrorCode, LazygradError, show } from "../errors.ts";
import type { Graph } from "../graph/graph.ts";
import { ERROR } from "./abi.ts";
import { engine } from "./instance.ts";
import { readInt, readText } from "./memory.ts";

// In the order of lg_status, from its first error.
const CODES: ErrorCode[] = ["shape", "dtype", "feed", "graph", "argument", "limit", "memory"];

let thrownInCallback: { cause: unknown } | undefined;

/** Keeps an exception while the engine, which it must not unwind, returns its failure. */
export function holdException(cause: unknown): void {
  thrownInCallback = { cause };
}

/** The error of the call that just failed. `graph` is where the node at fault is looked up. */
export function engineError(graph?: Graph): LazygradError {
  const error = engine().lg_last_error() >>> 0;
  const message = readText(error + ERROR.message);
  const code = CODES[readInt(error + ERROR.status) - 1] ?? "argument";
  const id = readInt(error + ERROR.node);
  const node = graph && id >= 0 && id < graph.size ? graph.nodeAt(id) : undefined;
  if (!thrownInCallback) return new LazygradError(code, message, { node });

  const { cause } = thrownInCallback;
  thrownInCallback = undefined;
  const reason = cause instanceof Error ? cause.message : show(cause);
  return new LazygradError(cause instanceof LazygradError ? cause.code : code, `${message}: ${reason}`, {
    node,
    cause,
  });
}

export function checkStatus(status: number, graph?: Graph): void {
  if (status !== 0) throw engineError(graph);
}
