/** Numbers as people write them. */

export type DecimalMark = "." | ",";

function numberPattern(decimal: string, group: string): RegExp {
  const grouped = `[1-9]\\d{0,2}([${group}'’ \\u00a0\\u2009\\u202f])\\d{3}(?:\\1\\d{3}){0,6}`;
  const digits = `(?:\\d+|${grouped})(?:[${decimal}]\\d*)?|[${decimal}]\\d+`;
  return new RegExp(`^[-+−]?(?:${digits})(?:[eE][-+]?\\d+)?$`);
}

const PATTERNS = { ".": numberPattern(".", ","), ",": numberPattern(",", ".") };
const SMALL_INTEGER = /^-?\d{1,15}$/;
const MISSING_MARKS = /^(?:|na|n\/a|n\.a\.|#n\/a|nan|null|none|[-–—?.])$/i;

/** The finite number that `text` spells with this decimal mark, else undefined. */
export function readNumber(text: string, decimal: DecimalMark): number | undefined {
  if (SMALL_INTEGER.test(text)) return Number(text);
  const match = PATTERNS[decimal].exec(text);
  if (!match) return undefined;
  const ungrouped = match[1] ? text.replaceAll(match[1], "") : text;
  const value = Number(ungrouped.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? value : undefined;
}

export function isNumber(text: string): boolean {
  return (readNumber(text, ".") ?? readNumber(text, ",")) !== undefined;
}

/** Empty, or one of the words that statistics programs write for "no value". */
export function isMissing(text: string): boolean {
  return MISSING_MARKS.test(text);
}

export function isWord(text: string): boolean {
  return !isNumber(text) && !isMissing(text);
}

/** Whether there are numbers among the cells, and at least as many as words. */
export function areMostlyNumbers(cells: string[]): boolean {
  const numbers = cells.filter(isNumber).length;
  return numbers > 0 && (2 * numbers >= cells.length || numbers >= cells.filter(isWord).length);
}
