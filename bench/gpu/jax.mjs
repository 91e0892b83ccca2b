import { defaultDevice, init, jit, lax, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { channelsFirst } from "./workloads.mjs";

const padding = (amount) => [
  [amount, amount],
  [amount, amount],
];

const CONSUMING = {
  matmul: np.matmul,
  add: np.add,
  mul: np.multiply,
  relu: nn.relu,
  gelu: (x) => nn.gelu(x, { approximate: false }),
  reshape: (x, shape) => x.reshape(shape),
  // Its gradient of take() fails under jit.
  gather: (table, ids) => np.matmul(nn.oneHot(ids, table.shape[0]), table),
  conv: (x, filter, bias, size, stride) =>
    lax.conv(x, filter, [stride, stride], padding(size >> 1)).add(bias.reshape([-1, 1, 1])),
  // What it pools has been through relu, so padding with zeros changes no maximum.
  maxPool: (x, size, amount) =>
    lax.reduceWindow(
      amount ? np.pad(x, [[0, 0], [0, 0], ...padding(amount)]) : x,
      np.max,
      [size, size],
      [2, 2],
    ),
  flatten: (x) => x.transpose([0, 2, 3, 1]).reshape([x.shape[0], -1]),
  meanOfPixels: (x) => x.mean([2, 3]),
  standardize: (x) => nn.standardize(x, -1, { epsilon: 1e-5 }),
  causalAttention: (q, k, v) => nn.dotProductAttention(q, k, v, { isCausal: true }),
};

/** An op uses up its operands in jax-js; `.ref` keeps one for another use. Under jit that holds no memory. */
const OPS = Object.fromEntries(
  Object.entries(CONSUMING).map(([name, op]) => [
    name,
    (...operands) => op(...operands.map((x) => x.ref ?? x)),
  ]),
);

const toArray = ({ shape, data }) => np.array(data, { shape });
const kept = (arrays) => arrays.map((array) => array.ref);

/** Each gives a weight's next state, of which the weight is the first item. */
const UPDATES = {
  sgd: ([weight], gradient, rate) => [weight.sub(gradient.mul(rate))],
  adam([weight, m, v], gradient, rate, corrections) {
    const mean = m.mul(0.9).add(gradient.ref.mul(0.1));
    const square = v.mul(0.999).add(np.square(gradient).mul(0.001));
    const direction = mean.ref
      .mul(corrections[0].ref)
      .div(np.sqrt(square.ref.mul(corrections[1].ref)).add(1e-8));
    return [weight.sub(direction.mul(rate)), mean, square];
  },
};

/** @type {(job: import("./workloads.mjs").Job) => Promise<() => Promise<Float32Array>>} */
export async function prepare(job) {
  const { x, labels, weights, training, apply } = channelsFirst(job);
  await init("webgpu");
  defaultDevice("webgpu");
  if (!training) {
    const [forward, constants] = [jit((given, input) => apply(OPS, given, input)), weights.map(toArray)];
    return () => forward(kept(constants), toArray(x)).data();
  }
  const { optimizer, rate, rows, classes } = training;
  const lossAndGradients = valueAndGrad((given, input, targets) =>
    nn
      .logSoftmax(apply(OPS, given, input))
      .mul(nn.oneHot(targets, classes))
      .sum()
      .mul(-1 / rows),
  );
  const step = jit((states, input, targets, corrections) => {
    const [loss, gradients] = lossAndGradients(
      states.map(([weight]) => weight.ref),
      input,
      targets,
    );
    return [loss, states.map((state, i) => UPDATES[optimizer](state, gradients[i], rate, corrections))];
  });
  const decays = optimizer === "adam" ? [0.9, 0.999] : [];
  let states = weights.map((values) => [toArray(values), ...decays.map(() => np.zeros(values.shape))]);
  let steps = 0;
  return () => {
    steps++;
    const corrections = decays.map((decay) => np.array(1 / (1 - decay ** steps)));
    const [loss, next] = step(states, toArray(x), toArray(labels), corrections);
    states = next;
    return loss.data();
  };
}
