// Prints an array as NumPy does, so that the two outputs can be compared by eye.

import type * as lg from "lazygrad";
import { spend } from "../../python/budget.ts";
import { join, repr } from "../../python/format.ts";
import {
  fixed,
  floatText,
  isNegative,
  positional,
  scientific,
  shortest,
  significant,
  trimmed,
} from "../../python/numbers.ts";
import { Tuple } from "../../python/values.ts";
import { type DType, isFloat } from "../convert.ts";
import type { Printing } from "./index.ts";

/** NumPy 2 writes a float32 with an exponent from here on. */
const LARGE_SINGLE = 1e6;

export function scalarText(value: boolean | bigint | number, dtype: DType, { legacy }: Printing): string {
  if (typeof value !== "number") return repr(value);
  const isLarge = dtype === "float32" && !legacy && Math.abs(value) >= LARGE_SINGLE && Number.isFinite(value);
  return isLarge
    ? (value < 0 ? "-" : "") + scientific(shortest(value, true))
    : floatText(value, dtype === "float32");
}

const longest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);

function floatCells(values: number[], single: boolean, { precision, suppress, legacy }: Printing): string[] {
  const sizes = values.map(Math.abs).filter((size) => Number.isFinite(size) && size > 0);
  const [least, most] = [
    sizes.reduce((a, b) => Math.min(a, b), Infinity),
    sizes.reduce((a, b) => Math.max(a, b), 0),
  ];
  const withExponents =
    sizes.length > 0 &&
    (most >= (single && !legacy ? LARGE_SINGLE : 1e8) ||
      (!suppress && (least < 1e-4 || most / least > 1000)));
  const parts = values.map((x) => {
    if (!Number.isFinite(x)) return null;
    const exact = shortest(x, single);
    const long = exact.digits.length - 1 - (withExponents ? 0 : exact.exponent) > precision;
    const text = withExponents
      ? scientific(long ? trimmed(significant(x, precision + 1)) : exact)
      : long
        ? fixed(x, precision).replace(/(\.\d*?)0+$/, "$1")
        : positional(exact);
    const [, whole = "", fraction = "", exponent = ""] = /^(\d+)\.?(\d*)(.*)$/.exec(text) ?? [];
    return { whole: (isNegative(x) ? "-" : "") + whole, fraction, exponent };
  });
  const places = longest(parts.map((part) => part?.fraction ?? ""));
  const power = longest(parts.map((part) => part?.exponent.slice(2) ?? ""));
  // With exponents, a short number goes on with the digits that it really has.
  const fractionOf = (x: number, own: string) =>
    withExponents && own.length < places
      ? significant(x, places + 1)
          .digits.slice(1)
          .padEnd(places, "0")
      : own.padEnd(places);
  return parts.map((part, i) =>
    part
      ? `${part.whole}.${fractionOf(values[i], part.fraction)}${part.exponent.slice(0, 2)}${part.exponent.slice(2).padStart(power, "0")}`
      : floatText(values[i] ?? 0),
  );
}

function cellsOf({ data, dtype }: lg.Tensor, offsets: number[], printing: Printing): string[] {
  if (dtype === "bool") return offsets.map((offset) => (data[offset] ? " True" : "False"));
  if (!isFloat(dtype)) return offsets.map((offset) => String(data[offset]));
  return floatCells(
    offsets.map((offset) => Number(data[offset])),
    dtype === "float32",
    printing,
  );
}

export function arrayText(tensor: lg.Tensor, style: "str" | "repr", printing: Printing): string {
  const { shape, dtype, size, rank } = tensor;
  const { threshold, edgeItems, lineWidth, legacy } = printing;
  const [prefix, comma] = style === "str" ? ["", ""] : ["array(", ","];
  const finished = (body: string) => {
    if (style === "str") return body;
    const hidesShape = size === 0 ? rank > 1 : size > threshold && !legacy;
    const notes = [
      ...(hidesShape ? [`shape=${repr(new Tuple(shape.map(BigInt)))}`] : []),
      ...(size === 0 || dtype.endsWith("32") ? [`dtype=${dtype}`] : []),
    ].join(", ");
    const text = prefix + body;
    const fits = text.length - text.lastIndexOf("\n") + notes.length + 2 <= lineWidth;
    return notes ? `${text},${fits ? " " : `\n${" ".repeat(prefix.length)}`}${notes})` : `${text})`;
  };
  if (size === 0) return finished("[]");
  // For each axis, the indices to show; -1 stands for the gap in a summary.
  const shown = shape.map((length) => {
    const gap = size > threshold && length > 2 * edgeItems;
    return Array.from({ length: gap ? 2 * edgeItems + 1 : length }, (_, i) =>
      !gap || i < edgeItems ? i : i === edgeItems ? -1 : length - 2 * edgeItems - 1 + i,
    );
  });
  const offsets = shown.reduce(
    (outer, indices, axis) =>
      outer.flatMap((offset) => indices.filter((i) => i >= 0).map((i) => offset * (shape[axis] ?? 1) + i)),
    [0],
  );
  spend(offsets.length * 20);
  const cells = cellsOf(tensor, offsets, printing).reverse();
  const width = longest(cells);
  const write = (axis: number): string => {
    const indent = " ".repeat(prefix.length + axis + 1);
    const last = axis === rank - 1;
    const items = (shown[axis] ?? []).map((i) =>
      i < 0 ? "..." : last ? (cells.pop() ?? "").padStart(width) : write(axis + 1),
    );
    if (!last) return `[${join(items, comma + "\n".repeat(rank - axis - 1) + indent)}]`;
    return `[${wrapped(items, comma, lineWidth - comma.length - rank - indent.length).join(`\n${indent}`)}]`;
  };
  return finished(rank === 0 ? cells[0].trim() : write(0));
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
