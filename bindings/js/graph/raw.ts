// What the file formats need of a graph beyond its public face.
import { LazygradError } from "../base/errors.ts";
import { NODE_INFO, NONE, STREAM } from "../engine/abi.ts";
import { engine } from "../engine/instance.ts";
import { heap, readInt, readUnsigned, writeInt } from "../engine/memory.ts";
import { readIdList, readRawAttributes } from "./describe.ts";
import type { Graph, Node } from "./graph.ts";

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
