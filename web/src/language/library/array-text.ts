// Prints an array as NumPy does, so that a course's printed output can be compared by eye.

import type * as lg from "lazygrad";
import { spend } from "../python/budget.ts";
import { join } from "../python/format.ts";
import {
  fixed,
  floatText,
  isNegative,
  positional,
  scientific,
  shortest,
  significant,
  trimmed,
} from "../python/numbers.ts";
import { isFloat } from "./convert.ts";

const PRECISION = 8;
const LINE_WIDTH = 75;
const SUMMARY_ABOVE = 1000;
const EDGE_ITEMS = 3;

const longest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);

function floatCells(values: number[], single: boolean): string[] {
  const sizes = values.map(Math.abs).filter((size) => Number.isFinite(size) && size > 0);
  const [least, most] = [
    sizes.reduce((a, b) => Math.min(a, b), Infinity),
    sizes.reduce((a, b) => Math.max(a, b), 0),
  ];
  const withExponents = sizes.length > 0 && (most >= 1e8 || least < 1e-4 || most / least > 1000);
  const parts = values.map((x) => {
    if (!Number.isFinite(x)) return null;
    const exact = shortest(x, single);
    const long = exact.digits.length - 1 - (withExponents ? 0 : exact.exponent) > PRECISION;
    const text = withExponents
      ? scientific(long ? trimmed(significant(x, PRECISION + 1)) : exact)
      : long
        ? fixed(x, PRECISION).replace(/0+$/, "")
        : positional(exact);
    const [, whole = "", fraction = "", exponent = ""] = /^(\d+)\.?(\d*)(.*)$/.exec(text) ?? [];
    return { whole: (isNegative(x) ? "-" : "") + whole, fraction, exponent };
  });
  const places = longest(parts.map((part) => part?.fraction ?? ""));
  return parts.map((part, i) =>
    part
      ? `${part.whole}.${part.fraction.padEnd(places, withExponents ? "0" : " ")}${part.exponent}`
      : floatText(values[i] ?? 0),
  );
}

function cellsOf({ data, dtype }: lg.Tensor, offsets: number[]): string[] {
  if (dtype === "bool") return offsets.map((offset) => (data[offset] ? " True" : "False"));
  if (!isFloat(dtype)) return offsets.map((offset) => String(data[offset]));
  return floatCells(
    offsets.map((offset) => Number(data[offset])),
    dtype === "float32",
  );
}

export function arrayText(tensor: lg.Tensor, style: "str" | "repr"): string {
  const { shape, dtype, size, rank } = tensor;
  if (rank === 0) {
    return isFloat(dtype)
      ? floatText(Number(tensor.item()), dtype === "float32")
      : cellsOf(tensor, [0]).join().trim();
  }
  const [prefix, comma, suffix] =
    style === "str" ? ["", "", ""] : ["array(", ",", dtype === "float32" ? ", dtype=float32)" : ")"];
  if (size === 0) return `${prefix}[]${suffix}`;
  // For each axis, the indices to show; -1 stands for the gap in a summary.
  const shown = shape.map((length) => {
    const gap = size > SUMMARY_ABOVE && length > 2 * EDGE_ITEMS;
    return Array.from({ length: gap ? 2 * EDGE_ITEMS + 1 : length }, (_, i) =>
      !gap || i < EDGE_ITEMS ? i : i === EDGE_ITEMS ? -1 : length - 2 * EDGE_ITEMS - 1 + i,
    );
  });
  const offsets = shown.reduce(
    (outer, indices, axis) =>
      outer.flatMap((offset) => indices.filter((i) => i >= 0).map((i) => offset * (shape[axis] ?? 1) + i)),
    [0],
  );
  spend(offsets.length * 20);
  const cells = cellsOf(tensor, offsets).reverse();
  const width = longest(cells);
  const write = (axis: number): string => {
    const indent = " ".repeat(prefix.length + axis + 1);
    const last = axis === rank - 1;
    const items = (shown[axis] ?? []).map((i) =>
      i < 0 ? "..." : last ? (cells.pop() ?? "").padStart(width) : write(axis + 1),
    );
    if (!last) return `[${join(items, comma + "\n".repeat(rank - axis - 1) + indent)}]`;
    return `[${wrapped(items, comma, LINE_WIDTH - comma.length - rank - indent.length).join(`\n${indent}`)}]`;
  };
  return prefix + write(0) + suffix;
}

function wrapped(items: string[], comma: string, room: number): string[] {
  const lines = [];
  let line = "";
  for (const item of items) {
    if (line && line.length + comma.length + 1 + item.length > room) {
      lines.push((line + comma).trimEnd());
      line = "";
    }
    line += line ? `${comma} ${item}` : item;
  }
  return [...lines, line];
}
