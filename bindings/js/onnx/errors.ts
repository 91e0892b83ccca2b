import { LazygradError } from "../base/errors.ts";

/** `reason` is the end of a sentence, which reading() begins. */
export function formatError(reason: string): LazygradError {
  return new LazygradError("format", reason);
}

/** Valid ONNX that we do not import. These are gathered, so that one error can list them all. */
export class Unsupported extends LazygradError {
  constructor(feature: string) {
    super("format", feature);
  }
}

const START = "Cannot import";

/** Runs one part of an import. Whatever the engine rejects there is a fault of the file. */
export function reading<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof LazygradError) || error.message.startsWith(START)) throw error;
    const code = error.code === "limit" || error.code === "memory" ? "limit" : "format";
    const reason =
      error instanceof Unsupported ? `it has ${error.message}` : error.message.replace(/\.$/, "");
    throw new LazygradError(code, `${START} ${place}: ${reason}.`);
  }
}
