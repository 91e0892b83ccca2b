// The layers and losses of neural networks.

import { checkBoolean, checkChoice, checkInteger, checkNumber, checkOptions } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import type { Settings } from "../graph/settings.ts";
import { apply } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";
import { type Axes, checkAxes, checkAxis, type ShapeArgument, sizesOf } from "./sizes.ts";

/** One number for both height and width, or `[height, width]`. */
export type Pair = number | readonly number[];

export interface WindowOptions {
  /** How far the window moves. By default 1 for a convolution, and the window's size for a pool. */
  strides?: Pair;
  /** "valid" (default) for none, "same" with the odd cell last, one amount for all sides, or `[[top, bottom], [left, right]]`. */
  padding?: "valid" | "same" | number | readonly (readonly number[])[];
  /** The distance between the cells of the window. 1 by default. */
  dilations?: Pair;
}

export interface ConvOptions extends WindowOptions {
  /** How many groups the channels are split into, each with filters of its own. 1 by default. */
  groups?: number;
}

export interface ConvTransposeOptions extends ConvOptions {
  /** Cells added at the bottom and right, fewer than the stride: conv2d() takes several sizes to the same one. */
  outputPadding?: Pair;
}

export interface ResizeOptions {
  /** "nearest" (default) or "bilinear". */
  method?: "nearest" | "bilinear";
  /** Lines up the centres of the corner pixels, in place of the images' edges. For "bilinear" only. */
  alignCorners?: boolean;
}

type Norm = Op<[axis?: Axes, options?: { epsilon?: number }]>;
type Pool = Op<[window: Pair, options?: WindowOptions]>;

/** `exp(x)`, scaled to sum to 1 along `axis` (default -1). */
export const softmax: Op<[axis?: number]> = op("softmax", (x, axis) =>
  apply("softmax", [x], { axis: checkAxis(axis ?? -1, "softmax") }),
);

/** The logarithm of softmax() along `axis` (default -1), without its underflow. */
export const logSoftmax: Op<[axis?: number]> = op("logSoftmax", (x, axis) =>
  apply("log_softmax", [x], { axis: checkAxis(axis ?? -1, "logSoftmax") }),
);

/**
 * One loss for each row of logits. Labels are probabilities of the same shape, or classes of one rank less. A row of
 * the class `ignoreIndex` has a loss of 0, and `labelSmoothing` (default 0) is spread evenly over all classes.
 */
export const softmaxCrossEntropy: Op<
  [labels: Operand, options?: { ignoreIndex?: number; labelSmoothing?: number }]
> = op("softmaxCrossEntropy", (logits, labels, options) => {
  const given = checkOptions(options, ["ignoreIndex", "labelSmoothing"], "softmaxCrossEntropy");
  const labelSmoothing = checkNumber(given.labelSmoothing ?? 0, "The option labelSmoothing", 0, 1);
  const ignoreIndex = checkInteger(given.ignoreIndex ?? 0, "The option ignoreIndex");
  const ignores = (given.ignoreIndex ?? null) !== null;
  return ignores || labelSmoothing > 0
    ? apply("smoothed_cross_entropy", [logits, labels], { labelSmoothing, ignores, ignoreIndex })
    : apply("softmax_cross_entropy", [logits, labels]);
});

/** The loss of `sigmoid(logits)` against labels from 0 to 1, element by element. */
export const sigmoidCrossEntropy: Op<[labels: Operand]> = op("sigmoidCrossEntropy", (logits, labels) =>
  apply("sigmoid_cross_entropy", [logits, labels]),
);

function norm(name: string, kind: string, usualEpsilon: number): Norm {
  return op(name, (x, axis, options) => {
    const { epsilon = usualEpsilon } = checkOptions(options, ["epsilon"], name);
    const axes = checkAxes(axis ?? -1, name);
    return apply(kind, [x], { epsilon: checkNumber(epsilon, `The epsilon of ${name}`, 0), axes });
  });
}

/** Scales to mean 0 and variance 1 along `axis` (default -1). `epsilon` (default 1e-5) is added to the variance. */
export const layerNorm: Norm = norm("layerNorm", "layer_norm", 1e-5);
/** Scales to a mean square of 1 along `axis` (default -1). `epsilon` (default 1e-6) is added to that mean. */
export const rmsNorm: Norm = norm("rmsNorm", "rms_norm", 1e-6);

/**
 * `softmax(scale * q @ kᵀ) @ v`, on `[..., tokens, width]`. A bool `mask` keeps where it is true, and a float one is
 * added. `causal` hides the keys after each query. Unless given, `scale` is 1 over the root of the width.
 */
export const attention: Op<
  [k: Operand, v: Operand, options?: { mask?: Operand; causal?: boolean; scale?: number }]
> = op("attention", (q, k, v, options) => {
  const { mask, causal, scale } = checkOptions(options, ["mask", "causal", "scale"], "attention");
  return apply("attention", [q, k, v, mask ?? true], {
    causal: checkBoolean(causal ?? false, "The option causal of attention"),
    perWidth: (scale ?? null) === null,
    scale: checkNumber(scale ?? 1, "The scale of attention"),
  });
});

function isPair(value: unknown): value is [unknown, unknown] {
  return Array.isArray(value) && value.length === 2;
}

function checkPair(value: unknown, what: string, least = 1): number[] {
  if (typeof value !== "number" && !isPair(value)) throw mustBe(what, "a number or [height, width]", value);
  const [height, width] = isPair(value) ? value : [value, value];
  return [checkInteger(height, what, least), checkInteger(width, what, least)];
}

/** The cells added at the top, bottom, left and right. */
function paddingAmounts(padding: unknown, what: string): number[] {
  if (padding === "valid" || padding === "same") return [0, 0, 0, 0];
  if (typeof padding === "number") return Array(4).fill(checkInteger(padding, what, 0));
  if (!isPair(padding) || !isPair(padding[0]) || !isPair(padding[1])) {
    throw mustBe(what, '"valid", "same", a number or [[top, bottom], [left, right]]', padding);
  }
  return [...padding[0], ...padding[1]].map((amount) => checkInteger(amount, what, 0));
}

function windowSettings(given: WindowOptions, defaultStrides: Pair, owner: string): Settings {
  const [strideH, strideW] = checkPair(given.strides ?? defaultStrides, `The strides of ${owner}`);
  const [dilationH, dilationW] = checkPair(given.dilations ?? 1, `The dilations of ${owner}`);
  const [top, bottom, left, right] = paddingAmounts(given.padding ?? "valid", `The padding of ${owner}`);
  const padding = Number(given.padding === "same");
  return { strideH, strideW, dilationH, dilationW, padding, top, bottom, left, right };
}

/** Slides filters `[height, width, in, out]` over images `[batch, height, width, channels]`. */
export const conv2d: Op<[filter: Operand, options?: ConvOptions]> = op("conv2d", (x, filter, options) => {
  const given = checkOptions(options, ["strides", "padding", "dilations", "groups"], "conv2d");
  const groups = checkInteger(given.groups ?? 1, "The groups of conv2d", 1);
  return apply("conv2d", [x, filter], { groups, ...windowSettings(given, 1, "conv2d") });
});

/** Enlarges images: the gradient of conv2d() by its input. Filters are `[height, width, out, in]`. */
export const conv2dTranspose: Op<[filter: Operand, options?: ConvTransposeOptions]> = op(
  "conv2dTranspose",
  (x, filter, options) => {
    const owner = "conv2dTranspose";
    const given = checkOptions(
      options,
      ["strides", "padding", "dilations", "groups", "outputPadding"],
      owner,
    );
    const groups = checkInteger(given.groups ?? 1, `The groups of ${owner}`, 1);
    const [extraH, extraW] = checkPair(given.outputPadding ?? 0, `The outputPadding of ${owner}`, 0);
    return apply("conv2d_transpose", [x, filter], {
      groups,
      extraH,
      extraW,
      ...windowSettings(given, 1, owner),
    });
  },
);

/** Scales images `[batch, height, width, channels]` to the size `[height, width]`, as PyTorch's interpolate does. */
export const resize2d: Op<[size: ShapeArgument, options?: ResizeOptions]> = op(
  "resize2d",
  (x, size, options) => {
    const { method = "nearest", alignCorners = false } = checkOptions(
      options,
      ["method", "alignCorners"],
      "resize2d",
    );
    return apply("resize2d", [x], {
      bilinear: checkChoice(method, ["nearest", "bilinear"], "The method of resize2d") === "bilinear",
      alignCorners: checkBoolean(alignCorners, "The option alignCorners of resize2d"),
      size: sizesOf(size, "resize2d"),
    });
  },
);

function pool(name: string, kind: string): Pool {
  return op(name, (x, window, options) => {
    const [height, width] = checkPair(window, `The window of ${name}`);
    const given = checkOptions(options, ["strides", "padding", "dilations"], name);
    return apply(kind, [x], { height, width, ...windowSettings(given, [height, width], name) });
  });
}

/** The largest value in each window of images `[batch, height, width, channels]`. */
export const maxPool2d: Pool = pool("maxPool2d", "max_pool2d");
/** The average of each window of images `[batch, height, width, channels]`, with padding left out. */
export const avgPool2d: Pool = pool("avgPool2d", "avg_pool2d");
