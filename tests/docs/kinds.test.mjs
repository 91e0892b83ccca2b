// docs/kinds.md says what the engine's signatures say. Only its notes are its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { signatures } from "#signatures";

const WINDOW = "strideH strideW dilationH dilationW padding top bottom left right";
const SETS = {
  "float32 float64": "floats",
  "float32 float64 int32 int64": "numbers",
  "float32 float64 int32 int64 bool": "all",
};
const page = readFileSync(new URL("../../docs/kinds.md", import.meta.url), "utf8");

/** The cells for inputs, attributes and dtypes. */
function cellsOf({ inputs, variadic, outputs, attributes, flags, dtypes }) {
  const taken = inputs.map(({ name }) => name).join(", ") + (variadic ? "*" : "");
  const named = attributes.join(" ").replace(/[?#]/g, "").replace(WINDOW, "window").replaceAll(" ", ", ");
  return [
    outputs.length > 0 ? `${taken} → ${outputs.join(", ")}` : taken,
    flags.includes("sized") ? `${named}; sized` : named,
    SETS[dtypes.join(" ")] ?? dtypes.join(", "),
  ];
}

const row = (kind, cells) => `| \`${kind}\` | ${cells.join(" | ")} |`.replace(/ +/g, " ");

test("each kind has one row, with the inputs, attributes and dtypes of its signature", () => {
  const written = page
    .split("\n")
    .filter((line) => line.startsWith("| `"))
    .flatMap((line) => {
      const [, kinds, ...cells] = line.split("|").map((cell) => cell.trim());
      return kinds.match(/\w+/g).map((kind) => row(kind, cells.slice(0, 3)));
    });
  const expected = signatures
    .filter(({ flags }) => !flags.includes("unlisted"))
    .map((signature) => row(signature.kind, cellsOf(signature)));
  assert.deepEqual(written.sort(), expected.sort());
});

test("the page spells out a window's attributes", () => {
  assert.ok(page.includes(WINDOW.replaceAll(" ", ", ")));
});
