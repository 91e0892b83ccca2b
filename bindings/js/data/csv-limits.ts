/** Keeps the reading of a large file inside a JavaScript heap of 2 GB, which is Node's default on many machines. */
import { LazygradError } from "../base/errors.ts";

const MAX_FILE_BYTES = 256 * 2 ** 20;
const MAX_ROWS = 5_000_000;
const MAX_COLUMNS = 1_000_000;
const MAX_CELLS = 64_000_000;
const MAX_HEAP_BYTES = 1.5e9;

// What V8 spends at the peak, when every cell is a string. Strings of one character are shared.
const TEXT_COPIES = 3;
const ROW_BYTES = 200;
const cellBytes = (length: number): number => (length <= 1 ? 8 : length <= 4 ? 32 : 48);

const PIECES_PER_JOIN = 1 << 16;

function refuse(excess: string): never {
  throw new LazygradError("limit", `parseCsv: the file ${excess}; read it in parts.`);
}

export function checkFileSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) refuse(`is over ${MAX_FILE_BYTES / 2 ** 20} MiB`);
}

export function checkTableSize(rows: number, columns: number, cells = rows * columns): void {
  if (rows <= MAX_ROWS && columns <= MAX_COLUMNS && cells <= MAX_CELLS) return;
  refuse(`has more than ${MAX_ROWS} rows, ${MAX_COLUMNS} columns or ${MAX_CELLS} cells`);
}

/** Counts before anything is allocated. Quotes are ignored, so the counts can only be too high. */
export function checkTextSize(text: string, delimiter: string): void {
  const separator = delimiter.charCodeAt(0);
  let [rows, cells, rowStart, widest, cellStart, bytes, allBits] = [0, 0, 0, 0, 0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    allBits |= code;
    if (code !== separator && code !== 0x0a) continue;
    cells++;
    bytes += cellBytes(i - cellStart);
    cellStart = i + 1;
    widest = Math.max(widest, cells - rowStart);
    if (code === 0x0a) [rows, rowStart] = [rows + 1, cells];
  }
  checkTableSize(rows, widest, cells);
  bytes += rows * ROW_BYTES + TEXT_COPIES * text.length * (allBits > 0xff ? 2 : 1);
  if (bytes > MAX_HEAP_BYTES) refuse(`would take more than ${MAX_HEAP_BYTES / 1e9} GB of memory`);
}

/** As String.replace(), which would hold all of a file's millions of matches at once. */
export function replaceEach(text: string, pattern: RegExp, by: (match: RegExpExecArray) => string): string {
  const joined: string[] = [];
  const pieces: string[] = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    pieces.push(text.slice(end, match.index), by(match));
    end = match.index + match[0].length;
    if (pieces.length >= PIECES_PER_JOIN) joined.push(pieces.splice(0).join(""));
  }
  return [...joined, ...pieces, text.slice(end)].join("");
}
