import { LazygradError } from "../errors.ts";
import { idsIn, type Node } from "../graph/node.ts";
import { type Fetches, flattenFetches } from "../session/fetches.ts";

/** The nodes among the fetches: at least one, and all of one graph. */
export function checkFetches(fetches: Fetches, owner: string): Node[] {
  const { nodes } = flattenFetches(fetches);
  if (!nodes.length) throw new LazygradError("argument", `${owner} needs at least one node to fetch.`);
  idsIn(nodes[0].graph, nodes);
  return nodes;
}

/** The roots and all that they need, each after its inputs and controls. */
export function neededBy(roots: readonly Node[]): Node[] {
  const done = new Set<Node>();
  const open = new Set<Node>();
  const stack = roots.toReversed();
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    if (done.has(node) || open.delete(node)) {
      done.add(node);
      stack.pop();
      continue;
    }
    open.add(node);
    for (const before of [...node.inputs, ...node.controlInputs].reverse()) stack.push(before);
  }
  return [...done];
}
