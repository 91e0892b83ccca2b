// Saves and loads all that a graph's runs change: its variables and its random streams.
import { soleFlag } from "../arguments.ts";
import { LazygradError, mustBe, show, showShape } from "../errors.ts";
import { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { rawNode, readStreams, writeStream } from "../internal.ts";
import type { DType } from "../values/dtype.ts";
import type { PartialShape } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { type Bytes, checkBytes, tensorFromBytes } from "./bytes.ts";
import {
  DTYPE_CODES,
  METADATA_KEY,
  readSafetensors,
  type StoredTensor,
  writeSafetensors,
} from "./safetensors.ts";
import { neededBy } from "./walk.ts";

const PREFIX = "lazygrad:";
const VERSION_KEY = "lazygrad.version";
const VERSION = "1";
const KEYS_SHOWN = 10;

/** One tensor of the file. */
interface Slot {
  key: string;
  /** Absent for a random stream. */
  node?: Node;
  dtype: DType;
  shape: PartialShape | null;
  read(): Tensor;
  write(value: Tensor): void;
}

function variableSlot(node: Node, index: number): Slot {
  const { name, dtype, shape } = node;
  const isReserved = name === METADATA_KEY || name.startsWith(PREFIX);
  // A default name counts all earlier nodes, so it would change with any edit of the program.
  const key = rawNode(node).named
    ? `${isReserved ? `${PREFIX}named:` : ""}${name}`
    : `${PREFIX}variable:${index}`;
  const write = (value: Tensor) => {
    node.value = value;
  };
  return { key, node, dtype, shape, read: () => node.value, write };
}

/** Leaves out those that only gave variables their first values, so that how a graph starts does not matter. */
function streamsInUse(graph: Graph): number[] {
  const spent = new Set(neededBy(graph.startingValues.filter((node) => node.place >= 0)));
  const inUse = neededBy(graph.nodes.filter((node) => !spent.has(node)));
  const indices = new Set(inUse.map((node) => rawNode(node).stream));
  return [...indices].filter((index) => index >= 0).sort((a, b) => a - b);
}

function streamSlots(graph: Graph): Slot[] {
  const streams = readStreams(graph);
  return (streams.length ? streamsInUse(graph) : []).map((index, place) => {
    const { key, counter } = streams[index];
    return {
      key: `${PREFIX}random:${place}`,
      dtype: "int64",
      shape: [3],
      read: () => makeTensor(BigInt64Array.of(BigInt(key[0]), BigInt(key[1]), counter), [3], "int64"),
      write: ({ data }) =>
        writeStream(graph, index, { key: [Number(data[0]), Number(data[1])], counter: BigInt(data[2]) }),
    };
  });
}

function slotsOf(graph: Graph, owner: string): Slot[] {
  if (graph instanceof Graph) return [...graph.variables.map(variableSlot), ...streamSlots(graph)];
  throw mustBe(`The first argument of ${owner}`, "a graph, such as defaultGraph()", graph);
}

/** Every variable, optimizer state included, and every random stream, as the bytes of a safetensors file. */
export function saveWeights(graph: Graph): Uint8Array<ArrayBuffer> {
  const tensors = slotsOf(graph, "saveWeights").map((slot) => [slot.key, slot.read()] as const);
  return writeSafetensors(new Map(tensors), { [VERSION_KEY]: VERSION });
}

function labelOf({ key, node }: Slot): string {
  return node && node.name !== key ? `${show(node.name)} (stored as ${show(key)})` : show(key);
}

function requireSameKeys(slots: Slot[], tensors: Map<string, StoredTensor>): void {
  const keys = new Set(slots.map(({ key }) => key));
  const missing = slots.filter(({ key }) => !tensors.has(key));
  const extra = [...tensors.keys()].filter((key) => !keys.has(key));
  if (!missing.length && !extra.length) return;
  const sentence = (start: string, labels: string[]) => {
    const more = labels.length > KEYS_SHOWN ? ` and ${labels.length - KEYS_SHOWN} more` : "";
    return labels.length ? `${start} ${labels.slice(0, KEYS_SHOWN).join(", ")}${more}. ` : "";
  };
  const faults =
    sentence("The weights lack", missing.map(labelOf)) +
    sentence("The graph has no place for", extra.map(show));
  throw new LazygradError("format", `${faults}Pass { strict: false } to load only what matches.`, {
    node: missing[0]?.node,
  });
}

function valueFor(slot: Slot, { dtype, shape, bytes }: StoredTensor): Tensor {
  const sameDtype = dtype === DTYPE_CODES[slot.dtype];
  if (sameDtype && showShape(shape) === showShape(slot.shape))
    return tensorFromBytes(bytes, slot.dtype, shape, slot.key);
  const stored = Object.entries(DTYPE_CODES).find(([, code]) => code === dtype)?.[0] ?? dtype;
  const message = `${labelOf(slot)} is ${slot.dtype} ${showShape(slot.shape)}, but the weights have ${stored} ${showShape(shape)}.`;
  throw new LazygradError("format", message, { node: slot.node });
}

/**
 * Sets the graph's variables and random streams from a safetensors file: all of them, or none if it throws.
 * Missing or extra keys are errors unless `strict` is false.
 */
export function loadWeights(graph: Graph, bytes: Bytes, options?: { strict?: boolean }): void {
  const allSlots = slotsOf(graph, "loadWeights");
  const strict = soleFlag(options, "strict", true, "loadWeights");
  const { tensors, metadata } = readSafetensors(checkBytes(bytes, "The second argument of loadWeights"));
  const version = metadata[VERSION_KEY];
  if (version !== undefined && version !== VERSION) {
    throw new LazygradError(
      "format",
      `The weights have format version ${show(version)}, but this lazygrad reads ${VERSION}.`,
    );
  }
  // Other libraries' files have no streams, and leave ours as they are.
  const isForeign = version === undefined && ![...tensors.keys()].some((key) => key.startsWith(PREFIX));
  const slots = allSlots.filter(({ node }) => node || !isForeign);
  if (strict) requireSameKeys(slots, tensors);

  const changes = slots.flatMap((slot) => {
    const stored = tensors.get(slot.key);
    return stored ? { slot, value: valueFor(slot, stored) } : [];
  });
  // A write borrows memory for its value. If there is enough for the largest, there is for the rest.
  changes.sort((a, b) => b.value.nbytes * Number(!!b.slot.node) - a.value.nbytes * Number(!!a.slot.node));
  for (const { slot, value } of changes) slot.write(value);
}
