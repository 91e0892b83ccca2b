// The public API of "lazygrad/onnx". docs/formats.md says what is written and what can be read.
import { type Bytes, checkBytes } from "../files/bytes.ts";
import { mistakenFile } from "../files/mistaken.ts";
import { checkFetches } from "../files/walk.ts";
import { type Fetches, LazygradError, type Value } from "../index.ts";
import { checkBoolean, checkCount, checkOptions, isRecord, mustBe, show } from "../internal.ts";
import { formatError, reading } from "./errors.ts";
import { modelOf } from "./export/model.ts";
import { attachExternalData } from "./import/external.ts";
import { type ImportedModel, importModel } from "./import/model.ts";
import { MODEL } from "./proto/messages.ts";
import { decode, encode } from "./proto/wire.ts";

export type { ImportedModel };

export interface ImportOptions {
  /** Values for named inputs, which become constants. An input that decides a shape must be pinned. */
  constants?: Record<string, Value>;
  /** Makes the model's weights variables that optimizers train. Literals and running statistics stay still. */
  trainable?: boolean;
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

/**
 * Reads an ONNX model into a new graph. Each value of the model is a node of that name.
 * @example const { inputs: [x], outputs: [y] } = importOnnx(await readFile("model.onnx"));
 */
export function importOnnx(bytes: Bytes, options?: ImportOptions): ImportedModel {
  checkCount("importOnnx", arguments, 2);
  const file = checkBytes(bytes, "The first argument of importOnnx");
  const known = ["constants", "trainable", "externalData"] as const;
  const { constants = {}, trainable = false, externalData = {} } = checkOptions(options, known, "importOnnx");
  if (!isRecord(constants))
    throw mustBe("The option constants", "an object of input names and values", constants);
  if (!isRecord(externalData))
    throw mustBe("The option externalData", "an object of file names and bytes", externalData);
  const files = new Map(
    Object.entries(externalData).map(([name, data]) => [name, checkBytes(data, `The file ${show(name)}`)]),
  );
  checkBoolean(trainable, "The option trainable");
  checkModelSize(file.length);
  const model = reading("the model", () => {
    const other = mistakenFile(file);
    if (other) throw formatError(`it is ${other}`);
    const decoded = decode(MODEL, file);
    attachExternalData(decoded, files);
    return decoded;
  });
  return importModel(model, constants, trainable);
}
