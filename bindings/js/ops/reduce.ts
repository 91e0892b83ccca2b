// Ops that combine the elements along axes. No axes, or null, means all of them.

import { checkBoolean, checkNumber, checkOptions, soleFlag } from "../base/arguments.ts";
import { type DType, type FloatDType, isFloat } from "../base/dtype.ts";
import { allOrNothing } from "../graph/building.ts";
import type { Settings } from "../graph/settings.ts";
import { apply, floatAmong, inputDtypes } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";
import { type Axes, checkAxis, overAxes } from "./sizes.ts";

export interface ReduceOptions {
  /** Keeps each reduced axis, with size 1. False by default. */
  keepDims?: boolean;
}

export interface SpreadOptions {
  /** Keeps each reduced axis, with size 1. False by default. */
  keepDims?: boolean;
  /** Is taken from the count that divides: 0 by default, and 1 for the estimate from a sample. */
  correction?: number;
}

export interface RunningOptions {
  /** Leaves each element out of its own total. False by default. */
  exclusive?: boolean;
  /** Starts from the end. False by default. */
  reverse?: boolean;
}

type Spread = Op<[axes?: Axes | null, options?: SpreadOptions]>;
type Running = Op<[axis?: number, options?: RunningOptions]>;
type Reduction = Op<[axes?: Axes | null, options?: ReduceOptions]>;
type Search = Op<[axis?: number | null, options?: ReduceOptions]>;

/** The dtype that a reduction works in, given its input's. */
type Promotion = (dtype: DType, float: FloatDType) => DType;
const unchanged: Promotion = (dtype) => dtype;
const boolsCount: Promotion = (dtype) => (dtype === "bool" ? "int32" : dtype);
const inFloats: Promotion = (dtype, float) => (isFloat(dtype) ? dtype : float);

function applyPromoted(kind: string, x: Operand, settings: Settings, promote: Promotion): unknown {
  const [dtype] = inputDtypes(kind, [x]);
  const needed = promote(dtype, floatAmong([x]));
  if (needed === dtype) return apply(kind, [x], settings);
  return allOrNothing([x], () => apply(kind, [apply("cast", [x], { dtype: needed })], settings));
}

function keepsDims(options: ReduceOptions | undefined, name: string): boolean {
  return soleFlag(options, "keepDims", false, name);
}

function reduction(name: string, kind: string, promote: Promotion): Reduction {
  return op(name, (x, axes, options) => {
    const keepDims = keepsDims(options, name);
    const over = overAxes(axes, name);
    return applyPromoted(kind, x, { keepDims, all: over.all, axes: over.axes }, promote);
  });
}

function search(name: string, kind: string): Search {
  return op(name, (x, axis, options) => {
    const all = axis === undefined || axis === null;
    const axes = all ? [] : [checkAxis(axis, name)];
    return apply(kind, [x], { keepDims: keepsDims(options, name), all, axes });
  });
}

function spread(kind: string): Spread {
  return op(kind, (x, axes, options) => {
    const { correction, ...rest } = checkOptions(options, ["keepDims", "correction"], kind);
    const settings = {
      ...overAxes(axes, kind),
      keepDims: keepsDims(rest, kind),
      correction: checkNumber(correction ?? 0, `The correction of ${kind}`),
    };
    return applyPromoted(kind, x, settings, inFloats);
  });
}

function running(name: string, kind: string): Running {
  return op(name, (x, axis, options) => {
    const given = checkOptions(options, ["exclusive", "reverse"], name);
    const flag = (key: keyof RunningOptions) =>
      checkBoolean(given[key] ?? false, `The option ${key} of ${name}`);
    const settings = {
      axis: checkAxis(axis ?? 0, name),
      exclusive: flag("exclusive"),
      reverse: flag("reverse"),
    };
    return applyPromoted(kind, x, settings, boolsCount);
  });
}

/** The sum. Integers keep their dtype, and bools count as int32. */
export const sum: Reduction = reduction("sum", "reduce_sum", boolsCount);
/** The product. Integers keep their dtype, and bools count as int32. */
export const prod: Reduction = reduction("prod", "prod", boolsCount);
/** The average. That of integers or bools has the default float type. */
export const mean: Reduction = reduction("mean", "mean", inFloats);
/** The largest element, or NaN if there is one. */
export const max: Reduction = reduction("max", "max", unchanged);
/** The smallest element, or NaN if there is one. */
export const min: Reduction = reduction("min", "min", unchanged);
/** `log(sum(exp(x)))`, with no overflow. */
export const logSumExp: Reduction = reduction("logSumExp", "log_sum_exp", inFloats);
/** The L2 norm, `sqrt(sum(x * x))`. */
export const norm: Reduction = reduction("norm", "norm", inFloats);
/** The mean of the squared distances from the mean. */
export const variance: Spread = spread("variance");
/** The standard deviation: the square root of the variance. */
export const std: Spread = spread("std");
/** Whether any element is true, or not 0. */
export const any: Reduction = reduction("any", "any", unchanged);
/** Whether every element is true, or not 0. */
export const all: Reduction = reduction("all", "all", unchanged);
/** The running sum along `axis` (default 0). */
export const cumSum: Running = running("cumSum", "cum_sum");
/** The running product along `axis` (default 0). */
export const cumProd: Running = running("cumProd", "cum_prod");
/** The int32 index of the first largest element. Above rank 1 the axis is required. */
export const argMax: Search = search("argMax", "arg_max");
/** The int32 index of the first smallest element. Above rank 1 the axis is required. */
export const argMin: Search = search("argMin", "arg_min");

/** Scales to an L2 norm of 1 over `axes`. A zero vector stays zero. */
export const normalize: Op<[axes?: Axes | null]> = op("normalize", (x, axes) =>
  applyPromoted("normalize", x, overAxes(axes, "normalize"), inFloats),
);

/** As sum(), but an axis that is given is kept, with size 1. */
export const reduceSum: Op<[axis?: Axes | null]> = op("reduceSum", (x, axis) => {
  const { all, axes } = overAxes(axis, "reduceSum");
  return applyPromoted("reduce_sum", x, { keepDims: !all, all, axes }, boolsCount);
});
