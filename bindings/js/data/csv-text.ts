/** From a file to plain text, refusing what is plainly no table. */
import { LazygradError } from "../base/errors.ts";
import { replaceEach } from "./csv-limits.ts";
import { quote, type Warnings } from "./csv-warnings.ts";
import { decodeText } from "./text.ts";

const BINARY_FORMATS: [signature: number[], what: string][] = [
  [[0x50, 0x4b, 0x03, 0x04], "a spreadsheet or a zip archive; save or unpack it as CSV"],
  [[0xd0, 0xcf, 0x11, 0xe0], "an Excel workbook; save it as CSV"],
  [[0x1f, 0x8b], "compressed with gzip; unpack it first"],
  [[0xff, 0xfe, 0x00, 0x00], "UTF-32; save it as UTF-8"],
  [[0x00, 0x00, 0xfe, 0xff], "UTF-32; save it as UTF-8"],
];

// A tag alone shows nothing, since "<DATE>" is also how some programs name a column.
const TEXT_FORMATS: [start: RegExp, what: string][] = [
  [
    /^\s*<(?:!doctype|!--|\?xml|html|[a-z][\s\S]{0,100000}?(?:<\/[\w:-]+|\/)>)/i,
    "an HTML page or XML; download the CSV file itself",
  ],
  [
    /^\s*(?:\{\s*["}]|\[\s*[[{"\]\n]|\[\s*(?:[-\d]|true|false|null)[^\]]*\]\s*(?:\n\[|$))/,
    "JSON; read it with JSON.parse, or save it as CSV",
  ],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer; run git lfs pull to get the file itself"],
  [/^(?:%PDF-|\{\\rtf)/, "PDF or rich text; save it as plain text or CSV"],
];

function refuse([, what]: [unknown, string]): never {
  throw new LazygradError("format", `parseCsv: the file is ${what}.`);
}

export function refuseOtherTextFormats(text: string): void {
  TEXT_FORMATS.filter(([start]) => start.test(text)).forEach(refuse);
}

/** The text with no byte order mark or DOS end mark, and with every line break as "\n". */
export function plainText(
  source: string | Uint8Array,
  given: string | undefined,
  warnings: Warnings,
): string {
  BINARY_FORMATS.filter(([signature]) => signature.every((byte, i) => source[i] === byte)).forEach(refuse);
  const decoded = typeof source === "string" ? undefined : decodeText(source, given);
  let text = decoded?.text ?? (source as string);
  if (text.endsWith("\x1a")) text = text.slice(0, -1);
  if (text.includes("\0")) {
    const hint = decoded ? "" : "; if it is UTF-16, pass its bytes";
    throw new LazygradError("format", `parseCsv: the file holds zero bytes, so it is not CSV text${hint}.`);
  }
  text = replaceEach(text.replace(/^\ufeff+/, ""), /\r\r?\n|\r/g, () => "\n");
  if (decoded && !given && !decoded.encoding.startsWith("utf")) {
    const { 0: word = "", index = 0 } = /\w{0,20}\P{ASCII}[^\n\t,;"]{0,20}/u.exec(text) ?? {};
    const reading = `the file is not UTF-8 and was read as ${decoded.encoding}, which gives ${quote(word)}`;
    const row = replaceEach(text.slice(0, index), /[^\n]+/g, () => "").length + 1;
    warnings.add("ambiguous", { row }, `${reading}; if that is garbled, set encoding`);
  }
  return text;
}
