/** Finds the delimiter, and splits text into rows of trimmed cells with Papa Parse. */
import Papa from "papaparse";
import { LazygradError } from "../base/errors.ts";
import { checkTextSize, replaceEach } from "./csv-limits.ts";
import { type DecimalMark, isNumber, readNumber } from "./csv-numbers.ts";
import { quote, type Warnings } from "./csv-warnings.ts";

/** A row of the file that is not blank. */
export interface CsvRecord {
  /** From 1, blank rows counted. */
  row: number;
  cells: string[];
}

/** The likelier come first: a file with a semicolon on every line keeps its commas for decimals. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
const SAMPLE_LENGTH = 1 << 20;

/** Papa Parse sees a quote only at the very start of a cell, so the spaces before one have to go. */
function withoutPadding(text: string, delimiter: string): string {
  if (delimiter === " ") {
    return replaceEach(
      text,
      /("[^"]*")|^[ \t]+|([ \t]{2,}|\t)/gm,
      ([, quoted, gap]) => quoted ?? (gap ? " " : ""),
    );
  }
  if (!/[ \t]"/.test(text)) return text;
  const escaped = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const padding = delimiter === "\t" ? " " : " \\t";
  const quotedCell = new RegExp(`(^|[${escaped}\\n])[${padding}]*((?:"[^"]*"){1,10000})`, "g");
  return replaceEach(text, quotedCell, ([, before, cell]) => before + cell);
}

function split(text: string, delimiter: string, preview = 0): { records: CsvRecord[]; badRow?: number } {
  const records: CsvRecord[] = [];
  let row = 0;
  let badRow: number | undefined;
  Papa.parse<string[]>(`${withoutPadding(text, delimiter)}\n`, {
    delimiter,
    newline: "\n",
    step: ({ data, errors }, parser) => {
      row++;
      if (errors.length > 0) badRow = row;
      const cells = data.map((cell) => cell.trim());
      if (delimiter === " " && cells.at(-1) === "") cells.pop();
      if (badRow === undefined && cells.some((cell) => cell !== "")) records.push({ row, cells });
      if (badRow !== undefined || (preview > 0 && records.length >= preview)) parser.abort();
    },
  });
  return badRow === undefined ? { records } : { records, badRow };
}

/** The commonest number of cells in a row; of two as common, the larger. */
export function usualWidth(records: CsvRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [commonest] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return commonest?.[0] ?? 0;
}

/** The right delimiter makes rows of one length and leaves numbers whole. Zero for one that does neither. */
function fitOf(records: CsvRecord[]): number {
  const divided = records.filter(({ cells }) => cells.length > 1);
  const width = usualWidth(divided);
  const regular = divided.filter(({ cells }) => cells.length === width);
  // A title may outnumber a short table's rows, but then the table still ends the file.
  const endsTheFile = regular.length > 1 && regular.at(-1) === records.at(-1) && records.length < 20;
  if (divided.length === 0 || (2 * divided.length < records.length && !endsTheFile)) return 0;
  const cells = records.flatMap((record) => record.cells);
  const numericShare = cells.filter(isNumber).join("").length / cells.join("").length;
  // A list or a decimal comma in the data can mislead, but seldom shows in a header.
  const startsCleanly = !DELIMITERS.some((other) => regular[0].cells.some((cell) => cell.includes(other)));
  return regular.length / records.length + numericShare + Number(startsCleanly);
}

/** "price", "1,5", "2,25" could be a title above two columns, but is far more often one column. */
function isOneColumnOfDecimals(byComma: CsvRecord[]): boolean {
  const lines = byComma.map(({ cells }) => cells.join(","));
  const start = lines.findIndex(isNumber);
  const numbers = lines.slice(start);
  return (
    start >= 0 &&
    byComma.slice(0, start).every(({ cells }) => cells.length === 1) &&
    byComma.some(({ cells }) => cells.length === 1) &&
    numbers.every((line) => readNumber(line, ",") !== undefined)
  );
}

/** Whether columns are lined up with spaces, as NumPy's savetxt writes them. "1 200" may also be one number. */
function isSpaced(sample: string, warnings: Warnings): boolean {
  const records = split(sample, " ", SAMPLE_ROWS).records.filter(({ cells }) => !/^[#%]/.test(cells[0]));
  const lower = records.slice(records.length >> 1);
  const most = (test: (cells: string[]) => boolean) =>
    2 * lower.filter(({ cells }) => cells.length > 1 && test(cells)).length > lower.length;
  if (most((cells) => cells.filter(isNumber).length > 1 && !isNumber(cells.join(" ")))) return true;
  const width = usualWidth(lower);
  const spaced =
    most((cells) => cells.some(isNumber)) && records.every(({ cells }) => cells.length === width);
  const doubtful = records.find(({ cells }) => cells.length === width && cells.some(isNumber));
  const grouped = lower.some(({ cells }) => cells.length > 1 && isNumber(cells.join(" ")));
  const regular = records.filter(({ cells }) => cells.length === width);
  if (doubtful && width > 1 && (spaced ? grouped : 2 * regular.length > records.length)) {
    const text = doubtful.cells.join(" ");
    const readings = [
      `${width} cells`,
      isNumber(text) ? `the one number ${doubtful.cells.join("")}` : "one cell",
    ];
    const [chosen, other] = spaced ? readings : readings.reverse();
    const advice = `for ${other}, set delimiter to ${spaced ? '";"' : '" "'}`;
    warnings.add("ambiguous", doubtful, `${quote(text)} was read as ${chosen}; ${advice}`);
  }
  return spaced;
}

export function detectDelimiter(text: string, decimal: DecimalMark | undefined, warnings: Warnings): string {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const trials = DELIMITERS.map((delimiter) => {
    const { records } = split(sample, delimiter, SAMPLE_ROWS);
    return { delimiter, records, fit: fitOf(records) };
  });
  const best = trials.reduce((a, b) => (b.fit > a.fit ? b : a));
  if (best.fit === 0) return isSpaced(sample, warnings) ? " " : ";";
  const straddling = best.records[0].cells.find((cell) => /^\D+,\d/.test(cell));
  if (best.delimiter !== "," && straddling && !sample.includes('"')) {
    const advice = 'if its comma separates two columns, set delimiter to ","';
    warnings.add("ambiguous", best.records[0], `${quote(straddling)} was read as one cell; ${advice}`);
  }
  if (best.delimiter !== "," || decimal === "." || !isOneColumnOfDecimals(best.records))
    return best.delimiter;
  if (decimal === ",") return ";";
  const row = best.records.find(({ cells }) => cells.length > 1)?.row ?? 1;
  const advice = 'if it separates two columns, set delimiter to ","';
  warnings.add("ambiguous", { row }, `the comma was read as a decimal mark in a single column; ${advice}`);
  return ";";
}

/** The "#" of "# x y" marks a comment or NumPy's header. It is a cell only if the rows have one to match. */
function withHashesJoined(records: CsvRecord[]): CsvRecord[] {
  const isMarked = ({ cells }: CsvRecord) => /^[#%]+$/.test(cells[0]);
  const width = usualWidth(records.filter((record) => !isMarked(record)));
  for (const record of records.filter(isMarked)) {
    // savetxt writes a header as it was given, which is often with commas.
    const [first, ...rest] = record.cells.slice(1).flatMap((cell) => cell.split(",").filter(Boolean));
    if (first && rest.length + 2 !== width) record.cells = [`# ${first}`, ...rest];
  }
  return records;
}

export function readRecords(text: string, delimiter: string): CsvRecord[] {
  checkTextSize(text, delimiter);
  const { records, badRow } = split(text, delimiter);
  if (badRow === undefined) return delimiter === " " ? withHashesJoined(records) : records;
  const rule = 'a quote inside a quoted cell is written twice ("")';
  throw new LazygradError("format", `parseCsv: row ${badRow} has a quoted cell that is not closed; ${rule}.`);
}
