// Turns the engine's last error into a LazygradError.
import { type ErrorCode, type ErrorDetails, LazygradError, show } from "../base/errors.ts";
import { ERROR } from "./abi.ts";
import { engine } from "./instance.ts";
import { readInt, readText } from "./memory.ts";

// In the order of lg_status, from its first error.
export const CODES: ErrorCode[] = ["shape", "dtype", "feed", "graph", "argument", "limit", "memory"];

const ORIGIN_ADVICE =
  "\nTo see which line made the node, start with resetDefaultGraph({ recordStacks: true }).";

/** What an error needs of a graph, to turn the id of the node at fault into that node. */
export interface Suspects {
  readonly size: number;
  readonly origins: { describe(id: number): string } | undefined;
  nodeAt(id: number): ErrorDetails["node"];
}

let thrownInCallback: { cause: unknown } | undefined;

/** Keeps an exception while the engine, which it must not unwind, returns its failure. */
export function holdException(cause: unknown): void {
  thrownInCallback = { cause };
}

/** The error of the call that just failed. `graph` is where the node at fault is looked up. */
export function engineError(graph?: Suspects): LazygradError {
  const thrown = thrownInCallback;
  thrownInCallback = undefined;
  const error = engine().lg_last_error() >>> 0;
  const id = readInt(error + ERROR.node);
  const node = graph && id >= 0 && id < graph.size ? graph.nodeAt(id) : undefined;
  let message = readText(error + ERROR.message);
  let code = CODES[readInt(error + ERROR.status) - 1] ?? "argument";
  if (thrown) {
    const { cause } = thrown;
    message += `: ${cause instanceof Error ? cause.message : show(cause)}`;
    if (cause instanceof LazygradError) code = cause.code;
  }
  const failure = new LazygradError(code, message + (graph?.origins?.describe(id) ?? ""), {
    node,
    ...thrown,
  });
  // In the stack alone, because programs show messages to people who cannot change the code.
  if (node && code === "shape" && !graph?.origins) failure.stack += ORIGIN_ADVICE;
  return failure;
}

export function checkStatus(status: number, graph?: Suspects): void {
  if (status !== 0) throw engineError(graph);
}
