// Transforms, which add nodes that are made from other nodes. The engine does the work.
import { checkCount, checkFunction, checkList } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { stageInts } from "../engine/staging.ts";
import { building } from "../graph/building.ts";
import { defaultGraph } from "../graph/default-graph.ts";
import { type Graph, Node } from "../graph/graph.ts";
import { checkNode, checkNodes, idsIn } from "../graph/membership.ts";
import type { Operand } from "../ops/op.ts";
import { directionFor } from "./gradients.ts";

/** The derivative of `y` as each of `xs` moves along its tangent. It has the shape of `y`. */
export function jvp(y: Node, xs: Node | readonly Node[], tangents: Operand | readonly Operand[]): Node {
  checkCount("jvp", arguments, 3);
  const { graph } = checkNode(y, "The first argument of jvp");
  const nodes = checkNodes(xs, "The second argument of jvp");
  const [what, needed] = ["The tangents of jvp", `a list of ${nodes.length}, one for each x`];
  const given = xs instanceof Node ? [tangents] : checkList(tangents as Operand[], what, needed);
  if (given.length !== nodes.length) throw mustBe(what, needed, tangents);
  const ids = idsIn(graph, nodes);
  return building(graph, () => {
    const directions = stageInts(nodes.map((x, index) => directionFor(x, given[index], "A tangent of jvp")));
    return graph.nodeAt(engine().lg_jvp(graph.pointer, y.id, stageInts(ids), directions, ids.length));
  });
}

/** Calls the user's function with `graph` as the default, and gives its result and the ids in that. */
function trace<R extends Node | readonly Node[]>(graph: Graph, owner: string, call: () => R): [R, number[]] {
  const result = graph.asDefault(call);
  return [result, idsIn(graph, checkNodes(result, `The result of ${owner}'s function`))];
}

/** `fn(...inputs)`, whose inner values are not kept for gradients but computed again on the way back. */
export function recompute<R extends Node | readonly Node[]>(
  fn: (...inputs: Node[]) => R,
  inputs: Node | readonly Node[],
): R {
  checkCount("recompute", arguments, 2);
  checkFunction(fn, "The first argument of recompute");
  const nodes = checkNodes(inputs, "The inputs of recompute");
  const graph = nodes[0]?.graph ?? defaultGraph();
  idsIn(graph, nodes);
  const first = graph.size;
  return building(graph, () => {
    const [result, ids] = trace(graph, "recompute", () => fn(...nodes));
    checkStatus(engine().lg_recompute(graph.pointer, first, stageInts(ids), ids.length), graph);
    return result;
  });
}
