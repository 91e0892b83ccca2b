// Lowers reductions and global pools.
import type { Node } from "../../index.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import { axesOf, checkAxis, type Rule, type Rules, requireLength } from "./call.ts";
import { commonLayout } from "./channels.ts";
import { throughFloat } from "./elementwise.ts";
import { calculate } from "./sizes.ts";

type Over = { keepDims: boolean; all: boolean; axes: number[] };
type Reducer = (b: Builder, x: Node, over: Over) => Node;

const plain =
  (kind: string): Reducer =>
  (b, x, over) =>
    b.apply(kind, [x], over);
const real =
  (kind: string): Reducer =>
  (b, x, over) =>
    throughFloat(b, x, (y) => b.apply(kind, [y], over));
const sumOf =
  (kind: string): Reducer =>
  (b, x, over) =>
    b.apply("reduce_sum", [b.apply(kind, [x])], over);

/** In ONNX the maximum of nothing is the lowest value, so an axis that turns out empty is given one. */
function extreme(kind: "max" | "min"): Reducer {
  return (b, x, over) => {
    const { all, axes } = over;
    const amounts = (x.shape ?? []).flatMap((_, axis, { length }) => {
      if (!all && !axes.includes(axis) && !axes.includes(axis - length)) return [0, 0];
      return [0, calculate(b, "subtract", 1, calculate(b, "minimum", b.dim(x, axis), 1))];
    });
    if (amounts.every((amount) => amount === 0)) return b.apply(kind, [x], over);
    const filler = b.extreme(x.dtype, kind === "max" ? "lowest" : "highest");
    return b.apply(kind, [b.apply("pad", [x, filler], { amounts })], over);
  };
}

function reduceAxes(b: Builder, reducer: Reducer, x: Node, axes: number[], keepDims: boolean): Node {
  if (!b.channelsLast.has(x)) return reducer(b, x, { keepDims, all: false, axes });
  const rank = rankOf(x);
  const reduced = axes.map((axis) => checkAxis(axis, rank));
  // With the spatial axes gone, both layouts put the rest in the same order.
  const flattens = !keepDims && range(2, rank).every((axis) => reduced.includes(axis));
  if (!keepDims && !flattens) return reducer(b, x, { keepDims, all: false, axes });
  const { operands, axisOf, restore } = commonLayout(b, [x]);
  const result = reducer(b, operands[0], { keepDims, all: false, axes: reduced.map(axisOf) });
  return flattens ? result : restore(result);
}

function reduction(reducer: Reducer, axesInputSince = 18): Rule {
  return (call, b) => {
    const x = call.input(0);
    const keepDims = call.int("keepdims", 1) !== 0;
    const axes = [...new Set(axesOf(call, b, axesInputSince))];
    if (axes.length) return reduceAxes(b, reducer, x, axes, keepDims);
    return reducer(b, x, { keepDims, all: call.int("noop_with_empty_axes", 0) === 0, axes });
  };
}

function globalPool(reducer: Reducer): Rule {
  return (call, b) => reduceAxes(b, reducer, call.input(0), range(2, rankOf(call.input(0))), true);
}

function argExtreme(kind: string): Rule {
  return (call, b) => {
    const x = call.input(0);
    const axis = call.int("axis", 0);
    const over = { keepDims: call.int("keepdims", 1) !== 0, all: false, axes: [axis] };
    if (!call.int("select_last_index", 0)) return b.cast(b.apply(kind, [x], over), "int64");
    const reversed = b.apply("slice", [x], { ranges: [axis, -1, -Infinity, -1] });
    const fromEnd = b.cast(b.apply(kind, [reversed], over), "int64");
    return b.apply("subtract", [calculate(b, "subtract", b.dim(x, axis), 1), fromEnd]);
  };
}

const cumSum: Rule = (call, b) => {
  const axes = b.fixed(call.input(1));
  requireLength("axis", axes, 1);
  const flags = { exclusive: call.int("exclusive", 0) !== 0, reverse: call.int("reverse", 0) !== 0 };
  return b.apply("cum_sum", [call.input(0)], { axis: axes[0], ...flags });
};

export const REDUCTIONS: Rules = {
  ArgMax: argExtreme("arg_max"),
  ArgMin: argExtreme("arg_min"),
  CumSum: cumSum,
  GlobalAveragePool: globalPool(plain("mean")),
  GlobalMaxPool: globalPool(plain("max")),
  ReduceL1: reduction(sumOf("abs")),
  ReduceL2: reduction(real("norm")),
  ReduceLogSum: reduction((b, x, over) =>
    throughFloat(b, x, (y) => b.apply("log", [b.apply("reduce_sum", [y], over)])),
  ),
  ReduceLogSumExp: reduction(real("log_sum_exp")),
  ReduceMax: reduction(extreme("max")),
  ReduceMean: reduction(real("mean")),
  ReduceMin: reduction(extreme("min")),
  ReduceProd: reduction(plain("prod")),
  ReduceSum: reduction(plain("reduce_sum"), 13),
  ReduceSumSquare: reduction(sumOf("square")),
};
