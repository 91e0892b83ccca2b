// Which variable each piece of optimizer state belongs to. Weights files keep state under that variable's key.
import type { Node } from "../graph/graph.ts";

export interface Ownership {
  owner: Node;
  /** Such as "adam_m". */
  role: string;
}

const ownerships = new WeakMap<Node, Ownership>();

/** Undefined for all but optimizer state. */
export function ownershipOf(variable: Node): Ownership | undefined {
  return ownerships.get(variable);
}

export function setOwnership(state: Node, ownership: Ownership): void {
  ownerships.set(state, ownership);
}

/** The engine names state OWNER/ROLE, with a number if that is taken. It holds only until one is renamed. */
export function ownershipByName(state: Node): Ownership | undefined {
  const [, name, role] = /^(.+)\/([a-z_]+?)(?:_\d+)?$/s.exec(state.name) ?? [];
  const owner = name === undefined ? undefined : state.graph.find(name);
  return owner?.kind === "variable" ? { owner, role } : undefined;
}
