// A file in snippets/ has a prelude, then one program a line. record_snippets.py wrote down what the real library did.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { output, problemOf } from "./support.ts";

const read = (name: string) =>
  readFileSync(new URL(`snippets/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");

for (const library of ["numpy", "tensorflow"]) {
  const [prelude, snippets] = read(`${library}.txt`).split("\n---\n");
  const recorded = JSON.parse(read(`${library}.json`));
  for (const [i, line] of snippets.trimEnd().split("\n").entries()) {
    test(`${library}: ${line}`, () => {
      const source = `${prelude}\n${line}`;
      if (recorded[i] !== null) assert.equal(`${output(source)}\n`, recorded[i]);
      else assert.doesNotMatch(problemOf(source).message, /playground failed|has no \w+ here|is not defined/);
    });
  }
}
