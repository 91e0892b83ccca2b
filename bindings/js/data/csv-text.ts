/** From the bytes of a text file, in whichever encoding it was saved, to a string. */
import { LazygradError } from "../errors.ts";

const OTHER_FORMATS: [signature: number[], what: string][] = [
  [[0x50, 0x4b, 0x03, 0x04], "a spreadsheet or a zip archive; save or unpack it as CSV"],
  [[0xd0, 0xcf, 0x11, 0xe0], "an Excel workbook; save it as CSV"],
  [[0x1f, 0x8b], "compressed with gzip; unpack it first"],
  [[0xff, 0xfe, 0x00, 0x00], "UTF-32; save it as UTF-8"],
  [[0x00, 0x00, 0xfe, 0xff], "UTF-32; save it as UTF-8"],
];

/** Bytes 0x80 to 0x9f. Some Node releases decode them as Latin-1 control codes. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

function startsWith(bytes: Uint8Array, signature: number[]): boolean {
  return signature.every((byte, i) => bytes[i] === byte);
}

/** Without a byte order mark, UTF-16 shows in the zero halves of its digits and delimiters. */
function unicodeEncodingOf(bytes: Uint8Array): string {
  if (startsWith(bytes, [0xff, 0xfe])) return "utf-16le";
  if (startsWith(bytes, [0xfe, 0xff])) return "utf-16be";
  const sample = bytes.subarray(0, 4096);
  const zerosAt = (parity: number) => sample.filter((byte, i) => byte === 0 && i % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(even - odd) * 8 <= sample.length) return "utf-8";
  return odd > even ? "utf-16le" : "utf-16be";
}

function decode(bytes: Uint8Array): string {
  for (const [signature, what] of OTHER_FORMATS) {
    if (startsWith(bytes, signature)) throw new LazygradError("format", `parseCsv: the file is ${what}.`);
  }
  const encoding = unicodeEncodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    if (encoding !== "utf-8" || startsWith(bytes, [0xef, 0xbb, 0xbf])) {
      const name = encoding.toUpperCase();
      throw new LazygradError("format", `parseCsv: the file starts as ${name} but is cut short or damaged.`);
    }
    return new TextDecoder("windows-1252")
      .decode(bytes)
      .replace(/[\u0080-\u009f]/g, (control) => WINDOWS_1252.charAt(control.charCodeAt(0) - 0x80));
  }
}

/** The text with no byte order mark or DOS end mark, and with every line break as "\n". */
export function plainText(source: string | Uint8Array): string {
  let text = typeof source === "string" ? source : decode(source);
  if (text.endsWith("\x1a")) text = text.slice(0, -1);
  if (text.includes("\0")) {
    const hint = typeof source === "string" ? "; if it is UTF-16, pass its bytes" : "";
    throw new LazygradError("format", `parseCsv: the file holds zero bytes, so it is not CSV text${hint}.`);
  }
  return text.replace(/^\ufeff+/, "").replace(/\r\r?\n|\r/g, "\n");
}
