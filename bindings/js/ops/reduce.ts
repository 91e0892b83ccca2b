// Ops that combine the elements along axes. No axes, or null, means all of them.

import { isRecord, soleFlag } from "../base/arguments.ts";
import { type DType, type FloatDType, isFloat } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { allOrNothing } from "../graph/building.ts";
import type { Settings } from "../graph/settings.ts";
import { apply, floatAmong, inputDtypes } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";
import { type Axes, checkAxes, checkAxis } from "./sizes.ts";

export interface ReduceOptions {
  /** Keeps each reduced axis, with size 1. False by default. */
  keepDims?: boolean;
}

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

function overAxes(axes: unknown, name: string): { all: boolean; axes: number[] } {
  if (isRecord(axes)) {
    throw new LazygradError(
      "argument",
      `${name} takes its axes before any options, as in ${name}(x, 0) or ${name}(x, null).`,
    );
  }
  const all = axes === undefined || axes === null;
  return { all, axes: all ? [] : checkAxes(axes, name) };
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
