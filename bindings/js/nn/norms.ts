// The layers that normalise, and dropout.
import { checkCount, checkNumber, checkOptions, checkSeed } from "../base/arguments.ts";
import { LazygradError, showShape } from "../base/errors.ts";
import { controlDependencies, type Node, type PartialShape, where } from "../index.ts";
import { onlyInTraining } from "./inference.ts";
import { type Call, type CallOptions, type Layer, type LayerOptions, Module } from "./layer.ts";
import { widthOf } from "./operands.ts";
import { filled } from "./starts.ts";

export interface NormOptions extends LayerOptions {
  /** Added to the variance. 1e-5 by default, and 1e-6 for rmsNorm(). */
  epsilon?: number;
}

/** The variable that has a number for each of x's channels. One of a single channel must not broadcast. */
function perChannel({ x, own }: Call<CallOptions>, owner: string, name: string, start: number): Node {
  const channels = widthOf(x, owner);
  const node = own(name, filled(x, channels, start), !name.startsWith("running"));
  if (node.shape?.[0] === channels) return node;
  const message = `This ${owner} was first called on ${node.shape?.[0]} channels, and now on ${showShape(x.shape)}.`;
  throw new LazygradError("shape", message, { node: x });
}

/** Gives the last axis mean 0 and variance 1, and then a learned scale and offset. */
export function layerNorm(options?: NormOptions): Layer {
  checkCount("nn.layerNorm", arguments, 1);
  const given = checkOptions(options, ["epsilon", "name"], "nn.layerNorm");
  const epsilon = checkNumber(given.epsilon ?? 1e-5, "The epsilon of nn.layerNorm", 0);
  return new Module("layerNorm", given).layer((call) => {
    const weight = perChannel(call, "nn.layerNorm", "weight", 1);
    return call.x
      .layerNorm(-1, { epsilon })
      .mul(weight)
      .add(perChannel(call, "nn.layerNorm", "bias", 0));
  });
}

/** Gives the last axis a mean square of 1, and then a learned scale. */
export function rmsNorm(options?: NormOptions): Layer {
  checkCount("nn.rmsNorm", arguments, 1);
  const given = checkOptions(options, ["epsilon", "name"], "nn.rmsNorm");
  const epsilon = checkNumber(given.epsilon ?? 1e-6, "The epsilon of nn.rmsNorm", 0);
  return new Module("rmsNorm", given).layer((call) => {
    const weight = perChannel(call, "nn.rmsNorm", "weight", 1);
    return call.x.rmsNorm(-1, { epsilon }).mul(weight);
  });
}

/** Moves a running statistic towards a batch's, in the runs where `isDue` holds. */
function move(running: Node, towards: Node, momentum: number, isDue: Node): Node {
  try {
    // An assignment gives the value so far, which another call of this layer may have moved in the same run.
    const current = running.assignAdd(0);
    return running.assignAdd(where(isDue, towards.sub(current).mul(momentum), 0));
  } catch (cause) {
    if (!(cause instanceof LazygradError && cause.message.includes("a body may not assign"))) throw cause;
    const message =
      "In training, nn.batchNorm assigns its running statistics, and a body may not assign. " +
      "Call it outside the cond or loop, or use nn.layerNorm.";
    throw new LazygradError("graph", message, { cause });
  }
}

/**
 * Normalises each channel over all other axes: in training by the batch's statistics, which the running ones then
 * approach by `momentum` (default 0.1), and otherwise by those.
 */
export function batchNorm(options?: NormOptions & { momentum?: number }): Layer {
  checkCount("nn.batchNorm", arguments, 1);
  const given = checkOptions(options, ["momentum", "epsilon", "name"], "nn.batchNorm");
  const momentum = checkNumber(given.momentum ?? 0.1, "The momentum of nn.batchNorm", 0, 1);
  const epsilon = checkNumber(given.epsilon ?? 1e-5, "The epsilon of nn.batchNorm", 0);
  return new Module("batchNorm", given).layer((call) => {
    const { x, training } = call;
    widthOf(x, "nn.batchNorm", ["batch", "channels"]);
    const [weight, bias, runningMean, runningVariance] = Object.entries({
      weight: 1,
      bias: 0,
      running_mean: 0,
      running_var: 1,
    }).map(([name, start]) => perChannel(call, "nn.batchNorm", name, start));
    const finish = (centred: Node, variance: Node) =>
      centred.mul(weight.div(variance.add(epsilon).sqrt())).add(bias);
    // They have no gradient, so an optimizer that is given all the layer's variables leaves them alone.
    const [usualMean, usualVariance] = [runningMean, runningVariance].map((node) => node.stopGradient());
    if (!training) return finish(x.sub(usualMean), usualVariance);

    const axes = (x.shape as PartialShape).slice(1).map((_, axis) => axis);
    const count = x.shapeOf().gather(axes).cast(x.dtype).prod();
    const usesBatch = onlyInTraining("training", true, "bool");
    const mean = where(usesBatch, x.mean(axes), usualMean);
    const centred = x.sub(mean);
    const variance = centred.square().mean(axes);
    const isDue = usesBatch.logicalAnd(count.greater(1)); // a smaller batch has no variance
    const moves = [
      move(runningMean, mean, momentum, isDue),
      move(runningVariance, variance.mul(count.div(count.sub(1).maximum(1))), momentum, isDue),
    ];
    const chosen = where(usesBatch, variance, usualVariance);
    return finish(
      centred,
      controlDependencies(moves, () => chosen.identity()),
    );
  });
}

/** In training, zeroes each element with probability `rate` and divides the rest by `1 - rate`. Otherwise x itself. */
export function dropout(rate: number, options?: LayerOptions & { seed?: number }): Layer {
  checkCount("nn.dropout", arguments, 2);
  const given = checkOptions(options, ["seed", "name"], "nn.dropout");
  checkNumber(rate, "The rate of nn.dropout", 0, 1);
  checkSeed(given.seed ?? 0, "nn.dropout");
  return new Module("dropout", given).layer(({ x, training }) => {
    if (!training || rate === 0) return x;
    return x.dropout(onlyInTraining("rate", rate, x.dtype), { seed: given.seed });
  });
}
