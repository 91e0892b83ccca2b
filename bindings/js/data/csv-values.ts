/** Turns the text of cells into numbers, strings and nulls, a column at a time. */
import { areMostlyNumbers, type DecimalMark, isMissing, isNumber, readNumber } from "./csv-numbers.ts";
import type { CsvRecord } from "./csv-records.ts";
import { quote, type Warnings } from "./csv-warnings.ts";

/** A cell of a CSV file; null when it has no value. */
export type CsvCell = number | string | null;

interface Column {
  name: string;
  numeric: boolean;
  /** The decimal marks that some cell proves: "1,5" proves the comma, "1,234" proves nothing. */
  proven: Set<DecimalMark>;
  /** One ambiguity is reported for a column, since one setting settles them all. */
  doubted: boolean;
}

interface Style {
  delimiter: string;
  /** The mark that the caller set. */
  decimal: DecimalMark | undefined;
  /** The mark that the whole file proves, if it proves just one. */
  proven: DecimalMark | undefined;
}

type Warn = (kind: "missing" | "text" | "ambiguous", text: string) => void;

const SAMPLE_ROWS = 1000;

function onlyMark(marks: Set<DecimalMark>): DecimalMark | undefined {
  return marks.size === 1 ? [...marks][0] : undefined;
}

function surveyColumns(names: string[], body: CsvRecord[]): Column[] {
  const stride = Math.ceil(body.length / SAMPLE_ROWS);
  const sample = body.filter((_, i) => i % stride === 0);
  const columns = names.map((name, c): Column => {
    const filled = (records: CsvRecord[]) => records.map(({ cells }) => cells[c] ?? "").filter(Boolean);
    const sampled = filled(sample);
    const numeric = areMostlyNumbers(sampled.every(isMissing) ? filled(body) : sampled);
    return { name, numeric, proven: new Set(), doubted: false };
  });
  for (const { cells } of body) {
    columns.forEach(({ numeric, proven }, c) => {
      const text = cells[c] ?? "";
      if (!numeric || !(text.includes(".") || text.includes(","))) return;
      const hasPoint = readNumber(text, ".") !== undefined;
      if (hasPoint !== (readNumber(text, ",") !== undefined)) proven.add(hasPoint ? "." : ",");
    });
  }
  return columns;
}

/** "1,234" and "1.234" are each a fraction in one country and over a thousand in another. */
function chooseMark(text: string, column: Column, style: Style): { mark: DecimalMark; sure: boolean } {
  const written = text.includes(",") ? "," : ".";
  const own = onlyMark(column.proven);
  if (own) return { mark: own, sure: true };
  if (column.proven.size > 1) return { mark: written, sure: false };
  if (style.proven) return { mark: style.proven, sure: style.proven === written };
  if (style.delimiter === ",") return { mark: ".", sure: written === "." };
  return { mark: written, sure: written === "." && style.delimiter !== ";" };
}

function numberIn(text: string, column: Column, style: Style, warn: Warn): number | undefined {
  if (style.decimal) return readNumber(text, style.decimal);
  const point = readNumber(text, ".");
  if (!text.includes(",") && !text.includes(".")) return point;
  // Among words, "1,2" is as likely a list as a number.
  if (!column.numeric) return text.includes(",") ? undefined : point;
  const comma = readNumber(text, ",");
  const doubt = (problem: string) => {
    if (!column.doubted)
      warn("ambiguous", `${quote(text)} ${problem}; set decimal to "." or "," to settle it`);
    column.doubted = true;
  };
  if (point === undefined || comma === undefined) {
    if (comma !== undefined && column.proven.size > 1) {
      doubt(`was read as ${comma}, but the column also has decimal points`);
    }
    return point ?? comma;
  }
  const { mark, sure } = chooseMark(text, column, style);
  const [chosen, other] = mark === "." ? [point, comma] : [comma, point];
  if (!sure) doubt(`was read as ${chosen}, but could be ${other}`);
  return chosen;
}

function readCell(text: string, column: Column, style: Style, warn: Warn): CsvCell {
  const number = numberIn(text, column, style, warn);
  if (number !== undefined) {
    if (!Number.isSafeInteger(number) && /^-?\d+$/.test(text) && BigInt(number) !== BigInt(text)) {
      warn("ambiguous", `${quote(text)} has more digits than a number holds and was rounded`);
    }
    return number;
  }
  if (text === "" || (column.numeric && isMissing(text))) {
    warn("missing", text === "" ? "the cell is empty" : `${quote(text)} was read as a missing value`);
    return null;
  }
  if (column.numeric) warn("text", `${quote(text)} is not a number, though the column holds numbers`);
  else if (!column.doubted && /[%$€£¥]/.test(text) && isNumber(text.replace(/[%$€£¥]/, "").trim())) {
    warn("text", `${quote(text)} has a unit, so such cells were kept as text; remove it to get numbers`);
    column.doubted = true;
  }
  return text;
}

export function readValues(
  names: string[],
  body: CsvRecord[],
  { delimiter, decimal }: Omit<Style, "proven">,
  warnings: Warnings,
): CsvCell[][] {
  const columns = surveyColumns(names, body);
  const style = {
    delimiter,
    decimal,
    proven: onlyMark(new Set(columns.flatMap(({ proven }) => [...proven]))),
  };
  return body.map((record, index) => {
    const { row, cells } = record;
    // Letting the text go row by row halves the peak memory of a large file.
    record.cells = [];
    if (index === body.length - 1 && index > 0 && /^(grand )?(totals?|sum):?$/i.test(cells[0] ?? "")) {
      warnings.add("ambiguous", { row, index }, "this looks like a row of totals, but was kept as data");
    }
    if (columns.length === 1 && row > (body[index - 1]?.row ?? row) + 1) {
      const place = { row: row - 1, column: names[0] ?? "" };
      warnings.add(
        "skipped",
        place,
        "a blank row was left out; in a single column it may be a missing value",
      );
    }
    return columns.map((column, c) =>
      readCell(cells[c] ?? "", column, style, (kind, text) =>
        warnings.add(kind, { row, index, column: column.name }, text),
      ),
    );
  });
}
