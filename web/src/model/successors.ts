/** Finds each node again in the graph of an edited program. Names will not do: they change, and `add_3` is a count. */
import type { GraphView, NodeView } from "./views";

/** A node's expression and line, as they are written and with every name blanked out. */
export interface Wording {
  expression: string;
  line: string;
  form: string;
}

const NAMES = /[\p{L}_][\p{L}\p{N}_]*/gu;

export function wordingsOf({ nodes, source }: GraphView): Wording[] {
  const lines = source?.split("\n") ?? [];
  return nodes.map(({ origin }) => {
    const expression = source?.slice(origin?.from ?? 0, origin?.to ?? 0) ?? "";
    return {
      expression,
      line: lines[(origin?.line ?? 0) - 1]?.trim() ?? "",
      form: expression.replace(NAMES, "_"),
    };
  });
}

/** What two nodes can have in common, surest first. Null where a clue says nothing. */
type Clue = (node: NodeView, wording: Wording) => string | null;

const isCounted = ({ name, kind }: NodeView): boolean => /_\d+$/.test(name) && name.includes(`${kind}_`);

const CLUES: Clue[] = [
  (node, { line, expression }) => `${node.kind}\n${line}\n${expression}`,
  (node) => (isCounted(node) ? null : node.name),
  (node, { expression }) => `${node.kind}\n${expression}`,
  (node, { form }) => `${node.kind}\n${form}`,
  (node) => `${node.kind}\n${node.origin?.line}`,
];

/** From the ids of `before` to those of `after`. Nodes that share a clue are paired in order. */
export function successors(before: GraphView, after: GraphView): Map<number, number> {
  const [oldWordings, newWordings] = [before, after].map(wordingsOf);
  const found = new Map<number, number>();
  const taken = new Set<number>();
  // One call makes all the backward nodes, so they are told apart by the forward node that they serve.
  for (const serving of [false, true]) {
    const inTurn = (node: NodeView) => (node.partner !== null) === serving;
    for (const clue of CLUES) {
      const waiting = new Map<string, number[]>();
      for (const node of after.nodes.filter(inTurn).reverse()) {
        const shared = taken.has(node.id) ? null : clue(node, newWordings[node.id]);
        const key = `${node.partner}\n${shared}`;
        if (shared !== null && !waiting.get(key)?.push(node.id)) waiting.set(key, [node.id]);
      }
      for (const node of before.nodes.filter(inTurn)) {
        const shared = found.has(node.id) ? null : clue(node, oldWordings[node.id]);
        const partner = node.partner === null ? null : found.get(node.partner);
        const successor = shared === null ? undefined : waiting.get(`${partner}\n${shared}`)?.pop();
        if (successor === undefined) continue;
        found.set(node.id, successor);
        taken.add(successor);
      }
    }
  }
  return found;
}
