import type { Range } from "../types.ts";
import { reject } from "./tree.ts";

const ESCAPES = new Map(
  Object.entries({
    n: "\n",
    t: "\t",
    r: "\r",
    a: "\x07",
    b: "\b",
    f: "\f",
    v: "\v",
    "\n": "",
    "\\": "\\",
    "'": "'",
    '"': '"',
  }),
);
const LONGEST_NUMBER = 1000;

export function readNumber(text: string, range: Range): bigint | number {
  const digits = text.replaceAll("_", "");
  if (digits.length > LONGEST_NUMBER) reject("This number has too many digits.", range);
  if (/^(\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/i.test(digits)) return BigInt(digits);
  const value = Number(digits);
  return Number.isNaN(value) ? reject(`${text} is not a number the playground can use.`, range) : value;
}

/** Where the contents of a string literal lie within it, and whether backslashes are plain. */
export function stringLayout(text: string, range: Range): { start: number; end: number; raw: boolean } {
  const [opening = "", prefix = "", quote = ""] = /^([a-z]*)("""|'''|"|')/i.exec(text) ?? [];
  const end = text.length - quote.length;
  if (end < opening.length || !text.endsWith(quote)) reject("This string has no closing quote.", range);
  if (/b/i.test(prefix)) reject("The playground's Python has no bytes.", range);
  return { start: opening.length, end, raw: /r/i.test(prefix) };
}

export function readEscapes(text: string, range: Range): string {
  const escapes = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|([\s\S]))/g;
  return text.replace(escapes, (whole, octal?: string, hex?: string, letter = "") => {
    if (octal) return String.fromCodePoint(Number.parseInt(octal, 8));
    if (hex) return String.fromCodePoint(Number.parseInt(hex.slice(1), 16));
    if ("xuUN".includes(letter)) reject(`The playground cannot read the escape ${whole} here.`, range);
    return ESCAPES.get(letter) ?? whole;
  });
}
