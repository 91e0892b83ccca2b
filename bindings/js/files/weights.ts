// Saves and loads all that a graph's runs change: its variables and its random streams.
import { checkCount, checkOptions, isCallback, isRecord, soleFlag } from "../base/arguments.ts";
import { LazygradError, mustBe, show, showShape } from "../base/errors.ts";
import { Graph, Node } from "../graph/graph.ts";
import { checkNodes, idsIn } from "../graph/membership.ts";
import { Tensor } from "../values/tensor.ts";
import { type Bytes, checkBytes } from "./bytes.ts";
import { labelOf, mismatchError } from "./mismatch.ts";
import { readSafetensors, writeSafetensors } from "./safetensors.ts";
import { type Slot, STREAM_PREFIX, streamSlots, variableKeys, variableSlot } from "./slots.ts";
import { isNumbered, offerMerged, requireSurePlaces, version1Keys } from "./version-1.ts";
import { dtypeFor, widen } from "./widen.ts";

const OWN_METADATA = "lazygrad.";
const VERSION_KEY = `${OWN_METADATA}version`;
const VERSION = "2";

/** What loadWeights() did, as keys of the weights. */
export interface LoadReport {
  loaded: string[];
  /** Wanted, but not in the weights. These keep their values. */
  missing: string[];
  /** In the weights, but not wanted. */
  unexpected: string[];
}

/** A tensor of the weights, which is decoded only if it is wanted. */
interface Offer {
  dtype: string;
  shape: readonly number[];
  read(): Tensor;
}

function chosenVariables(given: Graph | Node | readonly Node[], owner: string) {
  if (given instanceof Graph) return { graph: given, variables: given.variables, isWhole: true };
  const what = `The first argument of ${owner}`;
  if (!(given instanceof Node) && !(Array.isArray(given) && given.length))
    throw mustBe(what, "a graph, such as defaultGraph(), or a list of at least one variable", given);
  const variables = [...new Set(checkNodes(given, what))];
  const other = variables.find(({ kind }) => kind !== "variable");
  if (other) {
    const message = `${what} must be a graph or variables, but ${show(other.name)} is a ${other.kind} node.`;
    throw new LazygradError("argument", message, { node: other });
  }
  idsIn(variables[0].graph, variables);
  return { graph: variables[0].graph, variables, isWhole: false };
}

function slotsOf(variables: Node[], keys: Map<Node, string>): Slot[] {
  return variables.map((node) => variableSlot(node, keys.get(node) as string));
}

function checkMetadata(metadata: unknown): Record<string, string> {
  if (!isRecord(metadata)) throw mustBe("The option metadata", "an object of names and texts", metadata);
  for (const [key, text] of Object.entries(metadata)) {
    if (typeof text !== "string") throw mustBe(`The metadata ${show(key)}`, "text", text);
    if (key.startsWith(OWN_METADATA))
      throw mustBe("A name in the metadata", `one that does not start with "${OWN_METADATA}"`, key);
  }
  return metadata as Record<string, string>;
}

/**
 * The bytes of a safetensors file. Of a graph it holds every variable, optimizer state included, and every random
 * stream. Of a list it holds those variables alone.
 */
export function saveWeights(
  source: Graph | Node | readonly Node[],
  options: { metadata?: Record<string, string> } | undefined,
): Uint8Array<ArrayBuffer>;
export function saveWeights(source: Graph | Node | readonly Node[]): Uint8Array<ArrayBuffer>;
export function saveWeights(
  source: Graph | Node | readonly Node[],
  options?: { metadata?: Record<string, string> },
): Uint8Array<ArrayBuffer> {
  const isMapped = isCallback("saveWeights", arguments);
  if (!isMapped) checkCount("saveWeights", arguments, 2);
  const { graph, variables, isWhole } = chosenVariables(source, "saveWeights");
  const { metadata = {} } = checkOptions(isMapped ? undefined : options, ["metadata"], "saveWeights");
  const header = { ...checkMetadata(metadata), [VERSION_KEY]: VERSION };
  const slots = [...slotsOf(variables, variableKeys(graph)), ...(isWhole ? streamSlots(graph) : [])];
  return writeSafetensors(new Map(slots.map((slot) => [slot.key, slot.read()])), header);
}

/** The tensors of any safetensors file, by name. Narrow floats become float32, and narrow integers int32. */
export function readWeights(bytes: Bytes): Record<string, Tensor> {
  checkCount("readWeights", arguments, 1);
  const { tensors } = readSafetensors(checkBytes(bytes, "The argument of readWeights"));
  return Object.fromEntries([...tensors].map(([key, stored]) => [key, widen(stored, key)]));
}

const offerOf = (value: Tensor): Offer => ({ dtype: value.dtype, shape: value.shape, read: () => value });

function offersOf(weights: Bytes | Record<string, Tensor>): { offers: Map<string, Offer>; version?: string } {
  const offers = new Map<string, Offer>();
  if (isRecord(weights)) {
    for (const [key, value] of Object.entries(weights)) {
      if (!(value instanceof Tensor)) throw mustBe(`The weight ${show(key)}`, "a tensor", value);
      offers.set(key, offerOf(value));
    }
    return { offers };
  }
  const needed = "an object of tensors or the bytes of a file";
  const { tensors, metadata } = readSafetensors(
    checkBytes(weights, "The second argument of loadWeights", needed),
  );
  for (const [key, stored] of tensors) {
    const { dtype, shape } = stored;
    offers.set(key, { dtype: dtypeFor(dtype) ?? dtype, shape, read: () => widen(stored, key) });
  }
  const version = metadata[VERSION_KEY];
  if (version === undefined || version === "1" || version === VERSION) return { offers, version };
  const message = `The weights have format version ${show(version)}, but this lazygrad reads 1 and ${VERSION}.`;
  throw new LazygradError("format", message);
}

function valueFor(slot: Slot, { dtype, shape, read }: Offer): Tensor {
  if (dtype === slot.dtype && showShape(shape) === showShape(slot.shape)) return read();
  const message = `${labelOf(slot)} is ${slot.dtype} ${showShape(slot.shape)}, but the weights have ${dtype} ${showShape(shape)}.`;
  throw new LazygradError("format", message, { node: slot.node });
}

/**
 * Sets a graph's variables and random streams, or the listed variables, from a safetensors file or from tensors by
 * name. It sets all of them, or none if it throws. Missing or unexpected keys are errors unless `strict` is false.
 */
export function loadWeights(
  target: Graph | Node | readonly Node[],
  weights: Bytes | Record<string, Tensor>,
  options?: { strict?: boolean },
): LoadReport {
  checkCount("loadWeights", arguments, 3);
  const { graph, variables, isWhole } = chosenVariables(target, "loadWeights");
  const strict = soleFlag(options, "strict", true, "loadWeights");
  const { offers, version } = offersOf(weights);
  // Tensors, and files that another program has written again, show their version only by their keys.
  const isVersion1 = version ? version === "1" : [...offers.keys()].some(isNumbered);
  const keys = isVersion1 ? version1Keys(graph) : variableKeys(graph);
  const offered = [...offers.keys()].filter((key) => isWhole || !key.startsWith(STREAM_PREFIX));
  if (isVersion1) offerMerged(keys, offers, (node) => offerOf(node.value));
  const hasStreams = offered.some((key) => key.startsWith(STREAM_PREFIX));
  const slots = [...slotsOf(variables, keys), ...(hasStreams ? streamSlots(graph) : [])];

  const wanted = new Set(slots.map(({ key }) => key));
  const missing = slots.filter(({ key }) => !offers.has(key));
  const unexpected = offered.filter((key) => !wanted.has(key));
  if (strict && (missing.length || unexpected.length))
    throw mismatchError(missing, unexpected, isWhole ? "graph" : "list");
  if (isVersion1) requireSurePlaces(keys, variables, offers);

  const changes = slots.flatMap((slot) => {
    const offer = offers.get(slot.key);
    return offer ? { slot, value: valueFor(slot, offer) } : [];
  });
  const loaded = changes.map(({ slot }) => slot.key);
  // A write borrows memory for its value. If there is enough for the largest, there is for the rest.
  changes.sort((a, b) => b.value.nbytes * Number(!!b.slot.node) - a.value.nbytes * Number(!!a.slot.node));
  for (const { slot, value } of changes) slot.write(value);
  return { loaded, missing: missing.map(({ key }) => key), unexpected };
}
