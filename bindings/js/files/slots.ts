// The places in a graph that weights fill, and the key of each. docs/formats.md lists the keys.

import type { DType } from "../base/dtype.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { rawNode, readStreams, writeStream } from "../graph/raw.ts";
import { ownershipOf } from "../training/state.ts";
import type { PartialShape } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { METADATA_KEY } from "./safetensors.ts";
import { neededBy } from "./walk.ts";

const PREFIX = "lazygrad:";
export const STREAM_PREFIX = `${PREFIX}random:`;

/** One tensor of the file. */
export interface Slot {
  key: string;
  /** Absent for a random stream. */
  node?: Node;
  dtype: DType;
  shape: PartialShape | null;
  read(): Tensor;
  write(value: Tensor): void;
}

export function variableSlot(node: Node, key: string): Slot {
  const write = (value: Tensor) => {
    node.value = value;
  };
  return { key, node, dtype: node.dtype, shape: node.shape, read: () => node.value, write };
}

/** Undefined for a default name, which counts all earlier nodes and so changes with any edit of the program. */
export function keyByName(node: Node): string | undefined {
  if (!rawNode(node).named) return undefined;
  return node.name === METADATA_KEY || node.name.startsWith(PREFIX)
    ? `${PREFIX}named:${node.name}`
    : node.name;
}

/** The key of each variable. Optimizer state takes no number, so adding an optimizer changes no other key. */
export function variableKeys({ variables }: Graph): Map<Node, string> {
  const keys = new Map<Node, string>();
  let unnamed = 0;
  for (const node of variables) {
    if (!ownershipOf(node)) keys.set(node, keyByName(node) ?? `${PREFIX}unnamed:${unnamed++}`);
  }
  const taken = new Set(keys.values());
  const repeats = new Map<string, number>();
  for (const node of variables) {
    const ownership = ownershipOf(node);
    if (!ownership) continue;
    const first = `${keys.get(ownership.owner)}/${ownership.role}`;
    let [key, count] = [first, repeats.get(first) ?? 0];
    while (taken.has(key)) key = `${first}_${++count}`;
    repeats.set(first, count);
    taken.add(key);
    keys.set(node, key);
  }
  return keys;
}

/** Leaves out those that only gave variables their first values, so that how a graph starts does not matter. */
function streamsInUse(graph: Graph): number[] {
  const spent = new Set(neededBy(graph.startingValues.filter((node) => node.place >= 0)));
  const inUse = neededBy(graph.nodes.filter((node) => !spent.has(node)));
  const indices = new Set(inUse.map((node) => rawNode(node).stream));
  return [...indices].filter((index) => index >= 0).sort((a, b) => a - b);
}

export function streamSlots(graph: Graph): Slot[] {
  const streams = readStreams(graph);
  return (streams.length ? streamsInUse(graph) : []).map((index, place) => {
    const { key, counter } = streams[index];
    return {
      key: `${STREAM_PREFIX}${place}`,
      dtype: "int64",
      shape: [3],
      read: () => makeTensor(BigInt64Array.of(BigInt(key[0]), BigInt(key[1]), counter), [3], "int64"),
      write: ({ data }) =>
        writeStream(graph, index, { key: [Number(data[0]), Number(data[1])], counter: BigInt(data[2]) }),
    };
  });
}
