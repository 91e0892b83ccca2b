/** Finds the table among a file's rows: titles above it, its header, notes in and below it. */
import { LazygradError } from "../base/errors.ts";
import { checkTableSize } from "./csv-limits.ts";
import { areMostlyNumbers, isNumber, isWord } from "./csv-numbers.ts";
import { type CsvRecord, usualWidth } from "./csv-records.ts";
import { quote, type Warnings } from "./csv-warnings.ts";

/** What the data rows look like, judged from rows that are unlikely to be titles. */
interface Pattern {
  width: number;
  numeric: boolean[];
}

const MAX_TITLE_ROWS = 50;
/** What people write where a number should be. */
const NO_UNIT = /^(?:unknown|missing|error|[-+]?inf(?:inity)?|[<>] ?[\d.,]+|#.+[!?])$/i;

/** The number of cells up to the last filled one. Spreadsheets pad every row with empty cells. */
function extentOf({ cells }: CsvRecord): number {
  let extent = cells.length;
  while (extent > 0 && cells[extent - 1] === "") extent--;
  return extent;
}

function widestExtent(records: CsvRecord[]): number {
  return records.reduce((widest, record) => Math.max(widest, extentOf(record)), 0);
}

function patternOf(records: CsvRecord[]): Pattern {
  const first = records.slice(0, 4 * MAX_TITLE_ROWS);
  const isData = (record: CsvRecord) => !record.cells[0].startsWith("# ");
  const top = first.some(isData) ? first.filter(isData) : first;
  const length = usualWidth(top.slice(top.length >> 1));
  const regular = top.filter(({ cells }) => cells.length === length);
  const sample = regular.slice(regular.length >> 1);
  const width = widestExtent(sample);
  const column = (c: number) => sample.map(({ cells }) => cells[c] ?? "");
  return { width, numeric: Array.from({ length: width }, (_, c) => areMostlyNumbers(column(c))) };
}

function isComment({ cells }: CsvRecord): boolean {
  return /^#(?![A-Z\d/]+[!?]?$|[\da-f]{6}$)./.test(cells[0] ?? "");
}

/** One cell of text where the table has several cells. */
function isNote(record: CsvRecord, { width }: Pattern): boolean {
  return width > 1 && extentOf(record) === 1 && isWord(record.cells[0] ?? "");
}

/** Words where the data has numbers. A row with a fraction beside such a word is data with a typing slip. */
function isLabels({ cells }: CsvRecord, { numeric }: Pattern): boolean {
  const above = cells.filter((_, c) => numeric[c]);
  const words = above.filter(isWord).length;
  const numbers = above.filter(isNumber);
  return words > 0 && (words > numbers.length || numbers.every((cell) => /^\d+$/.test(cell)));
}

/** "country, 2019, 2020", or ", 0, 1" as pandas writes it: a header although it is numbers. */
function isNumberedHeader({ cells: [first = "", ...rest] }: CsvRecord): boolean {
  const start = Number(rest[0]);
  const countsUp = rest.length > (first ? 1 : 0) && rest.every((cell, i) => cell === String(start + i));
  return countsUp && (first === "" ? start === 0 : isWord(first) && start >= 1800 && start <= 2100);
}

/** Whole numbers unlike the data below them: years, a count, or any above fractions. */
function mayBeNames(first: CsvRecord, below: CsvRecord[], { numeric }: Pattern): boolean {
  const numbersOf = ({ cells }: CsvRecord) => cells.filter((_, c) => numeric[c]);
  const all = (pattern: RegExp) => (record: CsvRecord) =>
    numbersOf(record).every((cell) => pattern.test(cell));
  const [areWhole, areYears] = [all(/^\d*$/), all(/^(?:1[89]|20)\d\d$/)];
  const names = numbersOf(first);
  if (below.length === 0 || !areWhole(first) || new Set(names).size < names.length) return false;
  const countsFrom = (start: number, cells: string[]) =>
    cells.length > 2 && cells.every((cell, c) => cell === String(start + c));
  const counts = countsFrom(0, names) || countsFrom(0, first.cells) || (!numeric[0] && countsFrom(1, names));
  const rest = below.flatMap(numbersOf);
  const fractions = 2 * rest.filter((cell) => /[.,]/.test(cell)).length > rest.length;
  const standsOut = fractions && (names.length > 1 || `${first.cells}` === "0");
  return counts || standsOut || (areYears(first) && !below.every(areYears));
}

/** "Rainfall, 2024" above "month, depth". Units under "country, 2019, 2020" would leave a gap or repeat. */
function isDatedTitle(upper: CsvRecord, { cells }: CsvRecord): boolean {
  return upper.cells.some(isNumber) && cells.every(isWord) && new Set(cells).size === cells.length;
}

/** The header among the rows above the first full row of data, or -1. */
function findLabels(records: CsvRecord[], pattern: Pattern): number {
  let best = -1;
  for (const [i, record] of records.slice(0, MAX_TITLE_ROWS).entries()) {
    if (isNote(record, pattern)) continue;
    if (!isLabels(record, pattern)) {
      if (extentOf(record) >= pattern.width && !isComment(record)) break;
      continue;
    }
    const rival = records[best];
    const extent = (candidate: CsvRecord) => Math.min(extentOf(candidate), pattern.width);
    // Of two rows as wide, the upper holds the names and the lower the units, unless it stands apart.
    const standsApart = (upper: CsvRecord) =>
      record.row - upper.row > i - best ||
      isComment(upper) ||
      isDatedTitle(upper, record) ||
      pattern.width === 1 ||
      (extentOf(upper) > pattern.width && extentOf(record) === pattern.width);
    if (
      !rival ||
      extent(record) > extent(rival) ||
      (extent(record) === extent(rival) && standsApart(rival))
    ) {
      best = i;
    }
  }
  return best;
}

/** Where the table starts, and whether it starts with a header. */
function findStart(
  records: CsvRecord[],
  pattern: Pattern,
  hasHeader: boolean | undefined,
  warnings: Warnings,
): [number, boolean] {
  const labels = findLabels(records, pattern);
  const doubt = (record: CsvRecord) =>
    warnings.add(
      "ambiguous",
      record,
      "this row has numbers but was read as the header; if it is data, set header to false",
    );
  if (labels >= 0) {
    if (records[labels].cells.some((cell, c) => pattern.numeric[c] && isNumber(cell))) doubt(records[labels]);
    return [labels, true];
  }
  const hasNumbers = pattern.numeric.includes(true);
  const isTitle = (record: CsvRecord) =>
    hasNumbers
      ? isNote(record, pattern) && (record.cells.length === 1 || pattern.numeric[0])
      : isNote(record, pattern) || record.cells.length < pattern.width;
  const start = records.findIndex((record) => !isTitle(record));
  const first = records[start];
  if (!first) return [0, !hasNumbers];
  if (isNumberedHeader(first)) {
    doubt(first);
    return [start, true];
  }
  if (hasNumbers) {
    if (
      hasHeader === undefined &&
      mayBeNames(first, records.slice(start + 1, start + MAX_TITLE_ROWS), pattern)
    ) {
      warnings.add(
        "ambiguous",
        first,
        "this row was read as data; if it names the columns, set header to true",
      );
    }
    return [start, false];
  }
  // Among nothing but words, a row is data if its words come again below it.
  const below = records.slice(start + 1, start + 1000).filter(({ cells }) => `${cells}` !== `${first.cells}`);
  return [start, !below.some(({ cells }) => cells.some((cell, c) => cell && cell === first.cells[c]))];
}

function withoutNotes(body: CsvRecord[], header: CsvRecord | undefined, pattern: Pattern) {
  let end = body.length;
  while (end > 1 && isNote(body[end - 1], pattern)) end--;
  // In a table that starts with a text column, a lone name may be a row with its other cells missing.
  const hasFooter = pattern.numeric[0] || (body[end]?.row ?? 0) > (body[end - 1]?.row ?? 0) + 1;
  const repeatsHeader = ({ cells }: CsvRecord) =>
    header && isLabels(header, pattern) && header.cells.every((name, c) => name === cells[c]);
  const isUnits = (record: CsvRecord) => {
    const above = record.cells.filter((_, c) => pattern.numeric[c]);
    // A column of text has no unit, so a row that names something there is data.
    const names = record.cells.some((cell, c) => !pattern.numeric[c] && isWord(cell) && !/^[([]/.test(cell));
    const hasValues = record.cells.some((cell) => isNumber(cell) || NO_UNIT.test(cell));
    return header && above.length > 1 && above.some(isWord) && !hasValues && !names;
  };
  return body.filter((record, i) => {
    if (i === 0 && isUnits(record)) return false;
    const isRemark = isComment(record) && (pattern.numeric[0] || isNote(record, pattern));
    return !(hasFooter && i >= end) && !isRemark && !repeatsHeader(record);
  });
}

function columnNames(header: CsvRecord | undefined, from: number, to: number, warnings: Warnings): string[] {
  const given = Array.from({ length: to - from }, (_, c) => header?.cells[from + c] ?? "");
  if (given[0]) given[0] = given[0].replace(/^# +(?!of )/, "");
  const taken = new Set(given);
  const uses = new Map<string, number>();
  return given.map((name, c) => {
    const base = name || `column ${c + 1}`;
    let use = (uses.get(base) ?? 0) + 1;
    const numbered = () => (use === 1 ? base : `${base} ${use}`);
    if (name === "" || use > 1) while (taken.has(numbered())) use++;
    const column = numbered();
    uses.set(base, use);
    taken.add(column);
    if (header && column !== name) {
      const fault = name ? `the name ${quote(name)} is used twice` : "the column has no name";
      warnings.add("renamed", { row: header.row, column }, `${fault}, so it was given this one`);
    }
    return column;
  });
}

function checkWidths(body: CsvRecord[], width: number, source: string): void {
  const long = body.find((record) => extentOf(record) > width);
  if (!long) return;
  const problem = `row ${long.row} has ${extentOf(long)} cells, but ${source} ${width}`;
  const advice =
    "put quotes around a cell that holds the delimiter, give R's row names a header, or set delimiter or header";
  throw new LazygradError("format", `parseCsv: ${problem}, so column ${width + 1} is in doubt; ${advice}.`);
}

/** The column names, and the data rows with one cell for each. */
export function findTable(
  records: CsvRecord[],
  hasHeader: boolean | undefined,
  warnings: Warnings,
): { columns: string[]; body: CsvRecord[] } {
  const pattern = patternOf(records);
  // With header: false a row of words is data, so only lone cells above it count as titles.
  const [start, headed] =
    hasHeader === false
      ? [records.findIndex((record) => record.cells.length > 1 || !isNote(record, pattern)), false]
      : findStart(records, pattern, hasHeader, warnings);
  const header = (hasHeader ?? headed) ? records[start] : undefined;
  const body = withoutNotes(records.slice(header ? start + 1 : start), header, pattern);

  let next = 0;
  for (const record of records) {
    if (record === body[next]) next++;
    else if (record !== header) {
      warnings.add(
        "skipped",
        record,
        `${quote(record.cells.find(Boolean) ?? "")} is not data and was left out`,
      );
    }
  }

  if (header) checkWidths(body, header.cells.length, "the header has");
  else checkWidths(body, usualWidth(body), "most rows have");
  // Empty columns at either side are the margins of a spreadsheet.
  const table = header ? [header, ...body] : body;
  const to = widestExtent(table);
  const from = table.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), to);
  checkTableSize(body.length, to - from);
  const columns = columnNames(header, from, to, warnings);
  for (const record of body) {
    if (from > 0 || record.cells.length !== to)
      record.cells = columns.map((_, c) => record.cells[from + c] ?? "");
  }
  return { columns, body };
}
