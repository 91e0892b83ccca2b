// Reads a model into a graph: exactly, if it is an unedited export of ours, and else op by op.
import { outsideScopes } from "../../graph/open-scopes.ts";
import { Graph, type Node, type Value } from "../../index.ts";
import { building } from "../../internal.ts";
import { formatError, reading } from "../errors.ts";
import type { GraphProto, ModelProto, ValueInfoProto } from "../proto/messages.ts";
import { DOMAIN, DOMAIN_VERSION, fingerprint, lookUp, ModelKey } from "../records.ts";
import { type Request, readPins, readStandIns } from "./inputs.ts";
import { lower } from "./lower.ts";
import { restore } from "./restore.ts";
import { highestVersion } from "./steps.ts";
import type { Subgraphs } from "./subgraphs.ts";

export interface ImportedModel {
  /** The graph that holds the model: a new one, unless one was given. */
  graph: Graph;
  /** The placeholders, or the nodes given for them, in the model's order. Initializers and pinned inputs are left out. */
  inputs: Node[];
  /** The outputs, in the model's order. */
  outputs: Node[];
}

function isOwnExport(model: ModelProto): boolean {
  const version = highestVersion(model.opsets, (domain) => domain === DOMAIN);
  if (version === undefined) return false;
  if (version > DOMAIN_VERSION) {
    throw formatError(
      `it is in version ${version} of lazygrad's format, and this lazygrad reads up to ${DOMAIN_VERSION}; update it`,
    );
  }
  return lookUp(model.metadata, ModelKey.fingerprint) === fingerprint(model);
}

function graphOptions({ metadata }: ModelProto) {
  const dtype = lookUp(metadata, ModelKey.dtype) === "float64" ? "float64" : "float32";
  return { dtype, seed: Number(lookUp(metadata, ModelKey.seed) ?? 0) } as const;
}

function checkedGraph({ graph, opsets }: ModelProto): GraphProto {
  if (graph?.outputs.length && opsets.length) return graph;
  throw formatError("it has no graph, no outputs or no opset, so it is not ONNX or is cut short");
}

function interfaceOf(
  { inputs, outputs, initializers }: GraphProto,
  values: Map<string, Node>,
  { nodes }: Request,
) {
  // An initializer that nothing reads has no node. One that is a placeholder's default is an input all the same.
  const stored = new Set(
    initializers.map(({ name }) => name).filter((name) => values.get(name)?.kind !== "placeholder"),
  );
  const nodeOf = ({ name }: ValueInfoProto) => {
    const node = values.get(name);
    if (!node) throw formatError(`it lists "${name}" as an input or output, but does not define it`);
    return node;
  };
  return {
    inputs: inputs.flatMap((input) => {
      const node = stored.has(input.name) ? undefined : nodeOf(input);
      return nodes.get(input.name) ?? (node?.kind === "placeholder" ? node : []);
    }),
    outputs: outputs.map(nodeOf),
  };
}

/** The options of importOnnx, checked as far as they can be without the model. */
export interface Choices {
  constants: Record<string, Value>;
  trainable: boolean | ((name: string) => unknown);
  graph: Graph | undefined;
  inputs: readonly Node[] | Record<string, Node>;
}

export function importModel(model: ModelProto, subgraphs: Subgraphs, choices: Choices): ImportedModel {
  const { constants, trainable, inputs } = choices;
  const proto = reading("the model", () => checkedGraph(model));
  const pins = readPins(proto, constants);
  const trains = typeof trainable === "function" ? trainable : trainable ? () => true : undefined;
  const request = { pins, nodes: readStandIns(proto, inputs, pins), trains };
  const restored = () => {
    const values = restore(proto, subgraphs, request);
    if (typeof trainable !== "function") return values;
    for (const [name, node] of values)
      if (node.kind === "variable" && node.trainable) node.trainable = Boolean(trainable(name));
    return values;
  };
  return reading("the model", () => {
    const isOwn = isOwnExport(model);
    const buildIn = (graph: Graph) => {
      const values = graph.asDefault(() => (isOwn ? restored() : lower(model, proto, subgraphs, request)));
      return { graph, ...interfaceOf(proto, values, request) };
    };
    const given = choices.graph;
    if (given) return building(given, () => buildIn(given));
    const graph = new Graph(graphOptions(model));
    try {
      return outsideScopes(() => buildIn(graph));
    } catch (error) {
      graph.delete();
      throw error;
    }
  });
}
