// Lowers the ops that move items without changing them.
import type { Node } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { type Builder, range, rankOf, type Size } from "./builder.ts";
import { axesOf, type Call, checkAxis, type Rule, type Rules, requireLength, requireRank } from "./call.ts";
import { commonLayout, inAnyLayout, toChannelsFirst, toChannelsLast, transpose } from "./channels.ts";
import { calculate, divideUp, product, replace } from "./sizes.ts";
import { countTo } from "./sources.ts";

/** A list that moved from an attribute to an input at the opset `since`. */
function listOf(call: Call, b: Builder, name: string, index: number, since: number): Size[] | undefined {
  if (call.opset < since) return call.ints(name);
  const node = call.optional(index);
  return node && b.sizes(node);
}

const reshape: Rule = (call, b) => {
  const x = call.input(0);
  const copies = (axis: number) => !call.int("allowzero", 0) && (!x.shape || axis < x.shape.length);
  const sizes = b.sizes(call.input(1));
  const shape = sizes.map((size, axis) => (copies(axis) ? replace(b, size, 0, () => b.dim(x, axis)) : size));
  return b.apply("reshape", [x], { shape });
};

/** The axes before `axis` become rows, and the others columns. */
export function flatten(b: Builder, x: Node, axis: number): Node {
  const count = (axes: number[]) => {
    const sizes = axes.map((i) => b.dim(x, i));
    return product(b, sizes);
  };
  const columns = count(range(axis, rankOf(x)));
  const rowsFollow = typeof columns === "number" && columns > 0 && x.shape?.includes(null);
  return b.apply("reshape", [x], { shape: [rowsFollow ? -1 : count(range(0, axis)), columns] });
}

/** Both the tensor and the shape broadcast. */
const expand: Rule = (call, b) => {
  const x = call.input(0);
  const sizes = b.sizes(call.input(1));
  const shape = range(-Math.max(rankOf(x), sizes.length), 0).map((axis) => {
    const size = sizes.at(axis) ?? 1;
    return axis < -rankOf(x) || x.shape?.at(axis) === 1 ? size : replace(b, size, 1, () => b.dim(x, axis));
  });
  return b.apply("broadcast_to", [x], { shape });
};

const slice: Rule = (call, b) => {
  const starts = listOf(call, b, "starts", 1, 10) ?? call.missing("starts");
  const ends = listOf(call, b, "ends", 2, 10) ?? call.missing("ends");
  const [axesInput, stepsInput] = [call.optional(3), call.optional(4)];
  const axes = call.ints("axes") ?? (axesInput ? b.fixed(axesInput) : range(0, starts.length));
  const steps = stepsInput ? b.fixed(stepsInput) : starts.map(() => 1);
  for (const [name, list] of Object.entries({ ends, axes, steps })) requireLength(name, list, starts.length);
  // No axis is as long as this, so nothing is lost by cutting int64 extremes down to it.
  const longest = 2 ** 31 - 1;
  const clamp = (size: Size) =>
    typeof size === "number" ? Math.max(-longest, Math.min(size, longest)) : size;
  return inAnyLayout(b, [call.input(0)], ([x], axisOf) => {
    const ranges = axes.map(axisOf).flatMap((axis, i) => {
      let start = clamp(starts[i]);
      // Going backwards from before the first item, ONNX starts at that item where Python takes nothing.
      if (steps[i] < 0 && (typeof start !== "number" || start < -1)) {
        start = calculate(b, "maximum", start, calculate(b, "subtract", 0, b.dim(x, axis)));
      }
      return [axis, start, clamp(ends[i]), clamp(steps[i])];
    });
    return b.apply("slice", [x], { ranges });
  });
};

const split: Rule = (call, b) => {
  const { operands, axisOf, restore } = commonLayout(b, [call.input(0)]);
  const axis = axisOf(call.int("axis", 0));
  const count = call.step.outputs.length;
  const given = listOf(call, b, "split", 1, 13);
  requireLength("outputs", call.step.outputs, given?.length || call.int("num_outputs", count));
  const length = b.dim(operands[0], axis);
  const piece = given?.length ? 0 : divideUp(b, length, count);
  if (!given?.length && call.opset < 18 && typeof length === "number" && length % count) {
    throw formatError(`an axis of ${length} does not split into ${count} equal parts`);
  }
  if (given?.length && [length, ...given].every((size) => typeof size === "number")) {
    const total = (given as number[]).reduce((sum, size) => (size < 0 ? Number.NaN : sum + size), 0);
    if (total !== length) throw formatError(`the sizes [${given}] do not add up to ${length}`);
  }
  let start: Size = 0;
  return range(0, count).map((i) => {
    const from = start;
    start = calculate(b, "add", from, given?.[i] ?? piece);
    return restore(b.apply("slice", operands, { ranges: [axis, from, start, 1] }));
  });
};

const pad: Rule = (call, b) => {
  const mode = call.string("mode", "constant");
  if (!["constant", "reflect", "edge", "wrap"].includes(mode)) throw new Unsupported(`the mode "${mode}"`);
  const rank = rankOf(call.input(0));
  const pads = listOf(call, b, "pads", 1, 11) ?? call.missing("pads");
  const [filler, axesInput] = [call.optional(2), call.optional(3)];
  const axes = axesInput ? b.fixed(axesInput).map((axis) => checkAxis(axis, rank)) : range(0, rank);
  requireLength("pads", pads, 2 * axes.length);
  return inAnyLayout(b, [call.input(0)], ([x], axisOf) => {
    const amounts = Array<Size>(2 * rank).fill(0);
    for (const [i, axis] of axes.entries())
      amounts.splice(2 * axisOf(axis), 2, pads[i], pads[axes.length + i]);
    if (mode !== "constant") {
      // What a negative amount crops is not there to be repeated.
      const [crops, borders] = (["minimum", "maximum"] as const).map((part) =>
        amounts.map((amount) => calculate(b, part, amount, 0)),
      );
      const kept = crops.every((crop) => crop === 0) ? x : b.apply("pad", [x, 0], { amounts: crops });
      return b.apply(`pad_${mode}`, [kept], { amounts: borders });
    }
    const value = filler && filler.shape?.[0] !== 0 ? b.asScalar(filler) : call.float("value", 0);
    return b.apply("pad", [x, value], { amounts });
  });
};

/** One axis at a time, so that the rank grows by only one. */
const tile: Rule = (call, b) => {
  const repeats = b.sizes(call.input(1));
  requireLength("repeats", repeats, rankOf(call.input(0)));
  return repeats.reduce<Node>((x, times, axis) => {
    if (times === 1) return x;
    const dims = b.dims(x);
    const copies = b.apply("broadcast_to", [b.apply("expand_dims", [x], { axes: [axis] })], {
      shape: dims.toSpliced(axis, 0, times),
    });
    return b.apply("reshape", [copies], {
      shape: dims.with(axis, calculate(b, "multiply", dims[axis], times)),
    });
  }, call.input(0));
};

const trilu: Rule = (call, b) => {
  const [x, diagonal] = [call.input(0), call.optional(1)];
  const rows = b.apply("expand_dims", [countTo(b, b.dim(x, -2))], { axes: [1] });
  const offsets = b.apply("subtract", [countTo(b, b.dim(x, -1)), rows]);
  const side = call.int("upper", 1) ? "greater_equal" : "less_equal";
  return b.apply("where", [b.apply(side, [offsets, diagonal ? b.asScalar(diagonal) : 0]), x, 0]);
};

function blocksOf(call: Call, b: Builder) {
  const [block, depthFirst] = [call.count("blocksize"), call.choice("mode", ["DCR", "CRD"]) === "DCR"];
  requireRank("the input", call.input(0), 4);
  const image = toChannelsLast(b, call.input(0));
  return { block, depthFirst, image, sizes: b.dims(image) };
}

const depthToSpace: Rule = (call, b) => {
  const { block, depthFirst, image, sizes } = blocksOf(call, b);
  const [batch, height, width, channels] = sizes;
  const depth = calculate(b, "floor_divide", channels, block * block);
  const cells = b.reshape(image, [
    batch,
    height,
    width,
    ...(depthFirst ? [block, block, depth] : [depth, block, block]),
  ]);
  const moved = transpose(b, cells, depthFirst ? [0, 1, 3, 2, 4, 5] : [0, 1, 4, 2, 5, 3]);
  const grown = [height, width].map((size) => product(b, [size, block]));
  return toChannelsFirst(b, b.reshape(moved, [batch, ...grown, depth]));
};

const spaceToDepth: Rule = (call, b) => {
  const { block, depthFirst, image, sizes } = blocksOf(call, b);
  const [batch, , , channels] = sizes;
  const [height, width] = sizes.slice(1, 3).map((size) => calculate(b, "floor_divide", size, block));
  const cells = b.reshape(image, [batch, height, block, width, block, channels]);
  const moved = transpose(b, cells, depthFirst ? [0, 1, 3, 2, 4, 5] : [0, 1, 3, 5, 2, 4]);
  return toChannelsFirst(b, b.reshape(moved, [batch, height, width, product(b, [channels, block * block])]));
};

const topK: Rule = (call, b) => {
  const sizes = call.opset < 10 ? [call.int("k")] : b.sizes(call.input(1));
  requireLength("K", sizes, 1);
  const settings = { axis: call.int("axis", -1), descending: call.int("largest", 1) !== 0, k: sizes[0] };
  const whole = b.apply("top_k", [call.input(0)], settings);
  const output = (index: number) => b.apply("output", [whole], { index });
  return [output(0), b.apply("cast", [output(1)], { dtype: "int64" })];
};

export const LAYOUT: Rules = {
  Concat: (call, b) =>
    inAnyLayout(b, call.inputs(), (xs, axisOf) => b.apply("concat", xs, { axis: axisOf(call.int("axis")) })),
  DepthToSpace: depthToSpace,
  Expand: expand,
  Flatten: (call, b) => {
    const x = call.input(0);
    return flatten(b, x, call.int("axis", 1) === rankOf(x) ? rankOf(x) : call.axis(x, 1));
  },
  Pad: pad,
  Reshape: reshape,
  Slice: slice,
  SpaceToDepth: spaceToDepth,
  Split: split,
  Squeeze: (call, b) => {
    const axes = axesOf(call, b, 13);
    return call.opset >= 13 && axes?.length === 0
      ? call.input(0)
      : b.apply("squeeze", [call.input(0)], { axes: axes ?? [] });
  },
  Tile: tile,
  TopK: topK,
  Transpose: (call, b) => {
    const [x, order] = [call.input(0), call.ints("perm")];
    if (!order?.length) return b.apply("transpose", [x]);
    requireLength("perm", order, x.shape?.length ?? order.length);
    return transpose(
      b,
      x,
      order.map((axis) => checkAxis(axis, order.length)),
    );
  },
  Trilu: trilu,
  Unsqueeze: (call, b) =>
    b.apply("expand_dims", [call.input(0)], { axes: axesOf(call, b, 13) ?? call.missing("axes") }),
};
