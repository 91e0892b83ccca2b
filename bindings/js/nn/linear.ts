// The layers that are linear in their weights: dense, the two convolutions and embedding.
import { checkBoolean, checkCount, checkInteger, checkNumber, checkOptions } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import type { ConvOptions, ConvTransposeOptions, Node, Pair } from "../index.ts";
import { type Call, type CallOptions, type Layer, type LayerOptions, Module } from "./layer.ts";
import { widthOf } from "./operands.ts";
import { normal, uniform } from "./starts.ts";

export interface BiasOptions extends LayerOptions {
  /** Whether it adds a bias. True by default. */
  bias?: boolean;
}

export function hasBias({ bias }: BiasOptions): boolean {
  return checkBoolean(bias ?? true, "The option bias");
}

function addBias({ x, own }: Call<CallOptions>, y: Node, units: number, fanIn: number): Node {
  return y.add(own("bias", uniform(x, [units], fanIn)));
}

/** `x @ weight + bias` on the last axis, with a weight of `[inputs, units]`. */
export function dense(units: number, options?: BiasOptions): Layer {
  checkCount("nn.dense", arguments, 2);
  const given = checkOptions(options, ["bias", "name"], "nn.dense");
  const [outputs, biased] = [checkInteger(units, "The units of nn.dense", 1), hasBias(given)];
  return new Module("dense", given).layer((call) => {
    const { x, own } = call;
    const inputs = widthOf(x, "nn.dense");
    const y = x.matmul(own("weight", uniform(x, [inputs, outputs], inputs)));
    return biased ? addBias(call, y, outputs, inputs) : y;
  });
}

const CONV_OPTIONS = ["strides", "padding", "dilations", "groups", "bias", "name"] as const;

function convolution(
  kind: "conv2d" | "conv2dTranspose",
  filters: number,
  size: Pair,
  given: ConvTransposeOptions & BiasOptions,
): Layer {
  const { bias: _, name, ...settings } = given;
  const [outputs, biased] = [checkInteger(filters, `The filters of nn.${kind}`, 1), hasBias(given)];
  const sides = Array.isArray(size) && size.length === 2 ? size : [size, size];
  const [height, width] = sides.map((side) =>
    checkInteger(side, `The size of nn.${kind}, or each of two,`, 1),
  );
  const groups = checkInteger(given.groups ?? 1, `The groups of nn.${kind}`, 1);
  return new Module(kind, { name }).layer((call) => {
    const { x, own } = call;
    const inputs = widthOf(x, `nn.${kind}`, ["batch", "height", "width", "channels"]);
    if (inputs % groups !== 0 || outputs % groups !== 0) {
      const message = `The ${groups} groups of nn.${kind} must divide its ${inputs} channels and ${outputs} filters.`;
      throw new LazygradError("shape", message);
    }
    const channels = kind === "conv2d" ? [inputs / groups, outputs] : [outputs / groups, inputs];
    const fanIn = height * width * channels[0];
    const weight = own("weight", uniform(x, [height, width, ...channels], fanIn));
    const y = kind === "conv2d" ? x.conv2d(weight, settings) : x.conv2dTranspose(weight, settings);
    return biased ? addBias(call, y, outputs, fanIn) : y;
  });
}

/** Convolves images `[batch, height, width, channels]` with a weight of `[...size, channels / groups, filters]`. */
export function conv2d(filters: number, size: Pair, options?: ConvOptions & BiasOptions): Layer {
  checkCount("nn.conv2d", arguments, 3);
  return convolution("conv2d", filters, size, checkOptions(options, CONV_OPTIONS, "nn.conv2d"));
}

/** Enlarges images `[batch, height, width, channels]` with a weight of `[...size, filters / groups, channels]`. */
export function conv2dTranspose(
  filters: number,
  size: Pair,
  options?: ConvTransposeOptions & BiasOptions,
): Layer {
  checkCount("nn.conv2dTranspose", arguments, 3);
  const given = checkOptions(options, [...CONV_OPTIONS, "outputPadding"], "nn.conv2dTranspose");
  return convolution("conv2dTranspose", filters, size, given);
}

/** Looks integers up in a table of `[count, width]`, which starts normal with a deviation of `std` (default 1). */
export function embedding(count: number, width: number, options?: LayerOptions & { std?: number }): Layer {
  checkCount("nn.embedding", arguments, 3);
  const given = checkOptions(options, ["std", "name"], "nn.embedding");
  const shape = [
    checkInteger(count, "The count of nn.embedding", 1),
    checkInteger(width, "The width of nn.embedding", 1),
  ];
  const std = checkNumber(given.std ?? 1, "The std of nn.embedding", 0);
  return new Module("embedding", given, [], "int32").layer(({ x, own }) =>
    own("weight", normal(x.graph, shape, std)).gather(x),
  );
}
