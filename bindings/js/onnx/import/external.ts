// Tensors whose bytes are in a file beside the model.
import { formatError } from "../errors.ts";
import type { TensorProto } from "../proto/messages.ts";
import { lookUp } from "../records.ts";

/** Gives a tensor its bytes, if they are in one of `files`. */
export function attachExternalData(tensor: TensorProto, files: ReadonlyMap<string, Uint8Array>): void {
  const location = lookUp(tensor.externalData, "location");
  const file = location === undefined ? undefined : files.get(location);
  if (!file) return;
  const offset = Number(lookUp(tensor.externalData, "offset") ?? 0);
  const length = Number(lookUp(tensor.externalData, "length") ?? file.length - offset);
  if (!(offset >= 0 && length >= 0 && offset + length <= file.length)) {
    throw formatError(`"${tensor.name}" lies outside the ${file.length} bytes of "${location}"`);
  }
  tensor.rawData = file.subarray(offset, offset + length);
}
