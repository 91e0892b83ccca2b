// The scopes in progress. Which graph they apply to is known only when a node is made, so each is pushed in the
// engine then.
import { LazygradError } from "../base/errors.ts";
import { checkStatus, type Suspects } from "../engine/failure.ts";
import type { Handle } from "../engine/handles.ts";
import { engine } from "../engine/instance.ts";

const MAX_DEPTH = 1000;

/** As much of a graph as a scope needs. */
type Graph = Handle & Suspects;

interface Scope {
  push(graph: Graph): number;
  pop: "lg_pop_scope" | "lg_pop_controls";
  /** Each graph that it is pushed on, with that graph's size at the time. */
  entered: Map<Graph, number>;
}

const open: Scope[] = [];

/** Makes the open scopes apply to `graph`. Call it inside staging(). */
export function enterScopes(graph: Graph): void {
  // Scopes are entered from the outside in, so the innermost speaks for all.
  if (open.length === 0 || open[open.length - 1].entered.has(graph)) return;
  for (const scope of open) {
    if (scope.entered.has(graph)) continue;
    const { size } = graph;
    checkStatus(scope.push(graph), graph);
    scope.entered.set(graph, size);
  }
}

export function within<T>(scope: Scope, fn: () => T): T {
  if (open.length === MAX_DEPTH)
    throw new LazygradError("limit", `Scopes may nest at most ${MAX_DEPTH} deep.`);
  open.push(scope);
  try {
    return fn();
  } finally {
    open.pop();
    for (const graph of scope.entered.keys()) if (!graph.isDeleted()) engine()[scope.pop](graph.pointer);
  }
}

/** Calls `fn`, which builds in a graph of its own, as if no scope were open. */
export function outsideScopes<T>(fn: () => T): T {
  const suspended = open.splice(0);
  try {
    return fn();
  } finally {
    open.push(...suspended);
  }
}
