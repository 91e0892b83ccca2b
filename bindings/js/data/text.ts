/** From the bytes of a text file to a string. */
import { analyse } from "chardet";
import { LazygradError, mustBe } from "../base/errors.ts";

const SAMPLE_BYTES = 1 << 16;
/** A table has too few words for chardet to tell Latin alphabets apart: it takes "£5" for the Polish "Ł5". */
const TOLD_APART = /^(UTF-8|UTF-16|GB|Shift_JIS|Big5|EUC|KOI8|ISO-8859-[5-8]|windows-(874|125[1356]))/;

/** Undefined if the bytes do not suit the encoding. */
function decode(bytes: Uint8Array, name: string): { text: string; encoding: string } | undefined {
  try {
    const decoder = new TextDecoder(name, { fatal: true });
    // Unless it streams, Node reads Windows-1252 as Latin-1.
    const { encoding } = decoder;
    return { text: decoder.decode(bytes, { stream: encoding === "windows-1252" }), encoding };
  } catch (error) {
    if ((error as Error).name !== "RangeError") return undefined;
    throw mustBe("The encoding of parseCsv", 'a name that TextDecoder knows, such as "utf-8" or "gbk"', name);
  }
}

/** chardet misses UTF-16 with no mark, and UTF-8 with few accents. Separators show in just one of the forms. */
function unicodeFormOf(bytes: Uint8Array): string {
  const separators = (form: string) =>
    new TextDecoder(form).decode(bytes.subarray(0, SAMPLE_BYTES)).match(/[\n,;]|^[ -~]/g)?.length ?? 0;
  return ["utf-16le", "utf-16be"].find((form) => 2 * separators(form) > separators("utf-8")) ?? "utf-8";
}

function detect(bytes: Uint8Array): string {
  const firstLetter = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(bytes.lastIndexOf(0x0a, firstLetter) + 1).subarray(0, SAMPLE_BYTES);
  const [best] = analyse(sample);
  return best?.confidence >= 45 && TOLD_APART.test(best.name) ? best.name : "windows-1252";
}

export function decodeText(bytes: Uint8Array, given: string | undefined): { text: string; encoding: string } {
  let name = given ?? unicodeFormOf(bytes);
  let decoded = decode(bytes, name);
  if (!decoded && !given && name === "utf-8") {
    name = detect(bytes);
    decoded = decode(bytes, name);
  }
  if (decoded) return decoded;
  const problem = `the file was read as ${name.toUpperCase()} but is cut short or damaged`;
  throw new LazygradError("format", `parseCsv: ${problem}; if it is in another encoding, set encoding.`);
}
