// Name scopes and control dependencies. Which graph they apply to is known only when a node is made, so each
// is pushed in the engine then.
import { checkCount, checkFunction, checkName } from "../arguments.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { stageInts, stageText } from "../engine/staging.ts";
import { LazygradError } from "../errors.ts";
import type { Graph } from "./graph.ts";
import { checkNodes, idsIn, type Node } from "./node.ts";

const MAX_DEPTH = 1000;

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

function within<T>(scope: Scope, fn: () => T): T {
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

/** Calls `fn` and returns its result. Nodes made inside are named `name/...`. */
export function nameScope<T>(name: string, fn: () => T): T {
  checkCount("nameScope", arguments, 2);
  checkName(name, "The name of nameScope");
  checkFunction(fn, "The second argument of nameScope");
  const push = (graph: Graph): number => engine().lg_push_scope(graph.pointer, stageText(name));
  return within({ push, pop: "lg_pop_scope", entered: new Map() }, fn);
}

/** Calls `fn` and returns its result. Nodes made inside run after `nodes`, and see their assignments. */
export function controlDependencies<T>(nodes: Node | readonly Node[], fn: () => T): T {
  checkCount("controlDependencies", arguments, 2);
  const controls = checkNodes(nodes, "The first argument of controlDependencies");
  checkFunction(fn, "The second argument of controlDependencies");
  const push = (graph: Graph): number =>
    engine().lg_push_controls(graph.pointer, stageInts(idsIn(graph, controls)), controls.length);
  const entered = new Map<Graph, number>();
  const result = within({ push, pop: "lg_pop_controls", entered }, fn);
  if (![...entered].some(([graph, size]) => graph.isDeleted() || graph.size > size)) {
    const advice = "It applies only to new nodes, so wrap one that exists: () => identity(x).";
    throw new LazygradError("graph", `The function of controlDependencies made no node. ${advice}`);
  }
  return result;
}
