// Which graph new placeholders, variables and constants join.

import { checkCount } from "../base/arguments.ts";
import type { DType, FloatDType } from "../base/dtype.ts";
import { ownDtype, plainDtype } from "../values/flatten.ts";
import { enteredGraphs, Graph, type GraphOptions } from "./graph.ts";

// Made on first use, so that work on plain tensors leaves init() free to choose the engine.
let outermost: Graph | undefined;
let floatOverride: FloatDType | undefined;

function existingDefault(): Graph | undefined {
  return enteredGraphs.at(-1) ?? (outermost?.isDeleted() ? undefined : outermost);
}

/** The graph that new nodes join when no input decides. A new one takes the place of a deleted one. */
export function defaultGraph(): Graph {
  checkCount("defaultGraph", arguments, 0);
  return existingDefault() ?? resetDefaultGraph();
}

/** Makes a new graph the default, and returns it. The old one lives on while something refers to it. */
export function resetDefaultGraph(options?: GraphOptions): Graph {
  checkCount("resetDefaultGraph", arguments, 1);
  const graph = new Graph(options);
  if (enteredGraphs.length > 0) enteredGraphs[enteredGraphs.length - 1] = graph;
  else outermost = graph;
  return graph;
}

/** The dtype of plain numbers that meet no other. */
export function defaultFloat(): FloatDType {
  return floatOverride ?? existingDefault()?.dtype ?? "float32";
}

export function withDefaultFloat<T>(dtype: FloatDType | undefined, fn: () => T): T {
  const before = floatOverride;
  floatOverride = dtype ?? before;
  try {
    return fn();
  } finally {
    floatOverride = before;
  }
}

/** The dtype of a value that meets no other. */
export function inferDtype(value: unknown, what: string, numbers: DType = defaultFloat()): DType {
  return ownDtype(value) ?? plainDtype([value], numbers, what);
}
