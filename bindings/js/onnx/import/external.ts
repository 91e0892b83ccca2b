// Tensors whose bytes are in a file beside the model.
import { formatError } from "../errors.ts";
import type { ModelProto, TensorProto } from "../proto/messages.ts";
import { externalLocation } from "../proto/tensors.ts";
import { lookUp } from "../records.ts";
import type { Subgraphs } from "./subgraphs.ts";

function tensorsIn({ graph, functions }: ModelProto, subgraphs: Subgraphs): TensorProto[] {
  const graphs = [...(graph ? [graph] : []), ...subgraphs.values()];
  const attributes = [
    ...[...graphs, ...functions].flatMap((body) => body.nodes).flatMap((node) => node.attributes),
    ...functions.flatMap(({ defaults }) => defaults),
  ];
  const sparse = [
    ...graphs.flatMap((body) => body.sparseInitializers),
    ...attributes.flatMap(({ sparse }) => sparse ?? []),
  ];
  return [
    ...graphs.flatMap((body) => body.initializers),
    ...attributes.map(({ tensor }) => tensor),
    ...sparse.flatMap(({ values, indices }) => [values, indices]),
  ].filter((tensor) => tensor !== undefined);
}

/** Gives each tensor of the model its bytes, if they are in one of `files`. */
export function attachExternalData(
  model: ModelProto,
  subgraphs: Subgraphs,
  files: ReadonlyMap<string, Uint8Array>,
): void {
  for (const tensor of files.size ? tensorsIn(model, subgraphs) : []) {
    const location = externalLocation(tensor);
    const file = location === undefined ? undefined : files.get(location);
    if (!file) continue;
    const offset = Number(lookUp(tensor.externalData, "offset") ?? 0);
    const length = Number(lookUp(tensor.externalData, "length") ?? file.length - offset);
    if (!(offset >= 0 && length >= 0 && offset + length <= file.length)) {
      throw formatError(`"${tensor.name}" lies outside the ${file.length} bytes of "${location}"`);
    }
    tensor.rawData = file.subarray(offset, offset + length);
  }
}
