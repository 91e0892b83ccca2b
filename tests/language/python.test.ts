// Each program's .out file is what Python printed for it; record.py writes them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { output, problemOf } from "./support.ts";

const folder = new URL("programs/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, folder), "utf8").replaceAll("\r\n", "\n");

for (const name of readdirSync(folder).filter((file) => file.endsWith(".py"))) {
  const [source, expected] = [read(name), read(name.replace(/py$/, "out"))];

  test(`${name} prints what Python prints`, () => {
    assert.equal(`${output(source)}\n`, expected);
  });

  test(`${name} reads the same with a byte order mark, CRLF and tabs`, () => {
    const saved = `\uFEFF${source.replace(/^(?: {4})+/gm, (indent) => "\t".repeat(indent.length / 4)).replaceAll("\n", "\r\n")}`;
    assert.equal(`${output(saved, { dtype: "float64" })}\n`, expected);
  });
}

test("the manual's examples print what their comments say", () => {
  const examples = [...read("../../../docs/language.md").matchAll(/```python\n([\s\S]*?)```/g)];
  assert.ok(examples.length > 0);
  for (const [, source] of examples) assert.equal(output(source), /# (.*)\n$/.exec(source)?.[1]);
});

test("a whole number or a quotient that no float can hold is an error", () => {
  for (const source of ["10**400 / 3", "10**400 * 0.0", "1.0 / 10**400", "(10**400) ** -1"])
    assert.match(problemOf(source).message, /too large for a float/);
});
