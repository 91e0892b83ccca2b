import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { LazygradError } from "lazygrad";
import { parseCsv, parseIdx } from "lazygrad/data";

const SETTINGS = { seed: 1, numRuns: 2000 };
const CSV = readFileSync(new URL("samples/plants.csv", import.meta.url));
const IDX = Buffer.from("00000b0200000002000000030001000200030004fffe7fff", "hex");

/** The file with some bytes overwritten, and perhaps cut short. */
function damaged(file) {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",;\t\n\r #.-\0')));
  const edits = fc.array(fc.tuple(fc.nat(file.length - 1), byte), { maxLength: 6 });
  return fc.tuple(edits, fc.option(fc.nat(file.length), { freq: 2 })).map(([changes, length]) => {
    const bytes = Uint8Array.from(file);
    for (const [at, value] of changes) bytes[at] = value;
    return bytes.subarray(0, length ?? file.length);
  });
}

function readOrRefuse(inputs, read, check) {
  const outcomes = new Set();
  const property = fc.property(inputs, (input) => {
    try {
      check(read(input), input);
      outcomes.add("read");
    } catch (error) {
      if (!(error instanceof LazygradError && ["format", "limit"].includes(error.code))) throw error;
      outcomes.add("refused");
    }
  });
  fc.assert(property, SETTINGS);
  assert.equal(outcomes.size, 2);
}

function checkTable({ columns, rows, warnings }) {
  assert.ok(columns.length > 0 && columns.every(Boolean));
  assert.equal(new Set(columns).size, columns.length);
  for (const [index, row] of rows.entries()) {
    assert.equal(row.length, columns.length);
    for (const [c, cell] of row.entries()) {
      const isReported = warnings.some((warning) => warning.index === index && warning.column === columns[c]);
      assert.ok(cell === null ? isReported : typeof cell === "string" || Number.isFinite(cell));
    }
  }
}

test("a damaged CSV file gives a whole table or a format error", () => {
  readOrRefuse(damaged(CSV), parseCsv, checkTable);
  readOrRefuse(damaged(Buffer.from(`\ufeff${CSV}`, "utf16le")), parseCsv, checkTable);
});

test("so does any jumble of what CSV files are made of, with any options", () => {
  const pieces = fc.constantFrom(...',,;\t\n\n" #.-', "1", "234", "a", "NA", "sep=");
  const options = fc.record(
    { header: fc.boolean(), decimal: fc.constantFrom(".", ","), delimiter: fc.constantFrom(...",; ]\\") },
    { requiredKeys: [] },
  );
  const inputs = fc.tuple(fc.string({ unit: pieces, maxLength: 25, size: "max" }), options);
  readOrRefuse(inputs, ([text, given]) => parseCsv(text, given), checkTable);
});

test("a damaged IDX file gives a tensor that accounts for every byte, or a format or limit error", () => {
  readOrRefuse(damaged(IDX), parseIdx, (tensor, bytes) => {
    const width = { 8: 1, 9: 1, 11: 2, 12: 4, 13: 4, 14: 8 }[bytes[2]];
    assert.equal(4 + 4 * tensor.rank + width * tensor.size, bytes.length);
  });
});
