// Optimising never raises the peak memory by more than a tenth and a small constant. The graphs here have
// large tensors, so that the constant cannot hide anything, and are only planned.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as lg from "lazygrad";
import { scheduleOf } from "#schedule";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 300);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const SPARE_BYTES = 64 * 1024;
const SIZES = [32, 128, 128, 512];

class Model {
  values = [];
  weights = [];
  effects = [];

  constructor() {
    this.graph = lg.resetDefaultGraph();
    this.values.push(this.weight([256, 128]).tanh());
  }

  weight(shape) {
    this.weights.push(lg.variable(lg.zeros(shape)));
    return this.weights.at(-1);
  }

  /** Most often the newest, so that chains form. */
  pick(choice, fits = () => true) {
    const candidates = this.values.filter(fits);
    return choice % 3 ? candidates.at(-1) : candidates[choice % candidates.length];
  }

  alike(x, choice) {
    return this.pick(choice * 3, ({ shape }) => `${shape}` === `${x.shape}`);
  }

  loss(choice) {
    return this.pick(choice).square().mean().add(this.values.at(-1).mean());
  }
}

const STEPS = {
  curve: (_, x, choice) => [lg.tanh, lg.relu, lg.gelu, lg.square, lg.sigmoid, lg.exp][choice % 6](x),
  combine: (m, x, choice) => [lg.add, lg.multiply][choice % 2](x, m.alike(x, choice)),
  sumOfAll: (m, x) => m.values.filter(({ shape }) => `${shape}` === `${x.shape}`).reduce((a, b) => a.add(b)),
  dense(m, x, choice) {
    const width = SIZES[choice % SIZES.length];
    return x.matmul(m.weight([x.shape[1], width])).add(m.weight([width]));
  },
  recur(m, x, choice) {
    const w = m.weight([x.shape[1], x.shape[1]]);
    return Array.from({ length: 2 + (choice % 9) }).reduce((h) => h.matmul(w).tanh(), x);
  },
  rows: (_, x, choice) => [lg.softmax, lg.layerNorm][choice % 2](x),
  centre: (_, x, choice) => x.sub(x.mean(choice % 2, { keepDims: true })),
  turn: (_, x) => x.transpose(),
  fold: (_, x) => x.transpose().reshape(x.shape),
  corner: (_, x, choice) => x.slice(choice % 2, [0, Math.max(8, x.shape[choice % 2] >> 3)]),
  halves: (_, x) =>
    x
      .split(2, 1)
      .reduce((a, b) => a.mul(b))
      .pad([
        [0, 0],
        [0, x.shape[1] / 2],
      ]),
  pickRows: (_, x) => x.gather([0, 1, 2, 3, 3, 2, 1, 0]),
  join: (m, x, choice) => (x.shape[0] > 512 ? x : lg.concat([x, m.alike(x, choice)])),
  gradient: (m, x, choice) => lg.gradients(m.loss(choice), [x])[0] ?? x,
  train(m, x, choice) {
    const optimizers = [lg.GradientDescentOptimizer, lg.AdamOptimizer, lg.MomentumOptimizer];
    m.effects.push(new optimizers[choice % 3](0.1).minimize(m.loss(choice)));
    return x;
  },
};

const choice = fc.nat(1008);
const scripts = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), choice, choice), {
  minLength: 2,
  maxLength: 30,
  size: "max",
});

function withFetches(script, use) {
  const model = new Model();
  for (const [name, first, second] of script)
    model.values.push(STEPS[name](model, model.pick(first), second));
  use([model.values.at(-1), model.pick(script[0][2]), ...model.effects]);
  model.graph.delete();
}

test("optimising never raises the peak by more than a tenth and 64 KiB", () => {
  const [plain, optimized] = [false, true].map((optimize) => new lg.Session({ optimize }));
  const property = fc.property(scripts, (script) =>
    withFetches(script, (fetches) => {
      const [before, after] = [plain, optimized].map((session) => session.explain(fetches).peakBytes);
      assert.ok(after <= 1.1 * before + SPARE_BYTES, `${after} bytes, and ${before} without optimising`);
    }),
  );
  fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
});

test("the planner's yardstick is a lower bound, and few plans have to give up speed to keep to it", () => {
  let over = 0;
  for (const script of fc.sample(scripts, { seed: SEED, numRuns: RUNS })) {
    withFetches(script, (fetches) => {
      const [plain, fast] = ["plain", "fast"].map((effort) => scheduleOf(fetches, null, { effort }));
      assert.ok(fast.leastPlainBytes <= plain.arenaBytes);
      over += fast.arenaBytes > 1.1 * plain.arenaBytes + SPARE_BYTES;
    });
  }
  assert.ok(over <= RUNS / 20, `${over} of ${RUNS}`);
});
