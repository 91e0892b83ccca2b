// Name scopes and control dependencies.
import { checkCount, checkFunction, checkName } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import { engine } from "../engine/instance.ts";
import { stageInts, stageText } from "../engine/staging.ts";
import type { Graph, Node } from "./graph.ts";
import { checkNodes, idsIn } from "./membership.ts";
import { within } from "./open-scopes.ts";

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
