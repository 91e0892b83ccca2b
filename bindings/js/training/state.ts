// Which variable each piece of optimizer state belongs to. Weights files keep state under that variable's key.
import { engine } from "../engine/instance.ts";
import { readText } from "../engine/memory.ts";
import type { Node } from "../graph/graph.ts";

export interface Ownership {
  owner: Node;
  /** Such as "adam_m". */
  role: string;
}

/** Of state that came from a file. The engine knows that of its own optimizers. */
const restored = new WeakMap<Node, Ownership>();

/** Undefined for all but optimizer state. */
export function ownershipOf(variable: Node): Ownership | undefined {
  const { graph, id } = variable;
  const key = /(\d+)\/(.+)/.exec(readText(engine().lg_js_state_key(graph.pointer, id)));
  return key ? { owner: graph.nodeAt(Number(key[1])), role: key[2] } : restored.get(variable);
}

export function setOwnership(state: Node, ownership: Ownership): void {
  restored.set(state, ownership);
}

/** The engine names state OWNER/ROLE, with a number if that is taken. It holds only until one is renamed. */
export function ownershipByName(state: Node): Ownership | undefined {
  const [, name, role] = /^(.+)\/([a-z_]+?)(?:_\d+)?$/s.exec(state.name) ?? [];
  const owner = name === undefined ? undefined : state.graph.find(name);
  return owner?.kind === "variable" ? { owner, role } : undefined;
}
