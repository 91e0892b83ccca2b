// Lowers the normalisations.
import type { Node } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { readDType } from "../proto/tensors.ts";
import { Padding, windowSettings } from "../window.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import type { Call, Rule, Rules } from "./call.ts";
import { commonLayout, inAnyLayout } from "./channels.ts";
import { calculate, product } from "./sizes.ts";

/** The axes from the attribute "axis" on. */
function lastAxes(call: Call, x: Node): number[] {
  const axis = call.int("axis", -1);
  return axis < 0 && !x.shape ? range(Math.max(axis, -64), 0) : range(call.axis(x, -1), rankOf(x));
}

const batchNorm: Rule = (call, b) => {
  if (call.int("training_mode", 0) || call.step.outputs.slice(1).some(Boolean))
    throw new Unsupported("training mode");
  if (!call.int("spatial", 1)) throw new Unsupported("statistics for each position");
  const { operands, axisOf, restore } = commonLayout(b, [call.input(0)]);
  const [x] = operands;
  const trailing = range(1, rankOf(x) - axisOf(1));
  const [gain, shift, mean, variance] = range(1, 5).map((i) => {
    // Exporters merge equal initializers, so a statistic may share its node with a trained weight.
    const shared = i >= 3 && call.input(i).kind !== "constant" && b.stored.get(call.input(i));
    const vector = b.cast(shared ? b.constant(shared) : call.input(i), x.dtype);
    return trailing.length ? b.apply("expand_dims", [vector], { axes: trailing }) : vector;
  });
  const deviation = b.apply("sqrt", [b.apply("add", [variance, call.float("epsilon", 1e-5)])]);
  const scaled = b.apply("multiply", [b.apply("subtract", [x, mean]), b.apply("divide", [gain, deviation])]);
  return restore(b.apply("add", [scaled, shift]));
};

const layerNorm: Rule = (call, b) => {
  const [x, bias] = [call.input(0), call.optional(2)];
  const axes = lastAxes(call, x);
  const epsilon = call.float("epsilon", 1e-5);
  const scaled = b.apply("multiply", [b.apply("layer_norm", [x], { epsilon, axes }), call.input(1)]);
  const y = bias ? b.apply("add", [scaled, bias]) : scaled;
  if (!call.wants(1) && !call.wants(2)) return y;

  const stash = readDType(call.int("stash_type", 1));
  const over = { keepDims: true, all: false, axes };
  const mean = b.apply("mean", [x], over);
  const variance = b.apply("mean", [b.apply("square", [b.apply("subtract", [x, mean])])], over);
  const inverse = b.apply("reciprocal", [b.apply("sqrt", [b.apply("add", [variance, epsilon])])]);
  return [y, b.cast(mean, stash), b.cast(inverse, stash)];
};

const rmsNorm: Rule = (call, b) => {
  const [x, gain] = [call.input(0), call.input(1)];
  const normal = b.apply("rms_norm", [x], { epsilon: call.float("epsilon", 1e-5), axes: lastAxes(call, x) });
  return b.multiply(b.cast(normal, gain.dtype), gain);
};

/** Scales and shifts along `axis`, by inputs 1 and 2. */
function affine(call: Call, b: Builder, x: Node, axis: number): Node {
  const [gain, shift] = [1, 2].map((i) => b.expandDims(call.input(i), range(1, rankOf(x) - axis)));
  return b.add(b.multiply(x, gain), shift);
}

const instanceNorm: Rule = (call, b) =>
  inAnyLayout(b, [call.input(0)], ([x], axisOf) => {
    if (rankOf(x) < 3) throw formatError("the input has no axis after its channels");
    const axes = range(2, rankOf(x)).map(axisOf);
    return affine(
      call,
      b,
      b.apply("layer_norm", [x], { epsilon: call.float("epsilon", 1e-5), axes }),
      axisOf(1),
    );
  });

const groupNorm: Rule = (call, b) => {
  const [groups, x] = [call.count("num_groups"), call.input(0)];
  if (rankOf(x) < 2) throw formatError("the input has no channels");
  const [batch, channels, ...space] = b.dims(x);
  const grouped = b.reshape(x, [
    batch,
    groups,
    product(b, [calculate(b, "floor_divide", channels, groups), ...space]),
  ]);
  const normal = b.apply("layer_norm", [grouped], { epsilon: call.float("epsilon", 1e-5), axes: [2] });
  // Before opset 21 the scale and the bias have an item for each group.
  return call.opset < 21
    ? b.apply("reshape_like", [affine(call, b, normal, 1), x])
    : affine(call, b, b.apply("reshape_like", [normal, x]), 1);
};

const lpNorm: Rule = (call, b) => {
  const order = call.int("p", 2);
  if (order !== 1 && order !== 2) throw formatError(`"p" is ${order}, not 1 or 2`);
  const x = call.input(0);
  const over = { keepDims: true, all: false, axes: [call.int("axis", -1)] };
  const norm = order === 2 ? b.apply("norm", [x], over) : b.apply("reduce_sum", [b.apply("abs", [x])], over);
  return b.divide(x, b.where(b.apply("equal", [norm, 0]), 1, norm));
};

/** The mean square of each channel's neighbours is a pool over an image whose width is the channels. */
const localResponseNorm: Rule = (call, b) => {
  const [size, x] = [call.count("size"), call.input(0)];
  if (rankOf(x) < 2) throw formatError("the input has no channels");
  const [batch, channels, ...space] = b.dims(x);
  const squares = b.reshape(b.apply("square", [x]), [batch, 1, channels, product(b, space)]);
  const padded = b.pad(squares, 2, Math.floor((size - 1) / 2), Math.ceil((size - 1) / 2));
  const window = {
    strides: [1, 1],
    dilations: [1, 1],
    padding: Padding.amounts,
    before: [0, 0],
    after: [0, 0],
  };
  const means = b.apply("avg_pool2d", [padded], { ...windowSettings(window), height: 1, width: size });
  const base = b.add(
    b.multiply(b.apply("reshape_like", [means, x]), call.float("alpha", 1e-4)),
    call.float("bias", 1),
  );
  return b.divide(x, b.apply("pow", [base, call.float("beta", 0.75)]));
};

export const NORMS: Rules = {
  BatchNormalization: batchNorm,
  GroupNormalization: groupNorm,
  InstanceNormalization: instanceNorm,
  LayerNormalization: layerNorm,
  LpNormalization: lpNorm,
  LRN: localResponseNorm,
  RMSNormalization: rmsNorm,
};
