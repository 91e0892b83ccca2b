// Transforms, which add nodes that are made from other nodes. The engine does the work.
import { checkCount, checkFunction, checkList } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readInts } from "../engine/memory.ts";
import { stageInts } from "../engine/staging.ts";
import { addConstant, building, graphAmong } from "../graph/building.ts";
import { defaultGraph, inferDtype } from "../graph/default-graph.ts";
import { type Graph, Node } from "../graph/graph.ts";
import { checkNode, checkNodes, idIn, idsIn } from "../graph/membership.ts";
import type { Operand } from "../ops/op.ts";
import { directionFor } from "./gradients.ts";

/** The derivative of `y` as each of `xs` moves along its tangent. It has the shape of `y`. */
export function jvp(y: Node, xs: Node | readonly Node[], tangents: Operand | readonly Operand[]): Node {
  checkCount("jvp", arguments, 3);
  const { graph } = checkNode(y, "The first argument of jvp");
  const nodes = checkNodes(xs, "The second argument of jvp");
  const [what, needed] = ["The tangents of jvp", `a list of ${nodes.length}, one for each x`];
  // Beside a lone x, a list of numbers is one tangent.
  const isOne =
    xs instanceof Node ? !(Array.isArray(tangents) && graphAmong(tangents)) : tangents instanceof Node;
  const given = isOne ? [tangents] : checkList(tangents as Operand[], what, needed);
  if (given.length !== nodes.length) throw mustBe(what, needed, tangents);
  const ids = idsIn(graph, nodes);
  return building(graph, () => {
    const directions = stageInts(nodes.map((x, index) => directionFor(x, given[index], "A tangent of jvp")));
    return graph.nodeAt(engine().lg_jvp(graph.pointer, y.id, stageInts(ids), directions, ids.length));
  });
}

function addMatrix(owner: "jacobian" | "hessian", args: IArguments): Node {
  checkCount(owner, args, 2);
  const { graph, id } = checkNode(args[0], `The first argument of ${owner}`);
  const x = idIn(graph, checkNode(args[1], `The second argument of ${owner}`));
  return building(graph, () => graph.nodeAt(engine()[`lg_${owner}`](graph.pointer, id, x)));
}

/** The derivative of each element of `y` by each element of `x`, in the shape `[...y, ...x]`. */
export function jacobian(y: Node, x: Node): Node;
export function jacobian(): Node {
  return addMatrix("jacobian", arguments);
}

/** The second derivatives of `y` (of its sum, if it is no scalar), in the shape `[...x, ...x]`. */
export function hessian(y: Node, x: Node): Node;
export function hessian(): Node {
  return addMatrix("hessian", arguments);
}

/** Values become constants. Call it inside building(). */
function asNodes(graph: Graph, operands: readonly Operand[], what: string): Node[] {
  return operands.map((x) =>
    x instanceof Node
      ? graph.nodeAt(idIn(graph, x))
      : addConstant(graph, x, inferDtype(x, what, graph.dtype), what),
  );
}

/** Calls the user's function with `graph` as the default, and gives its result and the ids in that. */
function trace<R extends Node | readonly (Node | null)[]>(
  graph: Graph,
  owner: string,
  call: () => R,
): [R, number[]] {
  const result = graph.asDefault(call);
  // A list from gradients() may have nulls, which stay null.
  const nodes = Array.isArray(result) ? result.filter((y) => y !== null) : (result as Node);
  return [result, idsIn(graph, checkNodes(nodes, `The result of ${owner}'s function`))];
}

/**
 * Turns a function of one example into one of a batch, which is axis 0 of each argument and of each result.
 * @example const perExample = vmap((x, y) => gradients(loss(x, y), [w])[0] as Node)(xs, ys);
 */
export function vmap<R extends Node | readonly (Node | null)[]>(
  fn: (...examples: Node[]) => R,
): (...batches: Operand[]) => R {
  checkCount("vmap", arguments, 1);
  checkFunction(fn, "The argument of vmap");
  return (...batches) => {
    const graph = graphAmong(batches) ?? defaultGraph();
    return building(graph, () => {
      const xs = idsIn(graph, asNodes(graph, batches, "Each argument of vmap's function"));
      const examples = xs.map((x) => graph.nodeAt(engine().lg_example_of(graph.pointer, x)));
      const given = stageInts(idsIn(graph, examples));
      const [result, ids] = trace(graph, "vmap", () => fn(...examples));
      const ys = stageInts(ids);
      const status = engine().lg_vmap(graph.pointer, stageInts(xs), given, xs.length, ys, ids.length);
      checkStatus(status, graph);
      const nodes = readInts(ys, ids.length).map((id) => graph.nodeAt(id));
      return (result instanceof Node ? nodes[0] : result.map((y) => y && nodes.shift())) as R;
    });
  };
}

/** `fn(...inputs)`, whose inner values are not kept for gradients but computed again on the way back. */
export function recompute<R extends Node | readonly Node[]>(
  fn: (...inputs: Node[]) => R,
  inputs: Node | readonly Operand[],
): R {
  checkCount("recompute", arguments, 2);
  checkFunction(fn, "The first argument of recompute");
  const given = inputs instanceof Node ? [inputs] : checkList(inputs, "The inputs of recompute");
  const graph = graphAmong(given) ?? defaultGraph();
  return building(graph, () => {
    const nodes = asNodes(graph, given, "Each input of recompute");
    const first = graph.size;
    const [result, ids] = trace(graph, "recompute", () => fn(...nodes));
    checkStatus(engine().lg_recompute(graph.pointer, first, stageInts(ids), ids.length), graph);
    return result;
  });
}
