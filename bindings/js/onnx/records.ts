// What an export adds to standard ONNX so that our importer can restore the graph exactly: a record on
// each node, and a fingerprint that shows whether another tool has edited the model since.
import { formatError } from "./errors.ts";
import { type Entry, type ModelProto, NODE, type NodeProto } from "./proto/messages.ts";
import { encode } from "./proto/wire.ts";

export const DOMAIN = "lazygrad";
/** Rises with a release that writes what the one before cannot restore, such as a new kind. */
export const DOMAIN_VERSION = 2;
export const ModelKey = {
  fingerprint: "lazygrad.fingerprint",
  dtype: "lazygrad.dtype",
  seed: "lazygrad.seed",
};
const RECORD_KEY = "lazygrad.node";

/** Fields that are 0, false or empty are left out. */
export interface NodeRecord {
  /** The node's place among the exported nodes. */
  index: number;
  kind: string;
  /** How many of the ONNX node's first inputs are its inputs, and how many after those its controls. */
  inputs?: number;
  controls?: number;
  /** Separated by spaces, as JSON has no NaN or Infinity. */
  attributes?: string;
  /** The inputs that are wired to an assignment, and stand for its variable as it is afterwards. */
  versioned?: number[];
  /** The index of the forward node. */
  gradientOf?: number;
  /** For optimizer state: the index of its variable, and what it holds. Without them, its name tells. */
  stateOf?: number;
  role?: string;
  /** How many calls of recompute() it is an inner node of. */
  recomputations?: number;
  named?: boolean;
  trainable?: boolean;
  sparse?: boolean;
  /** The two words of a random stream's key and its counter, separated by spaces. */
  stream?: string;
  /** In a model with control flow, where a value can have several names: the indices of its inputs and controls. */
  links?: number[];
  /** How many bodies were open when it was made. */
  depth?: number;
  /** Of a parameter. */
  dtype?: string;
  shape?: (number | null)[];
  /** Of a node with bodies: indices, with null for no parameter, and the depth at which the bodies start. */
  parameters?: (number | null)[];
  results?: number[];
  bodyDepth?: number;
}

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;
const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
const areCounts = (value: unknown) => Array.isArray(value) && value.every(isCount);
const areCountsOrNull = (value: unknown) => Array.isArray(value) && areCounts(value.map((item) => item ?? 0));
const isDepth = (value: unknown) => isCount(value) && (value as number) < 256;
const CHECKS: Record<keyof NodeRecord, (value: unknown) => boolean> = {
  index: isCount,
  kind: isText,
  inputs: isCount,
  controls: isCount,
  attributes: isText,
  versioned: areCounts,
  gradientOf: isCount,
  stateOf: isCount,
  role: isText,
  recomputations: isDepth,
  named: isFlag,
  trainable: isFlag,
  sparse: isFlag,
  stream: (value) => isText(value) && /^\d{1,10} \d{1,10} \d{1,20}$/.test(value),
  links: areCounts,
  depth: isDepth,
  dtype: isText,
  shape: (value) => areCountsOrNull(value) && (value as unknown[]).length <= 12,
  parameters: areCountsOrNull,
  results: areCounts,
  bodyDepth: isDepth,
};

export function lookUp(metadata: Entry[], key: string): string | undefined {
  return metadata.find((entry) => entry.key === key)?.value;
}

export function writeRecord(record: NodeRecord): Entry[] {
  return [{ key: RECORD_KEY, value: JSON.stringify(record) }];
}

export function readRecord(metadata: Entry[]): NodeRecord | undefined {
  const text = lookUp(metadata, RECORD_KEY);
  if (text === undefined) return undefined;
  try {
    const record = JSON.parse(text);
    const sound = Object.entries(CHECKS).every(
      ([field, check]) => !(field in record) || check(record[field]),
    );
    if (sound && "index" in record && "kind" in record) return record;
  } catch {
    // Reported below, like a record with a wrong field.
  }
  throw formatError(`a node's record is damaged: ${text.slice(0, 200)}`);
}

/** FNV-1a over the nodes, functions and records. Initializers' values and the outputs may change freely. */
export function fingerprint({ graph, functions }: ModelProto): string {
  let hash = 0x811c9dc5;
  const add = (bytes: Uint8Array) => {
    for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  };
  const encoder = new TextEncoder();
  const addTexts = (...texts: unknown[]) => add(encoder.encode(JSON.stringify(texts)));
  const addNode = (node: NodeProto) => add(encode(NODE, node));
  for (const { name, metadata } of [...(graph?.inputs ?? []), ...(graph?.initializers ?? [])]) {
    addTexts(name, lookUp(metadata, RECORD_KEY));
  }
  graph?.nodes.forEach(addNode);
  for (const { name, inputs, outputs, nodes } of functions) {
    addTexts(name, inputs, outputs);
    nodes.forEach(addNode);
  }
  return (hash >>> 0).toString(16);
}
