import { LazygradError } from "../base/errors.ts";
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

/** The roots and all that they need, each after its needs. `open` holds the items on the path to this one. */
export function needsFirst<T>(roots: readonly T[], needsOf: (item: T, open: ReadonlySet<T>) => T[]): T[] {
  const done = new Set<T>();
  const open = new Set<T>();
  const stack = roots.toReversed();
  for (let item = stack.at(-1); item; item = stack.at(-1)) {
    if (done.has(item) || open.delete(item)) {
      done.add(item);
      stack.pop();
      continue;
    }
    open.add(item);
    for (const need of needsOf(item, open).reverse()) stack.push(need);
  }
  return [...done];
}

/** The roots and all that they need, each after its inputs and controls. */
export function neededBy(roots: readonly Node[]): Node[] {
  return needsFirst(roots, (node) => [...node.inputs, ...node.controlInputs]);
}
