import { LazygradError, type Node } from "../../index.ts";

/** Names a node. In a graph that has the name already, a placeholder or a variable too gets a suffix. */
export function claimName(node: Node, name: string): Node {
  for (let suffix = 0; ; suffix++) {
    try {
      return node.named(suffix ? `${name}_${suffix}` : name);
    } catch (error) {
      if (!(error instanceof LazygradError && error.code === "graph") || suffix > node.graph.size)
        throw error;
    }
  }
}
