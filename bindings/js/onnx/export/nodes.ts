// Chooses the nodes to export, and their order.

import { needsFirst } from "../../base/needs-first.ts";
import { neededBy } from "../../files/walk.ts";
import type { Node } from "../../index.ts";
import { rawNode } from "../../internal.ts";
import { ruleFor, STATEFUL_KINDS } from "./rules.ts";

/** Forward nodes that a gradient points to but does not read, such as the loss of a train step. */
function forwardNodes(needed: Node[]): Node[] {
  const included = new Set(needed);
  const wanted = needed.flatMap(({ gradientOf }) =>
    gradientOf && !included.has(gradientOf) ? [gradientOf] : [],
  );
  // One is left out if it would add an input to the model, or cannot be written.
  for (const node of neededBy(wanted)) {
    const writable = node.kind === "constant" || (ruleFor(node.kind) && !rawNode(node).custom);
    if (writable && [...node.inputs, ...node.controlInputs].every((before) => included.has(before)))
      included.add(node);
  }
  return wanted.filter((node) => included.has(node));
}

/** Each node follows those of them that it needs, and effects come in the order in which they apply. */
export function inOrder(nodes: Node[]): Node[] {
  const among = new Set(nodes);
  const ranked = nodes.map((node) => ({ node, order: rawNode(node).order }));
  const needsOf = (node: Node) => [...node.inputs, ...node.controlInputs].filter((need) => among.has(need));
  return needsFirst(
    ranked.sort((a, b) => a.order - b.order).map(({ node }) => node),
    needsOf,
  );
}

/** The nodes outside all bodies. */
export function nodesToExport(fetches: Node[]): Node[] {
  const nodes = neededBy(fetches);
  // A pure model is for other runtimes, which would compute the extra nodes for nothing.
  return inOrder(isStateful(nodes) ? neededBy([...nodes, ...forwardNodes(nodes)]) : nodes);
}

export const isStateful = (nodes: Node[]): boolean => nodes.some(({ kind }) => STATEFUL_KINDS.has(kind));

/** With the nodes of their bodies too. */
export function withBodies(nodes: Node[]): Node[] {
  return needsFirst(nodes, (node) => node.bodies.flatMap((body) => body.nodes));
}
