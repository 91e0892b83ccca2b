// Python values as the package takes them.

import * as lg from "lazygrad";
import { fail } from "../problem.ts";
import { allocateArray, spend } from "../python/budget.ts";
import { PyClass } from "../python/classes.ts";
import { Builtin } from "../python/functions.ts";
import { IntegerRange } from "../python/ranges.ts";
import { described, listOf, PyObject, sequenceOf, type Value } from "../python/values.ts";
import type { Engine } from "./engine.ts";

export type DType = lg.Tensor["dtype"];
export type Plain = number | bigint | boolean | Plain[];

/** From narrowest to widest. */
export const DTYPES: DType[] = ["bool", "int32", "int64", "float32", "float64"];

export const isFloat = (dtype: unknown): boolean => dtype === "float32" || dtype === "float64";

export function makeTensor(values: unknown, options: { dtype: DType; shape?: readonly number[] }): lg.Tensor {
  try {
    const tensor = lg.tensor(values as number[], options);
    allocateArray(tensor.shape);
    return tensor;
  } catch (error) {
    if (error instanceof lg.LazygradError) fail(error.message);
    throw error;
  }
}

export function toJs(value: Value): unknown {
  spend(1);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  const items = value instanceof IntegerRange ? listOf(value) : sequenceOf(value);
  if (items) return items.map(toJs);
  if (!(value instanceof PyObject)) return value;
  return value.handle ?? fail(`Numbers or a node are needed here, not ${described(value)}.`);
}

/** As `toJs`, with arrays opened into nested lists: for sizes, axes and lists of rows. */
export function toPlain(value: Value): unknown {
  const open = (js: unknown): unknown => {
    if (!(js instanceof lg.Tensor)) return Array.isArray(js) ? js.map(open) : js;
    spend(js.size);
    return js.toArray();
  };
  return open(toJs(value));
}

export function tensorOf(value: Value): lg.Tensor | undefined {
  return value instanceof PyObject && value.handle instanceof lg.Tensor ? value.handle : undefined;
}

export function nodeOf(value: Value): lg.Node | undefined {
  return value instanceof PyObject && value.handle instanceof lg.Node ? value.handle : undefined;
}

export function widest(dtypes: DType[]): DType {
  return DTYPES.findLast((dtype) => dtypes.includes(dtype)) ?? "float64";
}

/** The dtype that NumPy would give, except that whole numbers are int32 where they fit. */
export function naturalDtype(value: Value): DType {
  spend(1);
  if (typeof value === "bigint") return BigInt.asIntN(32, value) === value ? "int32" : "int64";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "number") return "float64";
  const items = value instanceof IntegerRange ? listOf(value) : sequenceOf(value);
  if (items) return widest(items.map(naturalDtype));
  if (nodeOf(value))
    fail("A node has no numbers until a session runs it. To join nodes, use stack or concat.");
  return tensorOf(value)?.dtype ?? fail(`Numbers are needed here, not ${described(value)}.`);
}

export function asTensor(engine: Engine, value: Value, dtype?: DType): lg.Tensor {
  const natural = naturalDtype(value);
  const direct = dtype && isFloat(dtype) ? dtype : natural;
  const tensor = tensorOf(value) ?? makeTensor(toPlain(value), { dtype: direct });
  return dtype && tensor.dtype !== dtype ? engine.call("cast", tensor, dtype) : tensor;
}

/** A dtype is a name such as "float32", or `np.float32`. Python's `float` means the graph's float. */
export function dtypeOf(engine: Engine, value: Value): DType | undefined {
  if (value === null) return undefined;
  const name = value instanceof Builtin || value instanceof PyClass ? value.name : value;
  if (name === "float") return engine.settings.dtype;
  if (name === "int") return "int32";
  return DTYPES.find((dtype) => dtype === name) ?? fail(`A dtype is one of ${DTYPES.join(", ")}.`);
}

/** A size or a list of sizes, as a list. */
export function shapeOf(value: Value): number[] {
  const sizes = [toPlain(value)].flat().map((size) => (typeof size === "bigint" ? Number(size) : size));
  if (!sizes.every((size): size is number => Number.isInteger(size)))
    fail("A shape is a list of whole numbers, such as [2, 3].");
  allocateArray(sizes);
  return sizes;
}

/** Trailing arguments and options that were not given are left out, as a person would write the call. */
export function withOptions(args: unknown[], options: Record<string, unknown> = {}): unknown[] {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  if (given.length > 0) return [...args, Object.fromEntries(given)];
  return args.slice(0, args.findLastIndex((arg) => arg !== undefined && arg !== null) + 1);
}
