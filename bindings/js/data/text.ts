/** From the bytes of a text file to a string. */
import { analyse } from "chardet";
import { checkCount, checkOptions } from "../base/arguments.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import { type Bytes, checkBytes } from "../files/bytes.ts";

export interface DecodedText {
  text: string;
  /** The name of the encoding that was used, such as "utf-8" or "shift_jis". */
  encoding: string;
  /** Whether that is a guess from the letters' frequencies, which a person should check. */
  guessed: boolean;
}

const SAMPLE_BYTES = 1 << 16;
/** Below this, out of 100, chardet takes a few Western accents for almost anything. */
const LEAST_CONFIDENCE = 40;

function decoderFor(encoding: string, fatal: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch {
    throw mustBe("The option encoding", 'a name that TextDecoder knows, such as "utf-8" or "gbk"', encoding);
  }
}

/** The text, or undefined if `fatal` and the bytes do not suit the encoding. */
function decode(bytes: Uint8Array, encoding: string, fatal: boolean): string | undefined {
  const decoder = decoderFor(encoding, fatal);
  try {
    // Unless it streams, Node reads Windows-1252 as Latin-1.
    const stream = decoder.encoding === "windows-1252";
    return decoder.decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

function detect(bytes: Uint8Array): string {
  // Only bytes beyond ASCII tell encodings apart, and they may come late.
  const start =
    bytes.lastIndexOf(
      0x0a,
      bytes.findIndex((byte) => byte > 0x7f),
    ) + 1;
  const [best] = analyse(bytes.subarray(start, start + SAMPLE_BYTES));
  return best?.confidence >= LEAST_CONFIDENCE ? best.name : "windows-1252";
}

/** chardet knows UTF-16 only by its mark. With or without one, its separators show in just one byte order. */
function unicodeFormOf(bytes: Uint8Array): string {
  const separators = (form: string) =>
    decode(bytes.subarray(0, SAMPLE_BYTES), form, false)?.match(/[\t\n\r,;]/g)?.length ?? 0;
  return ["utf-16le", "utf-16be"].find((form) => 2 * separators(form) > separators("utf-8")) ?? "utf-8";
}

/** Reads a text file in the given encoding, or else in the one it seems to have. */
export function decodeText(source: Bytes, options?: { encoding?: string | undefined }): DecodedText {
  checkCount("decodeText", arguments, 2);
  const bytes = checkBytes(source, "The file of decodeText");
  const { encoding: given } = checkOptions(options, ["encoding"], "decodeText");
  let name = given ?? unicodeFormOf(bytes);
  let text = decode(bytes, name, true);
  if (text === undefined && !given && name === "utf-8") {
    name = detect(bytes);
    if (name.startsWith("UTF-32")) throw new LazygradError("format", "The file is UTF-32; save it as UTF-8.");
    text = decode(bytes, name, name.startsWith("UTF"));
  }
  const { encoding } = decoderFor(name, true);
  if (text === undefined) {
    const advice = "If it is in another encoding, set the option encoding.";
    throw new LazygradError(
      "format",
      `The file was read as ${encoding.toUpperCase()} but is cut short or damaged. ${advice}`,
    );
  }
  return { text, encoding, guessed: !given && !encoding.startsWith("utf") };
}
