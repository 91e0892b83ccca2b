// Lowers the gathers and scatters. Those that index several axes at once work on rows of the flattened data.
import type { Node } from "../../index.ts";
import { isFloat } from "../../internal.ts";
import { formatError } from "../errors.ts";
import { type Builder, range, rankOf, type Size } from "./builder.ts";
import { type Call, type Rule, type Rules, requireRank } from "./call.ts";
import { product } from "./sizes.ts";
import { countTo } from "./sources.ts";

/** Along the other axes the indices may be shorter than the data, and then its rest is left out. */
const gatherElements: Rule = (call, b) => {
  const [x, indices] = [call.input(0), call.input(1)];
  const axis = call.axis(x, 0);
  const ranges = range(0, rankOf(x)).flatMap((other) => {
    const size = x.shape?.[other] ?? null;
    const whole = other === axis || (size !== null && size === indices.shape?.[other]);
    return whole ? [] : [other, 0, b.dim(indices, other), 1];
  });
  return b.apply("take_along_axis", [ranges.length ? b.apply("slice", [x], { ranges }) : x, indices], {
    axis,
  });
};

/** The row-major position for coordinates that broadcast to `shape`. One that is out of range fails the run. */
function positionsOf(b: Builder, coordinates: Node[], sizes: Size[], shape: Size[]): Node {
  const positions = coordinates.reduce(
    // The gather both checks a coordinate and counts a negative one from the end.
    (sum, coordinate, i) => b.add(b.multiply(sum, sizes[i]), b.gather(countTo(b, sizes[i]), coordinate)),
    b.scalar(0, "int64"),
  );
  return b.apply("broadcast_to", [positions], { shape });
}

/** Each element's own coordinate along an axis, ready to broadcast to `shape`. */
function ownCoordinate(b: Builder, shape: Size[], axis: number): Node {
  return b.expandDims(countTo(b, shape[axis]), range(1, shape.length - axis));
}

/** The data as rows, and the row for each tuple of `depth` indices. */
function rowsOf(b: Builder, x: Node, indices: Node, depth: number, batchAxes: number) {
  const [sizes, shape] = [b.dims(x), b.dims(indices).slice(0, -1)];
  const indexed = batchAxes + depth;
  if (depth < 0 || batchAxes < 0 || indexed > sizes.length || batchAxes >= rankOf(indices))
    throw formatError("the indices do not suit the rank of the data");
  const tuples = b.reshape(indices, [...shape, depth]);
  const coordinates = [
    ...range(0, batchAxes).map((axis) => ownCoordinate(b, shape, axis)),
    ...range(0, depth).map((i) => b.gather(tuples, i, -1)),
  ];
  return {
    rows: b.reshape(x, [product(b, sizes.slice(0, indexed)), ...sizes.slice(indexed)]),
    positions: positionsOf(b, coordinates, sizes, shape),
  };
}

const gatherND: Rule = (call, b) => {
  const depth = call.input(1).shape?.at(-1);
  if (typeof depth !== "number") throw formatError("the length of each tuple of indices is unknown");
  const { rows, positions } = rowsOf(b, call.input(0), call.input(1), depth, call.int("batch_dims", 0));
  return b.gather(rows, positions);
};

const REDUCTIONS = ["none", "add", "mul", "max", "min", "mean"] as const;
const COMBINERS = { mul: "multiply", max: "maximum", min: "minimum" };

/** Combines each of `updates` with the row at its position. With no reduction, the last for a row wins. */
function scatterRows(call: Call, b: Builder, rows: Node, positions: Node, updates: Node): Node {
  const reduction = call.choice("reduction", REDUCTIONS);
  if (rows.dtype === "bool" && reduction !== "none")
    return b.cast(scatterRows(call, b, b.cast(rows, "int32"), positions, b.cast(updates, "int32")), "bool");
  const count = b.dim(rows, 0);
  const add = (x: Node, at: Node, items: Node) => b.apply("index_add", [x, at, items], { axis: 0 });
  const perRow = (x: Node) => b.expandDims(x, range(1, rankOf(rows)));
  if (reduction === "add") return add(rows, positions, updates);
  if (reduction === "mean") {
    const terms = add(b.full([count], 1, "int64"), positions, b.apply("ones_like", [positions]));
    const kind = isFloat(rows.dtype) ? "divide" : "floor_divide";
    return b.apply(kind, [add(rows, positions, updates), perRow(b.cast(terms, rows.dtype))]);
  }

  // Sorted by position, the updates for one row form a run, whose last item is made to hold the result.
  const order = b.apply("arg_sort", [positions], { axis: 0, descending: false });
  const sorted = b.gather(positions, order);
  const differs = (neighbours: Node) => b.apply("not_equal", [sorted, neighbours]);
  const bordered = b.pad(sorted, 0, 1, 1, -1);
  let results = b.gather(updates, order);
  if (reduction !== "none") {
    const step = ([running]: Node[], [item, isFirst]: Node[]) => {
      const next = b.where(isFirst, item, b.apply(COMBINERS[reduction], [running, item]));
      return [next, next];
    };
    const start = b.full(b.dims(rows).slice(1), 0, rows.dtype);
    [, results] = b.scan([start], [results, differs(b.slice(bordered, 0, 0, -2))], step);
  }
  const isLast = differs(b.slice(bordered, 0, 2, Infinity));
  const places = b.where(isLast, b.add(countTo(b, b.dim(sorted, 0)), 1), 0);
  // For each row, the place of its result counted from 1, or 0 if it has none.
  const sources = add(b.full([count], 0, "int64"), sorted, places);
  const found = b.gather(b.pad(results, 0, 1, 0), sources);
  const changed = reduction === "none" ? found : b.apply(COMBINERS[reduction], [rows, found]);
  return b.where(perRow(b.apply("greater", [sources, 0])), changed, rows);
}

const scatterND: Rule = (call, b) => {
  const [x, indices, updates] = range(0, 3).map((i) => call.input(i));
  const depth = rankOf(x) + rankOf(indices) - 1 - rankOf(updates);
  const { rows, positions } = rowsOf(b, x, indices, depth, 0);
  const count = product(b, b.dims(positions));
  const items = b.reshape(updates, [count, ...b.dims(rows).slice(1)]);
  return b.apply("reshape_like", [scatterRows(call, b, rows, b.reshape(positions, [count]), items), x]);
};

const scatterElements: Rule = (call, b) => {
  const [x, indices, updates] = range(0, 3).map((i) => call.input(i));
  requireRank("the tensor of indices", indices, rankOf(x));
  const [axis, shape] = [call.axis(x, 0), b.dims(indices)];
  const coordinates = shape.map((_, other) => (other === axis ? indices : ownCoordinate(b, shape, other)));
  const flat = (node: Node) => b.apply("flatten", [node], { axis: 0 });
  const positions = flat(positionsOf(b, coordinates, b.dims(x), shape));
  const items = flat(b.apply("same_shape", [updates, indices]));
  return b.apply("reshape_like", [scatterRows(call, b, flat(x), positions, items), x]);
};

export const INDEXING: Rules = {
  Gather: (call, b) => b.gather(call.input(0), call.input(1), call.int("axis", 0)),
  GatherElements: gatherElements,
  GatherND: gatherND,
  Scatter: scatterElements,
  ScatterElements: scatterElements,
  ScatterND: scatterND,
};
