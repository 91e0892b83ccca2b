// Kinds that pick items out of a tensor, and their gradients. To put items back, the same pick is made
// from a tensor of positions, and the items are added up at those.
import type { Body, Rule, Rules, Size, Value } from "./body.ts";

/** Picks from a value that has the shape of the given input. */
type Selection = (b: Body, value: Value, input: number) => Value;

export function countOf(b: Body, value: Value): Value {
  return b.unsqueeze(b.op("Size", [value]), 0);
}

export function flat(b: Body, value: Value): Value {
  return b.reshape(value, [countOf(b, value)]);
}

/** Each item's row-major position. */
export function positionsIn(b: Body, like: Value): Value {
  return b.reshape(b.countTo(countOf(b, like)), [b.shape(like)]);
}

/** Adds `items` into zeros of the shape of `like`. The position just past the end is for items to drop. */
export function addAt(b: Body, items: Value, positions: Value, like: Value): Value {
  const count = countOf(b, like);
  const zeros = b.op("Expand", [b.scalar(0), b.ints([b.calculate("Add", count, 1)])]);
  const sums = b.op("ScatterElements", [zeros, flat(b, positions), flat(b, items)], { reduction: "add" });
  return b.reshape(b.op("Slice", [sums, b.ints([0]), count]), [b.shape(like)]);
}

/** Infinities are open ends. Going backwards from before the first item, Python takes nothing, and ONNX that item. */
function pythonBounds(b: Body, value: Value, [axes, starts, stops, steps]: Value[]): Value[] {
  const [zero, lowest, highest] = [0, -Infinity, Infinity].map((size) => b.ints([size]));
  const choose = (condition: Value, x: Value, y: Value) => b.op("Where", [condition, x, y]);
  const isOpen = (ends: Value) => b.op("Or", [b.op("Equal", [ends, lowest]), b.op("Equal", [ends, highest])]);
  const backwards = b.op("Less", [steps, zero]);
  const from = choose(isOpen(starts), choose(backwards, highest, zero), starts);
  const to = choose(isOpen(stops), choose(backwards, lowest, highest), stops);
  const tooEarly = b.op("Less", [from, b.op("Neg", [b.op("Gather", [b.shape(value), axes])])]);
  return [from, choose(b.op("And", [backwards, tooEarly]), zero, to)];
}

const slice: Selection = (b, value) => {
  const sizes = b.sizes("ranges");
  if (!sizes.length) return value;
  const forwards =
    sizes.length % 4 === 0 && sizes.every((size, i) => i % 4 < 3 || (typeof size === "number" && size > 0));
  const closeEnd = (size: Size, i: number) =>
    size !== Infinity && size !== -Infinity ? size : i % 4 === 1 ? 0 : Infinity;
  const columns = b.deal(forwards ? sizes.map(closeEnd) : sizes, 4);
  const [axes, starts, stops, steps] = columns;
  return b.op("Slice", [
    value,
    ...(forwards ? [starts, stops] : pythonBounds(b, value, columns)),
    axes,
    steps,
  ]);
};

/** Where a piece starts and stops, if the first pieces are one longer where `count` does not divide. */
function evenBounds(b: Body, length: Size, index: number, count: number): Size[] {
  const short = b.calculate("Div", length, count);
  const longer = b.calculate("Sub", length, b.calculate("Mul", short, count));
  return [index, index + 1].map((i) =>
    b.calculate("Add", b.calculate("Mul", short, i), b.calculate("Min", longer, i)),
  );
}

function givenBounds(b: Body, length: Size, index: number, sizes: Size[]): Size[] {
  const sum = (items: Size[]) => items.reduce((total, size) => b.calculate("Add", total, size), 0);
  if (sizes.every((size) => typeof size === "number")) {
    const lengths = sizes.map((size) =>
      size < 0 ? b.calculate("Sub", length, 1 + (sum(sizes) as number)) : size,
    );
    return [sum(lengths.slice(0, index)), sum(lengths.slice(0, index + 1))];
  }
  const given = b.ints(sizes);
  const rest = b.ints([b.calculate("Sub", length, b.calculate("Add", b.op("ReduceSum", [given]), 1))]);
  const lengths = b.op("Where", [b.op("Less", [given, b.ints([0])]), rest, given]);
  const ends = b.ints([0, b.op("CumSum", [lengths, b.scalar(0, "int64")])]);
  return [index, index + 1].map((i) => b.op("Gather", [ends, b.ints([i])]));
}

const piece: Selection = (b, value, input) => {
  const [axis, index, count] = [b.number("axis"), b.number("index"), b.number("count")];
  const sizes = b.node.kind === "shard" ? [] : b.sizes("sizes");
  const length = b.dim(input, axis);
  const [start, stop] = sizes.length
    ? givenBounds(b, length, index, sizes)
    : evenBounds(b, length, index, count);
  return b.op("Slice", [value, b.ints([start]), b.ints([stop]), b.ints([axis])]);
};

const gather: Selection = (b, value) => b.op("Gather", [value, b.inputs[1]], { axis: b.number("axis") });

/** GatherElements does not broadcast, so each operand is first given the other's sizes along the other axes. */
const takeAlongAxis: Selection = (b, value, input) => {
  const [axis, indices] = [b.number("axis"), b.inputs[1]];
  const [ours, theirs] = [input, 1].map((i) => b.node.inputs[i].shape?.toSpliced(axis, 1));
  const agree = ours?.every((size, i) => size !== null && size === theirs?.[i]);
  const widen = (operand: Value, other: Value) =>
    b.op("Expand", [operand, b.op("ScatterElements", [b.shape(other), b.ints([axis]), b.ints([1])])]);
  return b.op("GatherElements", agree ? [value, indices] : [widen(value, indices), widen(indices, value)], {
    axis,
  });
};

const forward =
  (select: Selection): Rule =>
  (b) =>
    select(b, b.inputs[0], 0);

function backward(select: Selection, likeInput: number): Rule {
  return (b) => {
    const like = b.inputs[likeInput];
    return addAt(b, b.inputs[0], select(b, positionsIn(b, like), likeInput), like);
  };
}

export const SELECTIONS: Rules = {
  gather: forward(gather),
  scatter_add: backward(gather, 2),
  scatter_along_axis: backward(takeAlongAxis, 2),
  shard: forward(piece),
  slice: forward(slice),
  slice_gradient: backward(slice, 1),
  split: forward(piece),
  split_gradient: backward(piece, 1),
  take_along_axis: forward(takeAlongAxis),
};
