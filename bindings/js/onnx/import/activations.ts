// Lowers the activation functions, which the recurrent ops also name.
import type { Node } from "../../index.ts";
import type { Builder } from "./builder.ts";
import type { Call, Rule, Rules } from "./call.ts";
import { itemwise } from "./elementwise.ts";

interface Activation {
  /** Those of its attributes alpha and beta, as far as it has them. */
  defaults?: number[];
  build(b: Builder, x: Node, settings: number[]): Node;
}

const plain = (kind: string, ...defaults: number[]): Activation => ({
  defaults,
  build: (b, x, settings) => b.apply(kind, [x, ...settings]),
});

const affine: Activation["build"] = (b, x, [alpha, beta]) => b.add(b.multiply(x, alpha), beta);
const hardSigmoid: Activation["build"] = (b, x, settings) => b.apply("clip", [affine(b, x, settings), 0, 1]);

const SHARED: Record<string, Activation> = {
  Elu: plain("elu", 1),
  HardSigmoid: { defaults: [0.2, 0.5], build: hardSigmoid },
  LeakyRelu: plain("leaky_relu", 0.01),
  Relu: plain("relu"),
  Sigmoid: plain("sigmoid"),
  Softplus: plain("softplus"),
  Softsign: { build: (b, x) => b.divide(x, b.add(b.apply("abs", [x]), 1)) },
  Tanh: plain("tanh"),
  ThresholdedRelu: { defaults: [1], build: (b, x, [alpha]) => b.where(b.apply("greater", [x, alpha]), x, 0) },
};

/** By their names in lower case, as runtimes match them. */
export const GATE_ACTIVATIONS = new Map(
  Object.entries<Activation>({
    ...SHARED,
    Affine: { defaults: [1, 0], build: affine },
    ScaledTanh: {
      defaults: [1, 1],
      build: (b, x, [alpha, beta]) => b.multiply(b.apply("tanh", [b.multiply(x, beta)]), alpha),
    },
  }).map(([name, activation]) => [name.toLowerCase(), activation]),
);

function ruleFor({ defaults = [], build }: Activation): Rule {
  const settingsOf = (call: Call) =>
    defaults.map((fallback, i) => call.float(i ? "beta" : "alpha", fallback));
  return itemwise(1, (b, [x], call) => build(b, x, settingsOf(call)));
}

export const ACTIVATIONS: Rules = {
  ...Object.fromEntries(Object.entries(SHARED).map(([name, activation]) => [name, ruleFor(activation)])),
  Celu: itemwise(1, (b, [x], call) => {
    const [alpha, negative] = [call.float("alpha", 1), b.apply("less", [x, 0])];
    // Without the inner choice, a large x would overflow and spoil the gradient.
    return b.where(
      negative,
      b.multiply(b.apply("expm1", [b.divide(b.where(negative, x, 0), alpha)]), alpha),
      x,
    );
  }),
  Gelu: itemwise(1, (b, [x], call) =>
    b.apply(call.choice("approximate", ["none", "tanh"]) === "none" ? "gelu" : "gelu_tanh", [x]),
  ),
  HardSwish: itemwise(1, (b, [x]) => b.multiply(x, hardSigmoid(b, x, [1 / 6, 0.5]))),
  Mish: itemwise(1, (b, [x]) => b.multiply(x, b.apply("tanh", [b.apply("softplus", [x])]))),
  PRelu: itemwise(2, (b, [x, slope]) => b.where(b.apply("greater", [x, 0]), x, b.multiply(x, slope))),
  Selu: itemwise(1, (b, [x], call) => {
    const [alpha, gamma] = call.opset < 6 ? [1.6732, 1.0507] : [1.67326319, 1.05070102];
    return b.multiply(b.apply("elu", [x, call.float("alpha", alpha)]), call.float("gamma", gamma));
  }),
  Swish: itemwise(1, (b, [x], call) => {
    const alpha = call.float("alpha", 1);
    return alpha === 1 ? b.apply("silu", [x]) : b.multiply(x, b.apply("sigmoid", [b.multiply(x, alpha)]));
  }),
};
