import type { Range } from "../types.ts";
import { reject } from "./tree.ts";

const ESCAPES = new Map(
  Object.entries({ n: "\n", t: "\t", r: "\r", "\n": "", "\\": "\\", "'": "'", '"': '"' }),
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
  return { start: opening.length, end, raw: /r/i.test(prefix) };
}

export function readEscapes(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[\s\S])/g, (whole, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES.get(code) ?? whole),
  );
}
