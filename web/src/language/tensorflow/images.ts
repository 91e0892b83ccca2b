// The less common convolutions of tf.nn, and tf.image.
import { nodeOf, toPlain } from "../library/convert.ts";
import type { NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { allocate } from "../python/budget.ts";
import { raise } from "../python/errors.ts";
import { integerOf, isTrue, listOf, sequenceOf, type Value } from "../python/values.ts";
import type { Context, Table } from "./context.ts";
import { plainSizes } from "./types.ts";

/** The height and width out of one size, two, or TensorFlow's four. */
export function pairOf(given: Value): number[] {
  const sizes = (sequenceOf(given) ?? [given]).map((size) => Number(integerOf(size)));
  if (![1, 2, 4].includes(sizes.length)) raise("ValueError", "A window or a stride needs 1, 2 or 4 sizes.");
  if (sizes.length < 4) return [sizes[0], sizes[sizes.length - 1]];
  return sizes[0] === 1 && sizes[3] === 1
    ? sizes.slice(1, 3)
    : fail("A window or a stride must be 1 along the batch and the channels here.");
}

export function sizeAt({ handle }: NodeValue, axis: number): number {
  return handle.shape?.at(axis) ?? fail(`The size of ${handle.name} along axis ${axis} must be known here.`);
}

function isSame(padding: Value): boolean {
  if (padding !== "SAME" && padding !== "VALID") raise("ValueError", 'padding must be "SAME" or "VALID".');
  return padding === "SAME";
}

/** Several sizes of image convolve to one, so TensorFlow is told which to go back to. */
function spread(
  tf: Context,
  [x, filter]: NodeValue[],
  shape: Value,
  strides: number[],
  same: boolean,
): Value {
  if (nodeOf(shape)) fail("output_shape must be a list here, in which only the batch size may be a tensor.");
  const [batch, height, width, channels] = listOf(shape).map(plainSizes);
  const agrees = (size: Value, own: number | null = null) =>
    nodeOf(size) || size === -1n || own === null || Number(integerOf(size)) === own;
  if (!agrees(batch, x.handle.shape?.[0]) || !agrees(channels, sizeAt(filter, 2)))
    raise("ValueError", "output_shape does not match the batch size and the filter's output channels.");
  const axes = [height, width].map((wanted, axis) => {
    const [size, stride, window] = [Number(integerOf(wanted)), strides[axis], sizeAt(filter, axis)];
    const cells = Math.ceil((same ? size : size - window + 1) / stride);
    if (cells !== sizeAt(x, axis + 1))
      raise(
        "ValueError",
        `An output of size ${size} does not convolve to the input's ${sizeAt(x, axis + 1)}.`,
      );
    const excess = (cells - 1) * stride + window - size;
    const cut = Math.max(excess, 0);
    return { padding: [Math.floor(cut / 2), Math.ceil(cut / 2)], added: cut - excess };
  });
  return tf.call("conv2dTranspose", [x, filter], {
    strides,
    padding: axes.map(({ padding }) => padding),
    outputPadding: axes.map(({ added }) => added),
  });
}

export function convolutionFunctions(tf: Context): Table {
  const convolve = (inputs: Value[], padding: Value, options: object) =>
    tf.call("conv2d", tf.alike(inputs), { padding: isSame(padding) ? "same" : "valid", ...options });
  return {
    "conv2d_transpose conv2d_transpose(value, filter, output_shape, strides, padding?, *)": (
      x,
      filter,
      shape,
      strides,
      padding,
    ) => spread(tf, tf.alike([x, filter]), shape, pairOf(strides), isSame(padding ?? "SAME")),
    "conv1d/Squeeze conv1d(value, filters, stride, padding, *)": (x, filter, stride, padding) => {
      const inputs = tf.alike([x, filter]).map((each, i) => tf.op("expand_dims", [each], BigInt(1 - i)));
      const strides = [1, Number(integerOf(stride))];
      return tf.op("squeeze", [convolve(inputs, padding, { strides })], 1n);
    },
    "convolution atrous_conv2d(value, filters, rate, padding)": (x, filter, rate, padding) =>
      convolve([x, filter], padding, { dilations: toPlain(rate) }),
    "depthwise depthwise_conv2d(input, filter, strides, padding, *)": (given, kernel, strides, padding) => {
      const [x, filter] = tf.alike([given, kernel]);
      const grouped = tf.call("reshape", [filter], [sizeAt(filter, 0), sizeAt(filter, 1), 1, -1]);
      return convolve([x, grouped], padding, { strides: pairOf(strides), groups: sizeAt(filter, 2) });
    },
  };
}

export const RESIZE_METHODS: [string, Value][] = Object.entries({ BILINEAR: 0n, NEAREST_NEIGHBOR: 1n });

/** TensorFlow 1 samples from each pixel's corner, where the engine's resize2d samples from its centre. */
function stretched(tf: Context, x: NodeValue, axis: number, size: number, blends: boolean, aligns: boolean) {
  const last = sizeAt(x, axis) - 1;
  const scale = Math.fround(aligns && size > 1 ? last / (size - 1) : (last + 1) / size);
  const places = Array.from({ length: size }, (_, i) => Math.fround(i * scale));
  const pick = (round: (place: number) => number) => {
    const indices = places.map((place) => BigInt(Math.min(round(place), last)));
    return tf.world.op("gather", x, tf.tensor(indices), BigInt(axis)) as NodeValue;
  };
  if (!blends) return pick(aligns ? Math.round : Math.floor);
  const shares = places.map((place) => (axis === -2 ? [place % 1] : [[place % 1]]));
  const before = pick(Math.floor);
  return tf.apply("+", before, tf.apply("*", tf.op("subtract", [pick(Math.ceil), before]), shares));
}

export function imageFunctions(tf: Context): Table {
  const resize = (given: Value, size: Value, method: Value, aligns: Value, ranks = [4]) =>
    tf.world.box("resize", () => {
      if (method !== 0n && method !== 1n) fail("Images are resized by BILINEAR or NEAREST_NEIGHBOR here.");
      if (nodeOf(size)) fail("The new size must be two plain numbers here.");
      const [x, blends, sizes] = [tf.tensor(given), method === 0n, listOf(size).map(plainSizes)];
      const [height, width] = pairOf(sizes);
      if (!ranks.includes(tf.rankOf(x)) || sizes.length !== 2 || !(Math.min(height, width) > 0))
        raise("ValueError", `Resizing takes images of rank ${ranks.join(" or ")}, and two sizes above 0.`);
      if (ranks.length > 1 && sizeAt(x, -3) === height && sizeAt(x, -2) === width) return x;
      allocate(height + width);
      const source = blends && x.handle.dtype !== "float32" ? tf.op("cast", [x], "float32") : x;
      const wide = stretched(tf, source, -2, width, blends, isTrue(aligns));
      return stretched(tf, wide, -3, height, blends, isTrue(aligns));
    });
  const either = (x: Value, size: Value, method: Value, aligns: Value) =>
    resize(x, size, method ?? 0n, aligns, [3, 4]);
  return {
    "resize/ResizeBilinear resize_images(images, size, method?, align_corners?, *)": either,
    "resize/ResizeBilinear resize(images, size, method?, align_corners?, *)": either,
    "ResizeBilinear resize_bilinear(images, size, align_corners?)": (x, size, aligns) =>
      resize(x, size, 0n, aligns),
    "ResizeNearestNeighbor resize_nearest_neighbor(images, size, align_corners?)": (x, size, aligns) =>
      resize(x, size, 1n, aligns),
  };
}
