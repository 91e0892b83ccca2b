import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { LazygradError } from "lazygrad";
import { parseCsv } from "lazygrad/data";
import { inOwnProcess } from "../api/helpers.mjs";

const CLEAN = readFileSync(new URL("samples/plants.csv", import.meta.url), "utf8");
const COLUMNS = ["height", "mass", "leaves", "site", "note"];
const ROWS = [
  [12.5, 1250.75, 4, "Zürich", "dry"],
  [-3.25, 0.5, 12, "São Paulo", "wet, cold"],
  [7, 18.125, 1500, "Oslo", "it’s 5 €"],
  [0.125, 2400.5, 0, "Zürich", 'said "tall"'],
  [101.5, 33, 7, "Oslo", "dry"],
];

function write({ delimiter = ",", number = String, quoteAll = false, rows = [COLUMNS, ...ROWS] }) {
  const quoted = (text) => (quoteAll || /[", ]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const bare = (text) => (quoteAll || text.includes(delimiter) ? quoted(text) : text);
  const cell = (value) => (typeof value === "number" ? bare(number(value)) : quoted(value));
  return rows.map((row) => `${row.map(cell).join(delimiter)}\n`).join("");
}
const commas = (value) => String(value).replace(".", ",");
const utf16 = (text) => Buffer.from(text, "utf16le");
const places = (table) => table.warnings.map(({ kind, row, column }) => [kind, row, column]);
const fails = (code, message) => (error) => {
  assert.ok(error instanceof LazygradError, error);
  assert.equal(error.code, code);
  assert.match(error.message, message);
  return true;
};

describe("a file as people save it gives the clean file's table", () => {
  const silent = {
    text: CLEAN,
    "UTF-8": Buffer.from(CLEAN),
    "an ArrayBuffer": new TextEncoder().encode(CLEAN).buffer,
    "a byte order mark": Buffer.from(`\ufeff${CLEAN}`),
    "a byte order mark in text, before a quote": `\ufeff${write({ quoteAll: true })}`,
    "UTF-16": utf16(`\ufeff${CLEAN}`),
    "UTF-16, big-endian": utf16(`\ufeff${CLEAN}`).swap16(),
    "UTF-16 with no mark": utf16(CLEAN),
    "UTF-16, big-endian, with no mark": utf16(CLEAN).swap16(),
    CRLF: CLEAN.replaceAll("\n", "\r\n"),
    CR: CLEAN.replaceAll("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n"),
    "no last line end": CLEAN.trimEnd(),
    "blank rows": `\n\n${CLEAN.replaceAll("\n", "\n \n,,,,\n")}`,
    semicolons: write({ delimiter: ";" }),
    tabs: write({ delimiter: "\t" }),
    bars: write({ delimiter: "|" }),
    "columns lined up with spaces": write({ delimiter: "   " }),
    "Excel's sep line": `sep=;\r\n${write({ delimiter: ";" })}`,
    "decimal commas": write({ delimiter: ";", number: commas }),
    "decimal commas and tabs": write({ delimiter: "\t", number: commas }),
    "quoted decimal commas": write({ number: commas }),
    "thousands set off by spaces": write({
      delimiter: ";",
      number: (value) =>
        commas(value).replace(/\d(?=\d{3}(,|$))/, (digit, _, at, text) =>
          text.lastIndexOf(",", at) < 0 ? `${digit}\u202f` : digit,
        ),
    }),
    exponents: write({ number: (value) => value.toExponential().toUpperCase() }),
    "everything quoted": write({ quoteAll: true }),
    "stray spaces": write({ delimiter: " , " }),
    "stray spaces around quotes": write({ delimiter: " ;\t", quoteAll: true }).replaceAll("\n", " \n "),
    "a delimiter at each line's end": CLEAN.replaceAll("\n", ",\n"),
    "a delimiter after data only": CLEAN.replaceAll("\n", ",\n").replace(",\n", "\n"),
    "an empty first column": write({ rows: [COLUMNS, ...ROWS].map((row) => ["", ...row]) }),
    "NumPy's header": `# ${CLEAN}`,
  };
  for (const [name, source] of Object.entries(silent)) {
    test(name, () => assert.deepEqual(parseCsv(source), { columns: COLUMNS, rows: ROWS, warnings: [] }));
  }

  const withRowsLeftOut = {
    "a title": [`Plants\n${CLEAN}`, [1]],
    "a padded title and a date": [`Plants,,,,\nSaved,2024,,,\n,,,,\n${CLEAN}`, [1, 2]],
    "a title with commas above semicolons": [
      `Plants, 2024, wet\n\n${write({ delimiter: ";", number: commas })}`,
      [1],
    ],
    comments: [`# made by a, b, c, d, e\n${CLEAN.replace("dry\n", "dry\n# checked\n")}`, [1, 4]],
    "a row of units": [CLEAN.replace("\n", "\ncm,g,-,,\n"), [2]],
    "a note below": [`${CLEAN}\nSource: the garden\n`, [8]],
    "the header again": [CLEAN.replace("dry\n", `dry\n${COLUMNS}\n`), [3]],
  };
  for (const [name, [source, skipped]] of Object.entries(withRowsLeftOut)) {
    test(name, () => {
      const table = parseCsv(source);
      assert.deepEqual([table.columns, table.rows], [COLUMNS, ROWS]);
      assert.deepEqual(
        places(table),
        skipped.map((row) => ["skipped", row, null]),
      );
    });
  }

  test("no header", () => {
    const columns = [1, 2, 3, 4, 5].map((n) => `column ${n}`);
    for (const style of [{}, { delimiter: ";", number: commas }]) {
      assert.deepEqual(parseCsv(write({ ...style, rows: ROWS })), { columns, rows: ROWS, warnings: [] });
      assert.deepEqual(parseCsv(`Plants\n${write({ ...style, rows: ROWS })}`).rows, ROWS);
    }
  });
});

describe("small tables", () => {
  const tables = [
    ["x,y\n1,2", ["x", "y"], [[1, 2]]],
    ["x,y", ["x", "y"], []],
    ["1,2", ["column 1", "column 2"], [[1, 2]]],
    [
      "1,5;2,5\n3,5;4,5",
      ["column 1", "column 2"],
      [
        [1.5, 2.5],
        [3.5, 4.5],
      ],
    ],
    ["x\n1\n2.5", ["x"], [[1], [2.5]]],
    ["Title\n\nx\n1\n2", ["x"], [[1], [2]]],
    ["x\n1,5\n2\n3,25", ["x"], [[1.5], [2], [3.25]]],
    ["first name\nAda B\nCy D", ["first name"], [["Ada B"], ["Cy D"]]],
    [
      "1.5 2e3\n-1 0.25",
      ["column 1", "column 2"],
      [
        [1.5, 2000],
        [-1, 0.25],
      ],
    ],
    [
      "pet,size\ncat,small\ndog,small",
      ["pet", "size"],
      [
        ["cat", "small"],
        ["dog", "small"],
      ],
    ],
    [
      "cat,small\ndog,small",
      ["column 1", "column 2"],
      [
        ["cat", "small"],
        ["dog", "small"],
      ],
    ],
    [
      "id,tags\n1,a;b\n2,c;d",
      ["id", "tags"],
      [
        [1, "a;b"],
        [2, "c;d"],
      ],
    ],
    ["Made by,Ada\n\nx,y\n1,2", ["x", "y"], [[1, 2]]],
    ["One\nTwo\nThree\nx,y\n1,2", ["x", "y"], [[1, 2]]],
    [
      ",x\n0,5\n1,6",
      ["column 1", "x"],
      [
        [0, 5],
        [1, 6],
      ],
    ],
    ["x,x,x 2\n1,2,3", ["x", "x 3", "x 2"], [[1, 2, 3]]],
    ["land,2020,2021\nPeru,5,7", ["land", "2020", "2021"], [["Peru", 5, 7]]],
    ["__proto__,<b>\n1,2", ["__proto__", "<b>"], [[1, 2]]],
    [
      "code,n\nNA,1\nPE,NA\nUS,3",
      ["code", "n"],
      [
        ["NA", 1],
        ["PE", null],
        ["US", 3],
      ],
    ],
    [
      "a,b\n0x10,1\n2024-01-02,2\n1e999,3",
      ["a", "b"],
      [
        ["0x10", 1],
        ["2024-01-02", 2],
        ["1e999", 3],
      ],
    ],
    [
      'size,n\n5" nail,1\n"a, ""b"", c",2',
      ["size", "n"],
      [
        ['5" nail', 1],
        ['a, "b", c', 2],
      ],
    ],
  ];
  for (const [text, columns, rows] of tables) {
    test(JSON.stringify(text), () => {
      const table = parseCsv(text);
      assert.deepEqual([table.columns, table.rows], [columns, rows]);
    });
  }
});

test("a BOM, CRLF, a quoted comma, a quoted line break and an empty cell", () => {
  const table = parseCsv('\ufeffname,x\r\n"a, b",1\r\n"c\r\nd",\r\ne,3\r\n');
  assert.deepEqual(
    [table.columns, table.rows],
    [
      ["name", "x"],
      [
        ["a, b", 1],
        ["c\nd", null],
        ["e", 3],
      ],
    ],
  );
  assert.deepEqual(table.warnings, [
    { kind: "missing", row: 3, index: 1, column: "x", message: 'Row 3, column "x": the cell is empty.' },
  ]);
});

test("missing cells and words among numbers are reported by row and column, and never become 0", () => {
  const table = parseCsv("x,y\n\n1,n/a\n2\n3,oops\n4,5\n ,6");
  assert.deepEqual(table.rows, [
    [1, null],
    [2, null],
    [3, "oops"],
    [4, 5],
    [null, 6],
  ]);
  assert.deepEqual(places(table), [
    ["missing", 3, "y"],
    ["missing", 4, "y"],
    ["text", 5, "y"],
    ["missing", 7, "x"],
  ]);
});

test("a mark that could be decimal or thousands is settled by the column, the option or a warning", () => {
  const read = (text, options) => {
    const table = parseCsv(text, options);
    return [table.rows.map((row) => row[1]), places(table)];
  };
  const doubt = [["ambiguous", 2, "b"]];
  assert.deepEqual(read("a;b\n1;1.234\n2;5,5"), [[1234, 5.5], []]);
  assert.deepEqual(read('a,b\n1,"1,234"\n2,5.5'), [[1234, 5.5], []]);
  assert.deepEqual(read("a,b\n1,1.234"), [[1.234], []]);
  assert.deepEqual(read('a,b\n1,"1,234"'), [[1234], doubt]);
  assert.deepEqual(read("a;b\n1;1,234"), [[1.234], doubt]);
  assert.deepEqual(read("a;b\n1;1.234"), [[1.234], doubt]);
  assert.deepEqual(read("a;b\n1,5;1.234"), [[1234], doubt]);
  assert.deepEqual(read("a;b\n1;1,5\n2;2.5"), [[1.5, 2.5], doubt]);
  assert.deepEqual(read("a;b\n1;1.234", { decimal: "," }), [[1234], []]);
  assert.deepEqual(read("a;b\n1;1,234", { decimal: "." }), [[1234], []]);
  assert.deepEqual(read("a,b\n1,9007199254740993"), [[2 ** 53], doubt]);
  assert.deepEqual(read("a,b\n1,5%\n2,6%"), [["5%", "6%"], [["text", 2, "b"]]]);
});

test("a header that could be data is reported", () => {
  for (const text of ["inf,2\n1,2\n3,4", "land,2020,2021\nPeru,5,7"]) {
    assert.deepEqual(places(parseCsv(text)), [["ambiguous", 1, null]]);
  }
});

describe("a table that could be read in two ways", () => {
  const XY = ["x", "y"];
  const UNNAMED = ["column 1", "column 2", "column 3"];
  const cases = [
    ["1 120\n2 340", UNNAMED.slice(0, 2), "1|120 2|340", /"1 120" was read as 2 cells; .* 1120/],
    ["x y\n1 120\n2 340", XY, "1|120 2|340", /"1 120" was read as 2 cells; .* 1120/],
    ["x\n1 120\n2 340", ["x"], "1120 2340", /as the one number 1120; for 2 cells/],
    ["x\n1 120\n950\n2 340\n80", ["x"], "1120 950 2340 80"],
    ["x y\n1.5 cat\n2.5 dog", XY, "1.5|cat 2.5|dog"],
    ["x\ty\n1.5 cat\t1\n2.5 dog\t2", XY, "1.5 cat|1 2.5 dog|2"],
    ["x\n12 Elm\n14 Oak", ["x"], "12 Elm 14 Oak", /as one cell; for 2 cells/],
    ["x y\n1 cat\n2 cat\n3\n4 dog", ["x y"], "1 cat 2 cat 3 4 dog", /set delimiter to " "/],
    ["# x,y\n1.0 2.5\n3.0 4.0", XY, "1|2.5 3|4"],
    ["# x y\n1 2\n3 4\n# end of file", XY, "1|2 3|4", /"# end" is not data/],
    ["<DATE>\t<OPEN>\n1\t2", ["<DATE>", "<OPEN>"], "1|2"],
    [",0\n0,0.5\n1,0.25", ["column 1", "0"], "0|0.5 1|0.25", /set header to false/],
    ["0,1,2\n5.1,3,cat\n4.9,2,dog", UNNAMED, "0|1|2 5.1|3|cat 4.9|2|dog", /set header to true/],
    ["n,1,2,3\nAnn,7,9,8", [...UNNAMED, "column 4"], "n|1|2|3 Ann|7|9|8", /set header to true/],
    ["0\n0.5\n0.25", ["column 1"], "0 0.5 0.25", /set header to true/],
    ["% x y\n1 2\n3 4", XY, "1|2 3|4"],
    ["## x y\n1 2\n3 4", XY, "1|2 3|4"],
    ["x,y\nunknown,unknown\n1,2\n3,4", XY, "unknown|unknown 1|2 3|4", /"unknown" is not a number/],
    ["x,y\n<5,-inf\n6,7\n8,9", XY, "<5|-inf 6|7 8|9", /"<5" is not a number/],
    ["1,2,3\n4,5,6", UNNAMED, "1|2|3 4|5|6"],
    ["ann,10;20;30\nbob,1;2;3", UNNAMED, "ann,10|20|30 bob,1|2|3", /set delimiter to ","/],
    ["# x y\n1 2", XY, "1|2"],
    ["# x y\n1.0e+00 2.5e+00\n3.0e+00 4.0e+00", XY, "1|2.5 3|4"],
    ["# from the third run\n# x y\n1 2\n3 4", XY, "1|2 3|4", /"# from" is not data/],
    ["# x y\n1 2 3\n2 4 5", ["#", "x", "y"], "1|2|3 2|4|5"],
    ["land,1990,2000\nUK,57.2,58.9", UNNAMED, "land|1990|2000 UK|57.2|58.9", /set header to true/],
    ["land,2010,2000\nUK,57,58", UNNAMED, "land|2010|2000 UK|57|58", /set header to true/],
    ["0,1,2\n0.5,0.25,0.75", UNNAMED, "0|1|2 0.5|0.25|0.75", /set header to true/],
    ["Ann,1990,2000\nBob,1985,1999", UNNAMED, "Ann|1990|2000 Bob|1985|1999"],
    ["x,y\nann,10;20;30", XY, "ann|10;20;30"],
    ["x,y\n1,10;20;30\n2,4;5;6\n3,7;8;9", XY, "1|10;20;30 2|4;5;6 3|7;8;9"],
    ["x;y\nann;10,20,30\nbob;4,5,6", XY, "ann|10,20,30 bob|4,5,6"],
    ["[m],<b>\n1,2", ["[m]", "<b>"], "1|2"],
    [
      "n,x,y\nAnn,lost,lost\nBo,1,2\nCy,3,4",
      ["n", ...XY],
      "Ann|lost|lost Bo|1|2 Cy|3|4",
      /"lost" is not a number/,
    ],
  ];
  for (const [text, columns, rows, warning] of cases) {
    test(JSON.stringify(text), () => {
      const table = parseCsv(text);
      assert.deepEqual([table.columns, table.rows.map((row) => row.join("|")).join(" ")], [columns, rows]);
      if (warning) assert.match(table.warnings[0].message, warning);
      else assert.deepEqual(table.warnings, []);
    });
  }
});

test("options overrule what would be detected", () => {
  assert.deepEqual(parseCsv("1,2\n3,4", { header: true }).columns, ["1", "2"]);
  assert.deepEqual(parseCsv("x,y\n3,4", { header: false }).rows, [
    ["x", "y"],
    [3, 4],
  ]);
  assert.deepEqual(parseCsv("x:y\n3:4", { delimiter: ":" }).rows, [[3, 4]]);
  assert.deepEqual(parseCsv("Title\n1,5\n2,5", { delimiter: "," }).rows, [
    [1, 5],
    [2, 5],
  ]);
});

test("many empty cells do not crowd out other warnings", () => {
  const { warnings } = parseCsv(`x,y\n${"1,\n1,2\n".repeat(150)}1,oops`);
  assert.deepEqual(
    warnings.slice(99).map(({ kind }) => kind),
    ["missing", "text", "more"],
  );
  assert.match(warnings.at(-1).message, /^50 more/);
});

test("what cannot be read is a format error that names the cause", () => {
  const faults = [
    ["", /empty/],
    [" \n,,\n", /empty/],
    ["x,y\n1,2\n1,5,2,5\n3,4", /row 3 has 4 cells, but the header has 2/],
    ["x,y\n1,5,2,5\n3,5,4,5", /row 2 has 4 cells, but the header has 2/],
    ['x,y\n1,2\n3,"open\n5,6', /row 3 has a quoted cell/],
    [Buffer.from("PK\x03\x04...."), /spreadsheet/],
    ["<!DOCTYPE html>\n<html><body>Not found</body></html>", /HTML/],
    ['\n<table class="x">\n<tr><td>1,5</td></tr>\n</table>', /HTML/],
    ["<rows>\n  <row>1</row>\n</rows>", /XML/],
    ['{\n  "x": 1,\n  "y": 2\n}', /JSON/],
    ['{"x":1,"y":2}\n{"x":3,"y":4}', /JSON/],
    [Buffer.from("\ufeff[[1,2],\n[3,4]]"), /JSON/],
    ["[1, 2, 3]\n", /JSON/],
    ["[ true, null ]", /JSON/],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", /git lfs pull/],
    ["[1, 2]\n[3, 4]\n", /JSON/],
    [`<script>${"f(1,2);\n".repeat(500)}</script>`, /HTML/],
    ["{\\rtf1\\ansi x,y\\\n1,2}", /rich text/],
    ['<a href="x">Found</a>.', /HTML/],
    [Buffer.from("x,y\n1,2\n3,\x004\n5,6\n7,88"), /zero bytes/],
    [Buffer.from("x,y\n1,2\n3,4\n55,\x006"), /zero bytes/],
    [Buffer.from([0x1f, 0x8b, 8, 0]), /gzip/],
    [utf16("\ufeffx,y").subarray(0, 7), /UTF-16LE but is cut short/],
    [utf16("x,y\n1,2").toString(), /pass its bytes/],
  ];
  for (const [source, message] of faults) assert.throws(() => parseCsv(source), fails("format", message));
});

test("too large a table is a limit error", () => {
  const padsToMany = `${"x,".repeat(9000)}x\n${"1,2\n".repeat(9000)}`;
  for (const source of [
    new Uint8Array(2 ** 28 + 1),
    "1\n".repeat(5_000_001),
    "1,".repeat(1_000_001),
    padsToMany,
  ]) {
    assert.throws(() => parseCsv(source), fails("limit", /read it in parts/));
  }
});

test("a file that would exhaust a 2 GB heap is refused before it can", () => {
  const program = async (_, assert) => {
    const { parseCsv } = await import("lazygrad/data");
    const row = `${"0.1234,".repeat(9)}0.1234\n`;
    assert.throws(() => parseCsv(Buffer.alloc(235e6, row)), { code: "limit", message: /1.5 GB of memory/ });
  };
  inOwnProcess(program, { heapMegabytes: 1024 });
});

test("wrong arguments say what to write", () => {
  assert.throws(() => parseCsv(), fails("argument", /text or bytes/));
  assert.throws(() => parseCsv([1, 2]), fails("argument", /text or bytes/));
  assert.throws(() => parseCsv("x", { delimeter: "," }), fails("argument", /delimiter/));
  assert.throws(() => parseCsv("x", { delimiter: ",," }), fails("argument", /one character/));
  assert.throws(() => parseCsv("x", { decimal: ";" }), fails("argument", /"\.", ","/));
  assert.throws(() => parseCsv("x", { header: "yes" }), fails("argument", /true or false/));
  assert.throws(() => parseCsv("x", ";"), fails("argument", /options/));
});

test("a title with a year is told from a header of years", () => {
  assert.deepEqual(parseCsv("Rainfall, 2024\nmonth,depth\n1,2.5\n2,4").columns, ["month", "depth"]);
  assert.deepEqual(parseCsv("site,2019,2020\n,mm,mm\nOslo,1.5,2\nRome,3.5,4").columns, [
    "site",
    "2019",
    "2020",
  ]);
});

test("a buffer from another realm is read", () => {
  const buffer = runInNewContext("Uint8Array.of(49, 44, 50).buffer");
  assert.deepEqual(parseCsv(buffer).rows, [[1, 2]]);
});
