/** Readers for the files that data sets come in, and mini-batches. */
import "../ops/methods.ts";

export { type BatchOptions, batches } from "./batches.ts";
export { type CsvOptions, type CsvTable, parseCsv } from "./csv.ts";
export type { CsvCell } from "./csv-values.ts";
export type { CsvWarning } from "./csv-warnings.ts";
export { type IdxOptions, parseIdx } from "./idx.ts";
