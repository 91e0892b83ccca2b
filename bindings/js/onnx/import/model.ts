// Reads a model into a new graph: exactly, if it is an unedited export of ours, and else op by op.
import { outsideScopes } from "../../graph/open-scopes.ts";
import { Graph, type Node, type Value } from "../../index.ts";
import { formatError, reading } from "../errors.ts";
import type { GraphProto, ModelProto, ValueInfoProto } from "../proto/messages.ts";
import { DOMAIN, DOMAIN_VERSION, fingerprint, lookUp, ModelKey } from "../records.ts";
import { readPins } from "./inputs.ts";
import { lower } from "./lower.ts";
import { restore } from "./restore.ts";
import { highestVersion } from "./steps.ts";

export interface ImportedModel {
  /** A new graph that holds the model. */
  graph: Graph;
  /** The placeholders, in the model's order. Initializers and pinned inputs are left out. */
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

function interfaceOf({ inputs, outputs, initializers }: GraphProto, values: Map<string, Node>) {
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
    inputs: inputs
      .filter(({ name }) => !stored.has(name))
      .map(nodeOf)
      .filter(({ kind }) => kind === "placeholder"),
    outputs: outputs.map(nodeOf),
  };
}

export function importModel(
  model: ModelProto,
  constants: Record<string, Value>,
  trainable: boolean,
): ImportedModel {
  const proto = reading("the model", () => checkedGraph(model));
  const pins = readPins(proto, constants);
  return reading("the model", () => {
    const build = isOwnExport(model)
      ? () => restore(proto, pins)
      : () => lower(model, proto, pins, trainable);
    const graph = new Graph(graphOptions(model));
    try {
      return {
        graph,
        ...interfaceOf(
          proto,
          graph.asDefault(() => outsideScopes(build)),
        ),
      };
    } catch (error) {
      graph.delete();
      throw error;
    }
  });
}
