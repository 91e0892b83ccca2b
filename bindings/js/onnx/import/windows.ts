// Lowers convolution and pooling. A 1-D op is a 2-D op on an image of height 1.
import type { Node } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { isSame, Padding, type Window, windowSettings } from "../window.ts";
import { type Builder, rankOf, type Size } from "./builder.ts";
import { type Call, type Rule, type Rules, requireLength } from "./call.ts";
import { filterOrder, toChannelsFirst, toChannelsLast, transposeWeights } from "./channels.ts";
import { calculate, divideUp, product } from "./sizes.ts";
import { countTo } from "./sources.ts";

function checkDimensions(count: number): number {
  if (count < 1) throw formatError("the window has no axes");
  if (count > 2) throw new Unsupported(`a ${count}-D window`);
  return count;
}

function windowOf(call: Call, dimensions: number): Window {
  const list = (name: string, length: number, fallback: number) => {
    const items = call.ints(name);
    if (!items?.length) return Array<number>(length).fill(fallback);
    if (items.length !== length)
      throw formatError(`"${name}" has ${items.length} items, but needs ${length}`);
    return items;
  };
  const pair = (items: number[], height: number) => (dimensions === 1 ? [height, ...items] : items);
  const mode = call.string("auto_pad", "NOTSET") || "NOTSET";
  const padding = new Map([
    ["NOTSET", call.int("ceil_mode", 0) ? Padding.roundUp : Padding.amounts],
    ["VALID", Padding.amounts],
    ["SAME_UPPER", Padding.sameUpper],
    ["SAME_LOWER", Padding.sameLower],
  ]).get(mode);
  if (padding === undefined) throw formatError(`"auto_pad" cannot be "${mode}"`);
  const pads = list("pads", 2 * dimensions, 0).map((amount) => (mode === "NOTSET" ? amount : 0));
  return {
    strides: pair(list("strides", dimensions, 1), 1),
    dilations: pair(list("dilations", dimensions, 1), 1),
    padding,
    before: pair(pads.slice(0, dimensions), 0),
    after: pair(pads.slice(dimensions), 0),
  };
}

function toImage(b: Builder, x: Node, dimensions: number): Node {
  const rank = dimensions + 2;
  if (x.shape && x.shape.length !== rank)
    throw formatError(`the input has rank ${x.shape.length}, not ${rank}`);
  const ranked = x.shape
    ? x
    : b.apply("reshape", [x], { shape: Array.from({ length: rank }, (_, axis) => b.dim(x, axis)) });
  const image = toChannelsLast(b, ranked);
  return dimensions === 1 ? b.apply("expand_dims", [image], { axes: [1] }) : image;
}

function fromImage(b: Builder, image: Node, dimensions: number): Node {
  return toChannelsFirst(b, dimensions === 1 ? b.apply("squeeze", [image], { axes: [1] }) : image);
}

function filterOf(call: Call, b: Builder) {
  const dimensions = checkDimensions(call.ints("kernel_shape")?.length || rankOf(call.input(1)) - 2);
  const weights = call.input(1);
  if (rankOf(weights) !== dimensions + 2) throw formatError('"kernel_shape" does not match the weights');
  const reordered = transposeWeights(b, weights, filterOrder(dimensions + 2));
  return { dimensions, filter: b.expandDims(reordered, dimensions === 1 ? [0] : []) };
}

const conv: Rule = (call, b) => {
  const [{ dimensions, filter }, bias] = [filterOf(call, b), call.optional(2)];
  const settings = { ...windowSettings(windowOf(call, dimensions)), groups: call.int("group", 1) };
  const y = b.apply("conv2d", [toImage(b, call.input(0), dimensions), filter], settings);
  return fromImage(b, bias ? b.apply("add", [y, bias]) : y, dimensions);
};

/** What a transposed convolution crops before and after a spatial axis. A negative amount adds zeros. */
function cropsOf(call: Call, b: Builder, window: Window, axis: number, length: Size, size: Size): Size[] {
  const [extra = 0, wanted] = ["output_padding", "output_shape"].map((name) => call.ints(name)?.at(axis - 2));
  if (wanted === undefined && !isSame(window)) return [window.before[axis], window.after[axis] - extra];
  const [stride, dilation] = [window.strides[axis], window.dilations[axis]];
  let total = calculate(b, "add", product(b, [size, dilation]), 1 + extra - dilation - stride);
  if (wanted !== undefined)
    total = calculate(b, "add", total, calculate(b, "subtract", product(b, [length, stride]), wanted));
  const half =
    window.padding === Padding.sameUpper ? calculate(b, "floor_divide", total, 2) : divideUp(b, total, 2);
  const before = calculate(b, "maximum", half, 0);
  return [before, calculate(b, "subtract", total, calculate(b, "add", before, extra))];
}

const convTranspose: Rule = (call, b) => {
  const [{ dimensions, filter }, bias] = [filterOf(call, b), call.optional(2)];
  for (const name of ["output_padding", "output_shape"]) {
    const list = call.ints(name);
    // Some exporters put the batch and the channels before an output's shape.
    if (list?.length && (name !== "output_shape" || list.length !== dimensions + 2))
      requireLength(name, list, dimensions);
  }
  const window = windowOf(call, dimensions);
  const image = toImage(b, call.input(0), dimensions);
  const crops = [0, 1].map((axis) =>
    axis < 2 - dimensions
      ? [0, 0]
      : cropsOf(call, b, window, axis, b.dim(image, axis + 1), b.dim(filter, axis)),
  );
  // The engine's op takes amounts that are known now, and adds less than a stride. Others are applied after it.
  const fits = crops.every(
    ([start, end], axis) =>
      typeof start === "number" && typeof end === "number" && end > -window.strides[axis],
  );
  const [[top, bottom], [left, right]] = crops.map((pair) => (fits ? (pair as number[]) : [0, 0]));
  const after = [bottom, right].map((amount) => Math.max(amount, 0));
  let y = b.apply("conv2d_transpose", [image, filter], {
    ...windowSettings({ ...window, padding: Padding.amounts, before: [top, left], after }),
    groups: call.int("group", 1),
    extraH: after[0] - bottom,
    extraW: after[1] - right,
  });
  if (!fits) {
    const amounts = crops.flat().map((crop) => calculate(b, "subtract", 0, crop));
    y = b.apply("pad", [y, 0], { amounts: [0, 0, ...amounts, 0, 0] });
  }
  return fromImage(b, bias ? b.add(y, bias) : y, dimensions);
};

const poolSettings = (window: Window, [height, width]: number[]) => ({
  ...windowSettings(window),
  height,
  width,
});

function poolOf(call: Call, b: Builder) {
  const kernel = call.ints("kernel_shape") ?? call.missing("kernel_shape");
  const dimensions = checkDimensions(kernel.length);
  const window = windowOf(call, dimensions);
  const size = dimensions === 1 ? [1, ...kernel] : kernel;
  return { dimensions, window, size, image: toImage(b, call.input(0), dimensions) };
}

/** Each cell's position in the flattened ONNX input, where a column-major order swaps height and width. */
function cellNumbers(b: Builder, image: Node, columnMajor: boolean): Node {
  const [batch, height, width, channels] = b.dims(image);
  const shape = columnMajor ? [batch, channels, width, height] : [batch, channels, height, width];
  const numbers = b.apply("reshape", [b.cast(countTo(b, product(b, shape)), "float64")], { shape });
  return b.apply("transpose", [numbers], { axes: columnMajor ? [0, 3, 2, 1] : [0, 2, 3, 1] });
}

const maxPool: Rule = (call, b) => {
  const { dimensions, window, size, image } = poolOf(call, b);
  const settings = poolSettings(window, size);
  const y = fromImage(b, b.apply("max_pool2d", [image], settings), dimensions);
  if (!call.wants(1)) return y;
  const numbers = cellNumbers(b, image, call.int("storage_order", 0) !== 0);
  const chosen = b.apply("max_pool2d_select", [numbers, b.cast(image, "float64")], settings);
  return [y, fromImage(b, b.cast(chosen, "int64"), dimensions)];
};

/** The padding before and after a spatial axis (0 or 1) of the given length. */
function paddingOf(b: Builder, window: Window, axis: number, length: Size, size: number): Size[] {
  if (!isSame(window)) return [window.before[axis], window.after[axis]];
  const stride = window.strides[axis];
  const lastStart = calculate(
    b,
    "multiply",
    calculate(b, "subtract", divideUp(b, length, stride), 1),
    stride,
  );
  const end = calculate(b, "add", lastStart, (size - 1) * window.dilations[axis] + 1);
  const total = calculate(b, "maximum", calculate(b, "subtract", end, length), 0);
  const half = calculate(b, "floor_divide", total, 2);
  const rest = calculate(b, "subtract", total, half);
  return window.padding === Padding.sameUpper ? [half, rest] : [rest, half];
}

const averagePool: Rule = (call, b) => {
  const { dimensions, window, size, image } = poolOf(call, b);
  const y = b.apply("avg_pool2d", [image], poolSettings(window, size));
  const unpadded = !isSame(window) && ![...window.before, ...window.after].some(Boolean);
  if (unpadded || !call.int("count_include_pad", 0)) return fromImage(b, y, dimensions);

  // The engine leaves padding out of averages, so it is added as real zeros, and `y` lends only its shape.
  const amounts = [0, 1].flatMap((axis) => paddingOf(b, window, axis, b.dim(image, axis + 1), size[axis]));
  const padded = b.apply("pad", [image, 0], { amounts: [0, 0, ...amounts, 0, 0] });
  const padding = window.padding === Padding.roundUp ? Padding.roundUp : Padding.amounts;
  const bare = { ...window, padding, before: [0, 0], after: [0, 0] };
  const pooled = b.apply("avg_pool2d", [padded], poolSettings(bare, size));
  if (padding !== Padding.roundUp) return fromImage(b, pooled, dimensions);
  return fromImage(
    b,
    b.apply("slice", [pooled], { ranges: [1, 0, b.dim(y, 1), 1, 2, 0, b.dim(y, 2), 1] }),
    dimensions,
  );
};

export const WINDOWS: Rules = {
  AveragePool: averagePool,
  Conv: conv,
  ConvTranspose: convTranspose,
  MaxPool: maxPool,
};
