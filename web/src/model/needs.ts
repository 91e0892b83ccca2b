import type { NodeView } from "./views";

/** The roots and all that a run of them evaluates outside bodies, in the graph as written. */
function neededBy(nodes: NodeView[], roots: readonly number[]): Set<number> {
  const found = new Set(roots);
  for (const id of found) {
    for (const input of [...nodes[id].inputs, ...nodes[id].controls]) found.add(input);
  }
  return found;
}

/** How many nodes a run evaluates, or null if that depends on which bodies run. */
export function countOf(nodes: NodeView[], roots: readonly number[]): number | null {
  const needed = [...neededBy(nodes, roots)];
  return needed.some((id) => nodes[id].bodies.length > 0) ? null : needed.length;
}

/** The assignment whose result a node reads in place of one of its inputs, because it runs after it. */
export function assignmentSeen(nodes: NodeView[], reader: NodeView, place: number): NodeView | undefined {
  const assigns = ({ kind }: NodeView) => kind.startsWith("assign");
  if (place === 0 && assigns(reader)) return undefined;
  const earlier = neededBy(nodes, reader.controls);
  return nodes.findLast(
    (node) => earlier.has(node.id) && assigns(node) && node.inputs[0] === reader.inputs[place],
  );
}
