// Checks that an argument is a node, and that it belongs to a graph.
import { checkList } from "../base/arguments.ts";
import { LazygradError, mustBe, show } from "../base/errors.ts";
import { type Graph, Node } from "./graph.ts";

export function checkNode(value: unknown, what: string): Node {
  if (!(value instanceof Node)) throw mustBe(what, "a node", value);
  return value;
}

/** A list of nodes, or one alone. */
export function checkNodes(value: Node | readonly Node[], what: string): Node[] {
  if (value instanceof Node) return [value];
  return checkList(value, what, "a list of nodes").map((item) => {
    if (!(item instanceof Node)) throw mustBe(what, "only nodes", item);
    return item;
  });
}

/** The id of a node that must belong to `graph`. */
export function idIn(graph: Graph, node: Node): number {
  if (node.graph === graph) return node.id;
  void [graph.pointer, node.graph.pointer]; // a deleted graph is the better explanation
  const advice = "Make both in one graph; resetDefaultGraph() and graph.asDefault() change where nodes go.";
  throw new LazygradError("graph", `${show(node.name)} belongs to a different graph. ${advice}`, { node });
}

export function idsIn(graph: Graph, nodes: readonly Node[]): number[] {
  return nodes.map((node) => idIn(graph, node));
}
