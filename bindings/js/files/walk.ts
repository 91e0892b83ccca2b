import { LazygradError } from "../base/errors.ts";
import { needsFirst } from "../base/needs-first.ts";
import { type Fetches, flattenFetches } from "../graph/fetches.ts";
import type { Node } from "../graph/graph.ts";
import { idsIn } from "../graph/membership.ts";

/** The nodes among the fetches: at least one, and all of one graph. */
export function checkFetches(fetches: Fetches, owner: string): Node[] {
  const { nodes } = flattenFetches(fetches);
  if (!nodes.length) throw new LazygradError("argument", `${owner} needs at least one node to fetch.`);
  idsIn(nodes[0].graph, nodes);
  return nodes;
}

/** The roots and all that they need, each after its inputs and controls. */
export function neededBy(roots: readonly Node[]): Node[] {
  return needsFirst(roots, (node) => [...node.inputs, ...node.controlInputs]);
}
