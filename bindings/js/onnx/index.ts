// The public API of "lazygrad/onnx". docs/formats.md says what is written and what can be read.
import { type Bytes, checkBytes } from "../files/bytes.ts";
import { mistakenFile } from "../files/mistaken.ts";
import { checkFetches } from "../files/walk.ts";
import { idIn } from "../graph/membership.ts";
import { type Fetches, Graph, LazygradError, Node, type Value } from "../index.ts";
import { checkCount, checkOptions, isRecord, mustBe, show } from "../internal.ts";
import { formatError, reading } from "./errors.ts";
import { modelOf } from "./export/model.ts";
import { attachExternalData } from "./import/external.ts";
import { type ImportedModel, importModel } from "./import/model.ts";
import { decodeSubgraphs } from "./import/subgraphs.ts";
import { MODEL } from "./proto/messages.ts";
import { decode, encode } from "./proto/wire.ts";

export type { ImportedModel };

export interface ImportOptions {
  /** Values for named inputs, which become constants. An input that decides a shape must be pinned. */
  constants?: Record<string, Value>;
  /** Makes all weights, or those whose names it accepts, variables to train. Literals and statistics stay still. */
  trainable?: boolean | ((name: string) => boolean);
  /** An existing graph to build the model in, under the open scopes. By default that of `inputs`, or a new one. */
  graph?: Graph;
  /** Nodes to use in place of placeholders: some by name, or all in the model's order. */
  inputs?: Record<string, Node> | readonly Node[];
  /** The files that hold weights stored outside the model, by the names that the model gives them. */
  externalData?: Record<string, Bytes>;
}

const MAX_MODEL_BYTES = 2 ** 31 - 1;

function checkModelSize(bytes: number): void {
  if (bytes <= MAX_MODEL_BYTES) return;
  throw new LazygradError(
    "limit",
    `An ONNX model may have ${MAX_MODEL_BYTES} bytes, but this one has ${bytes} or more.`,
  );
}

/**
 * The fetches and all that they need as an ONNX model, with the variables' current values. A graph with no
 * assignments or groups runs in any ONNX runtime; importOnnx() restores every graph exactly.
 */
export function exportOnnx(fetches: Fetches): Uint8Array<ArrayBuffer> {
  checkCount("exportOnnx", arguments, 1);
  const model = modelOf(checkFetches(fetches, "exportOnnx"));
  checkModelSize(
    (model.graph?.initializers ?? []).reduce((sum, { rawData }) => sum + (rawData?.length ?? 0), 0),
  );
  const bytes = encode(MODEL, model);
  checkModelSize(bytes.length);
  return bytes;
}

/** The graph that the options ask for, if any. */
function graphFor(graph: unknown, inputs: unknown): Graph | undefined {
  if (graph !== undefined && !(graph instanceof Graph)) throw mustBe("The option graph", "a Graph", graph);
  if (!Array.isArray(inputs) && (inputs instanceof Node || !isRecord(inputs)))
    throw mustBe("The option inputs", "an object of input names and nodes, or a list of nodes", inputs);
  let home = graph;
  for (const node of Object.values(inputs)) {
    if (!(node instanceof Node)) throw mustBe("Each of the option inputs", "a node", node);
    home ??= node.graph;
    idIn(home, node);
  }
  if (home?.isDeleted()) throw new LazygradError("deleted", "The graph to import into has been deleted.");
  return home;
}

/**
 * Reads an ONNX model into a graph. Each value of the model is a node of that name.
 * @example const { inputs: [x], outputs: [y] } = importOnnx(await readFile("model.onnx"));
 */
export function importOnnx(bytes: Bytes, options?: ImportOptions): ImportedModel {
  checkCount("importOnnx", arguments, 2);
  const file = checkBytes(bytes, "The first argument of importOnnx");
  const known = ["constants", "trainable", "externalData", "graph", "inputs"] as const;
  const {
    constants = {},
    trainable = false,
    externalData = {},
    graph,
    inputs = {},
  } = checkOptions(options, known, "importOnnx");
  if (!isRecord(constants))
    throw mustBe("The option constants", "an object of input names and values", constants);
  if (!isRecord(externalData))
    throw mustBe("The option externalData", "an object of file names and bytes", externalData);
  const files = new Map(
    Object.entries(externalData).map(([name, data]) => [name, checkBytes(data, `The file ${show(name)}`)]),
  );
  if (typeof trainable !== "boolean" && typeof trainable !== "function")
    throw mustBe("The option trainable", "true, false or a function of a name", trainable);
  const choices = { constants, trainable, inputs, graph: graphFor(graph, inputs) };
  checkModelSize(file.length);
  const [model, subgraphs] = reading("the model", () => {
    const other = mistakenFile(file);
    if (other) throw formatError(`it is ${other}`);
    const decoded = decode(MODEL, file);
    const inner = decodeSubgraphs(decoded);
    attachExternalData(decoded, inner, files);
    return [decoded, inner] as const;
  });
  return importModel(model, subgraphs, choices);
}
