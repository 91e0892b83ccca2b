// What the file formats need beyond the public API. The package does not export this.
import "./ops/methods.ts";
import { NODE_INFO, NONE, STREAM } from "./engine/abi.ts";
import { checkStatus } from "./engine/failure.ts";
import { engine } from "./engine/instance.ts";
import { heap, readDouble, readInt, readUnsigned, writeInt } from "./engine/memory.ts";
import { stage, stageInts, staging } from "./engine/staging.ts";
import { LazygradError } from "./errors.ts";
import { readIdList, readRawAttributes } from "./graph/describe.ts";
import type { Graph } from "./graph/graph.ts";
import { idIn, type Node } from "./graph/node.ts";

export { checkBoolean, checkCount, checkOptions, isRecord } from "./arguments.ts";
export { type Signature, signatureOf, signatures } from "./engine/signatures.ts";
export { mustBe, show, showShape } from "./errors.ts";
export { SOURCE_KINDS } from "./graph/node.ts";
export { addNode } from "./ops/apply.ts";
export { ownershipByName, ownershipOf, setOwnership } from "./training/state.ts";
export { DTYPES, EXTREMES, isFloat } from "./values/dtype.ts";

/** What the engine knows of a node beyond its public fields. */
export interface RawNode {
  id: number;
  /** As docs/kinds.md lists them. */
  attributes: number[];
  /** For each input, the assignment whose result is read in its place. */
  versions: (Node | null)[];
  /** Its place in the order of effects. */
  order: number;
  /** The index of its random stream, or -1. */
  stream: number;
  /** False while its name is a default. */
  named: boolean;
  custom: boolean;
  sparse: boolean;
}

export function rawNode(node: Node): RawNode {
  return node.describe((info) => {
    const versions = readUnsigned(info + NODE_INFO.versions)
      ? readIdList(info, NODE_INFO.versions, NODE_INFO.inputCount)
      : new Array<number>(readInt(info + NODE_INFO.inputCount)).fill(NONE);
    return {
      id: node.id,
      attributes: readRawAttributes(info),
      versions: versions.map((id) => (id < 0 ? null : node.graph.nodeAt(id))),
      order: readInt(info + NODE_INFO.order),
      stream: readInt(info + NODE_INFO.stream),
      named: readInt(info + NODE_INFO.named) !== 0,
      custom: readInt(info + NODE_INFO.custom) !== 0,
      sparse: node.type.sparse,
    };
  });
}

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

/** Calls `use` with the nodes that define a composite and the one that has its value, and then removes them. */
export function withParts<T>(node: Node, use: (parts: Node[], value: Node) => T): T {
  const { graph } = node;
  const size = graph.size;
  try {
    const value = graph.nodeAt(engine().lg_decompose(graph.pointer, node.id, 0));
    return use(
      Array.from({ length: graph.size - size }, (_, index) => graph.nodeAt(size + index)),
      value,
    );
  } finally {
    engine().lg_graph_truncate(graph.pointer, size);
    graph.forgetRemoved();
  }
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

/** The state of a random node: its draws depend on nothing else. */
export interface Stream {
  key: [number, number];
  counter: bigint;
}

export function readStreams(graph: Graph): Stream[] {
  return Array.from({ length: engine().lg_stream_count(graph.pointer) }, (_, index) => {
    const stream = engine().lg_stream_at(graph.pointer, index) >>> 0;
    return {
      key: [readUnsigned(stream + STREAM.key), readUnsigned(stream + STREAM.key + 4)],
      counter: BigInt.asUintN(64, heap("int64")[(stream + STREAM.counter) / 8]),
    };
  });
}

/** Overwrites the parts of a stream that are given. */
export function writeStream(graph: Graph, index: number, { key, counter }: Partial<Stream>): void {
  const stream = engine().lg_stream_at(graph.pointer, index) >>> 0;
  if (!stream) throw new LazygradError("graph", `The graph has no random stream ${index}.`);
  for (let word = 0; key && word < 2; word++) writeInt(stream + STREAM.key + 4 * word, key[word]);
  if (counter !== undefined) heap("int64")[(stream + STREAM.counter) / 8] = counter;
}
