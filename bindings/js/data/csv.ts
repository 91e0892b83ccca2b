import { checkBoolean, checkChoice, checkCount, checkOptions } from "../base/arguments.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import { type Bytes, checkBytes } from "../files/bytes.ts";
import { findTable } from "./csv-layout.ts";
import { checkFileSize } from "./csv-limits.ts";
import { detectDelimiter, readRecords } from "./csv-records.ts";
import { plainText, refuseOtherTextFormats } from "./csv-text.ts";
import { type CsvCell, readValues } from "./csv-values.ts";
import { type CsvWarning, Warnings } from "./csv-warnings.ts";

/** Each option is detected from the file unless it is given. */
export interface CsvOptions {
  /** One character between cells. A space stands for any run of spaces and tabs. */
  delimiter?: string | undefined;
  /** The decimal mark. The other of the two then groups thousands. */
  decimal?: "." | "," | undefined;
  /** Whether the table starts with a row of column names. */
  header?: boolean | undefined;
  /** How bytes spell text: a name that TextDecoder knows, such as "gbk". Text that is a string needs none. */
  encoding?: string | undefined;
}

export interface CsvTable {
  /** Distinct names: the header's, or "column 1", "column 2" and so on. */
  columns: string[];
  /** One cell for each column in every row. */
  rows: CsvCell[][];
  warnings: CsvWarning[];
}

/**
 * Reads a CSV file as people save them. Pass its bytes to have the encoding detected.
 * A missing cell is null, never 0, and every guess that could be wrong is in `warnings`.
 */
export function parseCsv(source: string | Bytes, options: CsvOptions = {}): CsvTable {
  checkCount("parseCsv", arguments, 2);
  const known = ["delimiter", "decimal", "header", "encoding"] as const;
  const { delimiter: given, decimal, header, encoding } = checkOptions(options, known, "parseCsv");
  if (given !== undefined && (typeof given !== "string" || !/^[^"\r\n\ufeff]$/.test(given))) {
    throw mustBe("The delimiter of parseCsv", "one character other than a quote or a line break", given);
  }
  if (decimal !== undefined) checkChoice(decimal, [".", ","], "The decimal of parseCsv");
  if (header !== undefined) checkBoolean(header, "The header of parseCsv");

  const content =
    typeof source === "string" ? source : checkBytes(source, "The file of parseCsv", "text or bytes");
  checkFileSize(content.length);
  const warnings = new Warnings();
  const whole = plainText(content, encoding, warnings);
  if (given === undefined) refuseOtherTextFormats(whole);
  // Excel reads a first line such as "sep=;" as an instruction, and does not show it as a row.
  const [instruction = "", declared] = /^"?sep=([^"\n\ufeff])"?\n/i.exec(whole) ?? [];
  const text = whole.slice(instruction.length);

  const delimiter = given ?? declared ?? detectDelimiter(text, decimal, warnings);
  const records = readRecords(text, delimiter);
  if (records.length === 0 || !/[^\s,;|]/.test(text))
    throw new LazygradError("format", "parseCsv: the file is empty.");
  const { columns, body } = findTable(records, header, warnings);
  const rows = readValues(columns, body, { delimiter, decimal }, warnings);
  return { columns, rows, warnings: warnings.list() };
}
