/** Why each gradient node was made. */
import type { Node } from "lazygrad";
import type { Derivation } from "./views";

/** Each call of `gradients` starts from a constant 1, which the engine names so. */
const isSeed = (node: Node): boolean => node.kind === "constant" && /(^|\/)d_loss(_\d+)?$/.test(node.name);

/** recompute() makes a forward node again: the same op, on the same inputs or on copies of them. */
function isCopy({ kind, inputs }: Node, original: Node, known: Map<Node, Derivation>): boolean {
  if (kind === "recompute") return true;
  const copied = (input: Node) => known.get(input)?.part === "again";
  return (
    kind === original.kind &&
    inputs.some(copied) &&
    inputs.every((input, place) => copied(input) || input === original.inputs[place])
  );
}

export function derivationsOf(nodes: Node[], idOf: (node: Node) => number): Map<Node, Derivation> {
  const derivations = new Map<Node, Derivation>();
  // How many times something was differentiated on the way to a node.
  const orders = new Map<Node, number>();
  let call = { first: 0, order: 1 };
  for (const [id, node] of nodes.entries()) {
    const { gradientOf, inputs } = node;
    if (!gradientOf) {
      orders.set(
        node,
        inputs.reduce((most, input) => Math.max(most, orders.get(input) ?? 0), 0),
      );
      continue;
    }
    const seed = isSeed(node);
    if (seed) call = { first: id, order: 1 + (orders.get(gradientOf) ?? 0) };
    // The gradients that reach a node are added up before its own rule starts.
    const previous = derivations.get(nodes[id - 1]);
    const ruleHasBegun = previous?.of === idOf(gradientOf) && ["seed", "rule"].includes(previous.part);
    const adds = node.kind === "add" && gradientOf.dtype !== null;
    const sum = adds && !ruleHasBegun && inputs.every((input) => idOf(input) >= call.first);
    const part = seed ? "seed" : isCopy(node, gradientOf, derivations) ? "again" : sum ? "sum" : "rule";
    orders.set(node, call.order);
    derivations.set(node, { of: idOf(gradientOf), order: call.order, part });
  }
  return derivations;
}
