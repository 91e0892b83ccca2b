// What lazygrad/onnx needs beyond the public API. The package does not export this.
import "./ops/methods.ts";
import { LazygradError } from "./base/errors.ts";
import { NONE } from "./engine/abi.ts";
import { checkStatus } from "./engine/failure.ts";
import { engine } from "./engine/instance.ts";
import { readDouble } from "./engine/memory.ts";
import { stage, stageInts, staging } from "./engine/staging.ts";
import type { Node } from "./graph/graph.ts";
import { idIn } from "./graph/membership.ts";
import type { Tensor } from "./values/tensor.ts";
import { readTensor } from "./values/transfer.ts";

export { checkBoolean, checkCount, checkOptions, isRecord } from "./base/arguments.ts";
export { DTYPES, EXTREMES, isFloat } from "./base/dtype.ts";
export { mustBe, show, showShape } from "./base/errors.ts";
export { type Signature, signatureOf, signatures } from "./engine/signatures.ts";
export { SOURCE_KINDS } from "./graph/graph.ts";
export * from "./graph/raw.ts";
export { placeOfAttribute, type Settings } from "./graph/settings.ts";
export { addListedNode, addNode } from "./ops/apply.ts";
export { ownershipByName, ownershipOf, setOwnership } from "./training/state.ts";

/** Sets the links that addNode() cannot, on the newest node of its graph. */
export function restoreLinks(node: Node, gradientOf: Node | null, versions?: readonly (Node | null)[]): void {
  const { graph } = node;
  if (node.id !== graph.size - 1 || (versions && versions.length !== node.inputs.length)) {
    throw new LazygradError("graph", "Links can be restored only on the newest node, one for each input.", {
      node,
    });
  }
  const idOf = (link: Node | null): number => (link ? idIn(graph, link) : NONE);
  staging(() => {
    const ids = versions ? stageInts(versions.map(idOf)) : 0;
    checkStatus(engine().lg_restore_links(graph.pointer, idOf(gradientOf), ids), graph);
  });
}

/** Calls `use` with the nodes that define a composite and the one that has this output, and then removes them. */
export function withParts<T>(node: Node, output: number, use: (parts: Node[], value: Node) => T): T {
  const { graph } = node;
  const size = graph.size;
  try {
    const value = graph.nodeAt(engine().lg_decompose(graph.pointer, node.id, output));
    return use(
      Array.from({ length: graph.size - size }, (_, index) => graph.nodeAt(size + index)),
      value,
    );
  } finally {
    engine().lg_graph_truncate(graph.pointer, size);
    graph.forgetRemoved();
  }
}

/** A copy of a placeholder's default, if it has one. */
export function defaultOf({ graph, id }: Node): Tensor | undefined {
  const address = engine().lg_default_value(graph.pointer, id) >>> 0;
  return address ? (readTensor(address) as Tensor) : undefined;
}

/** How many calls of recompute() a node is an inner node of. */
export function recomputationsOf({ graph, id }: Node): number {
  return engine().lg_recomputations(graph.pointer, id);
}

/** Sets that number on the newest node of its graph. */
export function restoreRecomputations({ graph, id }: Node, count: number): void {
  for (let mark = 0; mark < count; mark++) checkStatus(engine().lg_recompute(graph.pointer, id, 0, 0), graph);
}

/** Renames a node, which goes on counting as unnamed. */
export function restoreName(node: Node, name: string): void {
  node.named(name);
  checkStatus(engine().lg_restore_unnamed(node.graph.pointer, node.id), node.graph);
}

/** The `count` elements of a node made from shapes and constants, with NaN for those that a run decides. */
export function knownItems(node: Node, count: number): number[] {
  return staging(() => {
    const items = stage(8 * count);
    checkStatus(engine().lg_known_items(node.graph.pointer, node.id, items, count), node.graph);
    return Array.from({ length: count }, (_, index) => readDouble(items + 8 * index));
  });
}
