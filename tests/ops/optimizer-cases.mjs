import * as lg from "lazygrad";
import { makeInput } from "./inputs.mjs";

/** Features, targets, then the starting weights of a network with one hidden layer. */
export const PROBLEM = [[6, 3], [6, 1], [3, 5], [5], [5, 1], []].map((shape, i) =>
  makeInput(shape, "float64", i),
);

/** PyTorch's optimizer over the parameters `p`, and ours for a given rate. */
export const OPTIMIZERS = [
  ["SGD(p, 0.03125)", (rate) => new lg.GradientDescentOptimizer(rate)],
  ["SGD(p, 0.03125, momentum=0.9)", (rate) => new lg.MomentumOptimizer(rate)],
  [
    "SGD(p, 0.03125, momentum=0.7, nesterov=True)",
    (rate) => new lg.MomentumOptimizer(rate, { momentum: 0.7, nesterov: true }),
  ],
  [
    "SGD(p, 0.03125, momentum=0.7, nesterov=True, weight_decay=0.3)",
    (rate) => new lg.MomentumOptimizer(rate, { momentum: 0.7, nesterov: true, weightDecay: 0.3 }),
  ],
  ["RMSprop(p, 0.03125)", (rate) => new lg.RMSPropOptimizer(rate)],
  [
    "RMSprop(p, 0.03125, alpha=0.8, eps=0.1)",
    (rate) => new lg.RMSPropOptimizer(rate, { decay: 0.8, epsilon: 0.1 }),
  ],
  ["Adam(p, 0.03125)", (rate) => new lg.AdamOptimizer(rate)],
  [
    "AdamW(p, 0.03125, betas=(0.8, 0.95), eps=0.1, weight_decay=0.3)",
    (rate) => new lg.AdamOptimizer(rate, { beta1: 0.8, beta2: 0.95, epsilon: 0.1, weightDecay: 0.3 }),
  ],
];
export const RATE = 0.03125;
export const STEPS = 10;
