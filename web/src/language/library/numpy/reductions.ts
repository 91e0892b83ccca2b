// NumPy's functions that work along an axis: sums, extremes, running totals and sorting.
import { fail } from "../../problem.ts";
import { allocateArray, spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import type { Body } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, isTrue, lengthOf, listOf, Tuple, type Value } from "../../python/values.ts";
import { type DType, isFloat, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { alongAxis, arrayFrom, arrayOf, axisArgument, numpyDtype, upTo, whole, wholes } from "./arrays.ts";
import { axisIn, sizeOf } from "./layout.ts";
import { type Element, NdArray } from "./ndarray.ts";

const PAIRWISE_BLOCK = 128;

/** Adds floats in NumPy's order, so that every printed digit agrees. `fit` rounds to their dtype. */
function pairwiseSum(lane: number[], fit: (x: number) => number, from = 0, count = lane.length): number {
  if (count > PAIRWISE_BLOCK) {
    const half = (count >> 1) - ((count >> 1) % 8);
    return fit(pairwiseSum(lane, fit, from, half) + pairwiseSum(lane, fit, from + half, count - half));
  }
  const blocked = count - (count % 8);
  const sums = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let i = 0; i < blocked; i++) sums[i % 8] = fit(sums[i % 8] + lane[from + i]);
  const four = (at: number) => fit(fit(sums[at] + sums[at + 1]) + fit(sums[at + 2] + sums[at + 3]));
  return lane
    .slice(from + blocked, from + count)
    .reduce((total, each) => fit(total + each), fit(four(0) + four(4)));
}

/** Ascending, with NaN last. */
function ascending(a: Element, b: Element): number {
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function sortOrder(lane: Element[]): number[] {
  spend(lane.length * Math.log2(lane.length + 1) * 0.1);
  return upTo(lane.length).sort((i, j) => ascending(lane[i], lane[j]));
}

const sortedLane = (lane: Element[]) => sortOrder(lane).map((i) => lane[i]);
const fitting = (dtype: DType) => (dtype === "float32" ? Math.fround : Number);

export function reductions(world: World): Record<string, Body> {
  const array = (x: Value, dtype?: DType) => arrayOf(world, x, dtype);
  const axesOf = (x: NdArray, axis: Value) =>
    axis === null ? upTo(x.rank) : wholes(axis).map((each) => axisIn(each, x.rank));
  /** Whole numbers are added and multiplied in 64 bits. */
  const widened = (x: Value, dtype: Value = null) =>
    array(x, numpyDtype(dtype) ?? (isFloat(array(x).dtype) ? undefined : "int64"));
  const floats = (x: Value) => array(x, isFloat(array(x).dtype) ? undefined : "float64");
  /** One element for each lane along one axis, or for the whole array. */
  const summarized = (
    x: NdArray,
    axis: Value,
    keep: Value,
    summary: (lane: Element[]) => Element,
    dtype = x.dtype,
  ) => {
    const axes = axesOf(x, axis);
    const shape = x.shape.flatMap((size, each) => (!axes.includes(each) ? [size] : isTrue(keep) ? [1] : []));
    const lanes = alongAxis(world, x, axes.length === x.rank ? null : axis, (lane) => [summary(lane)], dtype);
    return arrayFrom(world, lanes.elements(), shape, dtype);
  };
  const sum = (x: Value, axis: Value, dtype: Value, keep: Value): Value => {
    if (nodeOf(x)) return world.op("sum", x, axis, keep);
    const terms = widened(x, dtype);
    const [axes, fit] = [axesOf(terms, axis), fitting(terms.dtype)];
    // Inside an op of the program's own, the sum must be a call that an export can write down.
    if (
      !isFloat(terms.dtype) ||
      world.engine.customDepth > 0 ||
      (axes.length !== 1 && axes.length < terms.rank)
    )
      return world.op("sum", terms, axis, keep);
    const innermost = axes.length === terms.rank || sizeOf(terms.shape.slice(axes[0] + 1)) === 1;
    return summarized(terms, axes.length === terms.rank ? null : BigInt(axes[0]), keep, (lane) =>
      innermost ? pairwiseSum(lane as number[], fit) : (lane as number[]).reduce((a, b) => fit(a + b), 0),
    );
  };
  const mean = (x: Value, axis: Value, dtype: Value, keep: Value, fewer = 0): Value => {
    if (nodeOf(x) && fewer !== 0) fail("ddof does not work on a node here.");
    if (nodeOf(x)) return world.op("mean", x, axis, keep);
    const terms = floats(array(x, numpyDtype(dtype)));
    if (world.engine.customDepth > 0 && fewer === 0) return world.op("mean", terms, axis, keep);
    terms.noteReading();
    const count = sizeOf(axesOf(terms, axis).map((each) => terms.shape[each]));
    return world.op("divide", sum(terms, axis, null, keep), Math.max(count - fewer, 0));
  };
  const variance = (x: Value, axis: Value, fewer: Value, keep: Value) =>
    mean(
      world.op("square", world.op("subtract", x, mean(x, axis, null, true))),
      axis,
      null,
      keep,
      whole(fewer ?? 0n),
    );
  const operand = (x: Value) => (nodeOf(x) ? x : array(x));
  const extreme =
    (name: string): Body =>
    (x, axis, keep) =>
      world.op(name, operand(x), axis, keep);
  const truths = (x: Value, axis: Value, keep: Value) =>
    world.op("sum", world.op("cast", world.op("cast", operand(x), "bool"), "int64"), axis, keep);
  // Without an axis, NumPy looks through the flattened array.
  const position =
    (name: string): Body =>
    (x, axis, keep) => {
      const found = world.op(name, axis === null ? world.op("reshape", x, [-1n]) : x, axis);
      const places = nodeOf(found) ? found : world.op("cast", found, "int64");
      if (!isTrue(keep)) return places;
      return axis === null
        ? world.op(
            "reshape",
            places,
            array(x).shape.map(() => 1n),
          )
        : world.op("expand_dims", places, axis);
    };
  const running =
    (operator: string): Body =>
    (given, axis, dtype) => {
      const x = widened(given, dtype);
      const fit = (value: Value) =>
        typeof value === "bigint" ? BigInt.asIntN(64, value) : fitting(x.dtype)(value as number);
      spend(x.size);
      return alongAxis(world, x, axis, (lane) => {
        for (let i = 1; i < lane.length; i++) lane[i] = fit(binary(operator, lane[i - 1], lane[i]));
        return lane;
      });
    };
  const sortingAxis = (rest: Value, named: Value) => axisArgument(rest, named, -1n, ["kind"]);
  const quantile = (x: Value, share: number, axis: Value, keep: Value) =>
    summarized(floats(x), axis, keep, (lane) => {
      if (!(share >= 0 && share <= 1)) raise("ValueError", "Quantiles must be in the range [0, 1]");
      const [values, place] = [sortedLane(lane) as number[], share * (lane.length - 1)];
      const [low, high, part] = [values[Math.floor(place)], values[Math.ceil(place)], place % 1];
      if (Number.isNaN(values.at(-1) ?? Number.NaN)) return Number.NaN;
      if (low === high || (share === 0.5 && part === 0.5)) return (low + high) / 2;
      return part < 0.5 ? low + (high - low) * part : high - (high - low) * (1 - part);
    });
  const nonzero = (given: Value) => {
    const x = array(given);
    const places = x.elements().flatMap((element, i) => (element || Number.isNaN(element) ? [i] : []));
    const along = (axis: number) =>
      places.map((i) => Math.floor(i / sizeOf(x.shape.slice(axis + 1))) % x.shape[axis]);
    return upTo(x.rank).map((axis) => arrayFrom(world, along(axis), [places.length], "int64"));
  };
  const list = (elements: Element[], dtype: DType = "int64") =>
    arrayFrom(world, elements, [elements.length], dtype);
  return {
    "sum(a, axis?, dtype?, *, keepdims?)": sum,
    "mean(a, axis?, dtype?, *, keepdims?)": (x, axis, dtype, keep) => mean(x, axis, dtype, keep),
    "prod(a, axis?, dtype?, *, keepdims?)": (x, axis, dtype, keep) =>
      world.op("prod", nodeOf(x) ? x : widened(x, dtype), axis, keep),
    "var(a, axis?, *, ddof?, keepdims?)": variance,
    "std(a, axis?, *, ddof?, keepdims?)": (x, axis, fewer, keep) =>
      world.op("sqrt", variance(x, axis, fewer, keep)),
    ...Object.fromEntries(
      ["max", "min", "amax", "amin"].map((name) => [
        `${name}(a, axis?, *, keepdims?)`,
        extreme(name.slice(-3)),
      ]),
    ),
    "argmax(a, axis?, *, keepdims?)": position("arg_max"),
    "argmin(a, axis?, *, keepdims?)": position("arg_min"),
    "count_nonzero(a, axis?, *, keepdims?)": truths,
    "any(a, axis?, *, keepdims?)": (x, axis, keep) => world.op("greater", truths(x, axis, keep), 0n),
    "all(a, axis?, *, keepdims?)": (x, axis, keep) =>
      world.op(
        "equal",
        truths(world.op("logical_not", world.op("cast", operand(x), "bool")), axis, keep),
        0n,
      ),
    "average(a, axis?, weights?)": (x, axis, weights) => {
      if (weights === null) return mean(x, axis, null, null);
      if (String(array(x).shape) !== String(array(weights).shape))
        fail("np.average needs weights of the array's shape here.");
      return binary(
        "/",
        sum(world.op("multiply", x, weights), axis, null, null),
        sum(weights, axis, null, null),
      );
    },
    "median(a, axis?, *, keepdims?)": (x, axis, keep) => quantile(x, 0.5, axis, keep),
    "quantile(a, q, axis?, *, keepdims?)": (x, q, axis, keep) => quantile(x, floatOf(q), axis, keep),
    "percentile(a, q, axis?, *, keepdims?)": (x, q, axis, keep) => quantile(x, floatOf(q) / 100, axis, keep),
    "cumsum(a, axis?, dtype?)": running("+"),
    "cumprod(a, axis?, dtype?)": running("*"),
    "diff(a, *, axis?)": (x, axis) => {
      const shifted = (skip: number) =>
        alongAxis(world, array(x), axis ?? -1n, (lane) => lane.slice(skip, lane.length - 1 + skip));
      return binary(array(x).dtype === "bool" ? "!=" : "-", shifted(1), shifted(0));
    },
    "sort(a, *axis, **named)": (x, rest, named) =>
      alongAxis(world, array(x), sortingAxis(rest, named), sortedLane),
    "argsort(a, *axis, **named)": (x, rest, named) =>
      alongAxis(world, array(x), sortingAxis(rest, named), sortOrder, "int64"),
    "unique(ar, return_index?, return_inverse?, return_counts?)": (given, ...wanted) => {
      const x = array(given);
      const [elements, firsts, counts, inverse]: Element[][] = [x.elements(), [], [], []];
      for (const i of sortOrder(elements)) {
        if (firsts.length === 0 || ascending(elements[Number(firsts.at(-1))], elements[i]) !== 0)
          counts[firsts.push(i) - 1] = 0;
        inverse[i] = firsts.length - 1;
        counts[firsts.length - 1]++;
      }
      const values = list(
        firsts.map((i) => elements[Number(i)]),
        x.dtype,
      );
      const extras = [list(firsts), arrayFrom(world, inverse, x.shape, "int64"), list(counts)].filter(
        (_, i) => isTrue(wanted[i]),
      );
      return extras.length > 0 ? new Tuple([values, ...extras]) : values;
    },
    "bincount(x, *, minlength?)": (x, least) => {
      const bins = isFloat(array(x).dtype)
        ? raise("TypeError", "np.bincount needs whole numbers")
        : wholes(array(x));
      if (bins.some((bin) => bin < 0)) raise("ValueError", "'list' argument must have no negative elements");
      const length = bins.reduce((most, bin) => Math.max(most, bin + 1), whole(least ?? 0n));
      allocateArray([length]);
      const counts = Array<number>(length).fill(0);
      for (const bin of bins) counts[bin]++;
      return list(counts);
    },
    "nonzero(a)": (x) => new Tuple(nonzero(x)),
    "argwhere(a)": (x) => world.op("stack", nonzero(x), 1n),
    "where(condition, *choices)": (condition, choices) => {
      if (lengthOf(choices) === 0) return new Tuple(nonzero(condition));
      const [a = null, b = null] = listOf(choices);
      const chosen = world.op("where", nodeOf(condition) ? condition : array(condition, "bool"), a, b);
      return nodeOf(chosen) ? chosen : NdArray.of(world, array(chosen).handle, "array");
    },
  };
}
