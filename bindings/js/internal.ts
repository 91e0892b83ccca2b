// What lazygrad/onnx and lazygrad/nn need beyond the public API. The package does not export this.
import "./ops/methods.ts";
import type { DType } from "./base/dtype.ts";
import { LazygradError } from "./base/errors.ts";
import { BODIES, NONE, TYPE } from "./engine/abi.ts";
import { checkStatus } from "./engine/failure.ts";
import { engine } from "./engine/instance.ts";
import { readDouble, readInt } from "./engine/memory.ts";
import { stage, stageInts, staging } from "./engine/staging.ts";
import { addConstant, building } from "./graph/building.ts";
import type { Graph, Node } from "./graph/graph.ts";
import { idIn } from "./graph/membership.ts";
import { addNode } from "./ops/apply.ts";
import { inBody } from "./ops/control.ts";
import type { PartialShape } from "./values/shape.ts";
import type { Tensor } from "./values/tensor.ts";
import { readTensor, writeType } from "./values/transfer.ts";

export { checkBoolean, checkCount, checkOptions, isRecord } from "./base/arguments.ts";
export { checkDtype, DTYPES, EXTREMES, isFloat } from "./base/dtype.ts";
export { mustBe, show, showShape } from "./base/errors.ts";
export { type Signature, signatureOf, signatures } from "./engine/signatures.ts";
export { onceMerged } from "./files/version-1.ts";
export { building } from "./graph/building.ts";
export { SOURCE_KINDS } from "./graph/graph.ts";
export * from "./graph/raw.ts";
export { placeOfAttribute, type Settings } from "./graph/settings.ts";
export { addListedNode, addNode } from "./ops/apply.ts";
export { addControl } from "./ops/control.ts";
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

/** Calls `build`, and then removes the nodes that it made. */
export function trial<T>(graph: Graph, build: () => T): T {
  const size = graph.size;
  try {
    return build();
  } finally {
    engine().lg_graph_truncate(graph.pointer, size);
    graph.forgetRemoved();
  }
}

/** Calls `use` with the nodes that define a composite and the one that has this output, and then removes them. */
export function withParts<T>(node: Node, output: number, use: (parts: Node[], value: Node) => T): T {
  const { graph } = node;
  const size = graph.size;
  return trial(graph, () => {
    const value = graph.nodeAt(engine().lg_decompose(graph.pointer, node.id, output));
    return use(
      Array.from({ length: graph.size - size }, (_, index) => graph.nodeAt(size + index)),
      value,
    );
  });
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

/** The depth from which on nodes are inside a node's bodies, or 0 if it has none. */
export function depthOfBodies({ graph, id }: Node): number {
  const bodies = engine().lg_bodies_of(graph.pointer, id) >>> 0;
  return bodies && readInt(bodies + BODIES.depth);
}

/** How many bodies are being built around the next node. */
export function openBodies(graph: Graph): number {
  return trial(
    graph,
    () => addNode("identity", [building(graph, () => addConstant(graph, 0, "int32", "A number"))]).depth,
  );
}

/** Sets the depth of the newest node of its graph. */
export function restoreDepth({ graph }: Node, depth: number): void {
  checkStatus(engine().lg_restore_depth(graph.pointer, depth), graph);
}

/** Calls `build` with this many bodies open. */
export function atDepth<T>(graph: Graph, depth: number, build: () => T): T {
  return building(graph, () => (depth > 0 ? inBody(graph, () => atDepth(graph, depth - 1, build)) : build()));
}

export function addParameter(graph: Graph, dtype: DType, shape: PartialShape | null, sparse: boolean): Node {
  return building(graph, () => {
    const type = stage(TYPE.SIZE);
    writeType(type, dtype, shape, sparse);
    return graph.nodeAt(engine().lg_parameter(graph.pointer, type));
  });
}

/** Makes a node that was renamed go on counting as unnamed. */
export function restoreUnnamed(node: Node): void {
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
