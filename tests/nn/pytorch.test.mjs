// The layers and schedules against PyTorch's, whose answers record.py wrote down.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";

const lines = readFileSync(new URL("pytorch.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
const recorded = new Map(lines.map((line) => JSON.parse(line)));
const name = "it";

const twice = (layer, x, options) => layer(x, options).add(layer(x.square(), options));

function attendToContext(layer, x) {
  const context = x.slice(
    [1, 2],
    [
      [1, null],
      [0, 3],
    ],
  );
  return layer(x, { context, mask: [[[true, true, false]], [[false, true, true]]] });
}

function padded(parts) {
  return (layer, x) => {
    const start = x.gather(0, 1);
    const { outputs, state } = layer.withState(x, {
      state: [start, start.neg()].slice(0, parts),
      lengths: [2, 5, 1],
    });
    return state.reduce((sum, part) => sum.add(part.expandDims(1)), outputs);
  };
}

/** Each layer, and how it is called if not plainly. */
const CASES = {
  dense: () => [nn.dense(3, { name })],
  "dense without a bias": () => [nn.dense(3, { bias: false, name })],
  conv2d: () => [nn.conv2d(3, 3, { padding: "same", name })],
  "conv2d in groups": () => [
    nn.conv2d(2, [2, 3], {
      strides: 2,
      padding: [
        [1, 1],
        [1, 1],
      ],
      dilations: [2, 1],
      groups: 2,
      name,
    }),
  ],
  conv2dTranspose: () => [nn.conv2dTranspose(3, 3, { strides: 2, padding: 1, outputPadding: 1, name })],
  "conv2dTranspose in groups": () => [nn.conv2dTranspose(6, 2, { groups: 2, name })],
  embedding: () => [nn.embedding(5, 3, { name }), (layer, x) => layer(x.abs().mul(2).cast("int32"))],
  layerNorm: () => [nn.layerNorm({ name })],
  rmsNorm: () => [nn.rmsNorm({ name })],
  batchNorm: () => [nn.batchNorm({ name })],
  "batchNorm called twice": () => [nn.batchNorm({ epsilon: 0.1, momentum: 0.3, name }), twice],
  multiHeadAttention: () => [nn.multiHeadAttention(2, { name })],
  "causal attention": () => [nn.multiHeadAttention(3, { causal: true, bias: false, name })],
  "attention to a context": () => [nn.multiHeadAttention(2, { name }), attendToContext],
  lstm: () => [nn.lstm(2, { name })],
  gru: () => [nn.gru(2, { name })],
  "lstm of one sequence, without biases": () => [nn.lstm(2, { bias: false, name })],
  "gru in reverse": () => [nn.gru(2, { reverse: true, name })],
  "lstm with lengths": () => [nn.lstm(2, { name }), padded(2)],
  "gru with lengths": () => [nn.gru(2, { name }), padded(1)],
  sequential: () => [
    nn.sequential([nn.conv2d(2, 2), nn.batchNorm(), lg.relu, lg.flatten, nn.dense(3)], { name }),
  ],
};

function assertNear(actual, { shape, data }, tolerance, what) {
  assert.deepEqual(actual.shape, shape, what);
  const error = Math.max(...data.map((value, i) => Math.abs(actual.data[i] - value) / (1 + Math.abs(value))));
  assert.ok(error < tolerance, `${what} is off by ${error}`);
}

for (const [title, make] of Object.entries(CASES)) {
  test(`${title} gives PyTorch's output, and takes its ten steps`, () => {
    const expected = recorded.get(title);
    for (const [dtype, tolerance] of Object.entries({ float32: 1e-5, float64: 1e-10 })) {
      lg.resetDefaultGraph({ dtype });
      const asTensor = ({ shape, data }) => lg.tensor(data, { shape });
      // Only the last size is known in float32, or all but the first where they are flattened.
      const shape = expected.x.shape.map((size, axis, { length }) =>
        dtype === "float32" && axis < (title === "sequential" ? 1 : length - 1) ? null : size,
      );
      const x = lg.placeholder(shape, { name: "x" });
      const [layer, call = (_, ...args) => layer(...args)] = make();
      const loss = call(layer, x, { training: true }).sub(asTensor(expected.target)).square().mean();
      const train = new lg.MomentumOptimizer(0.05).minimize(loss);
      const output = call(layer, x);
      const weights = Object.entries(expected.weights).map(([key, value]) => [
        `${name}/${key}`,
        asTensor(value),
      ]);
      lg.loadWeights(layer.variables, Object.fromEntries(weights));

      const [session, feeds] = [new lg.Session(), { x: asTensor(expected.x) }];
      assertNear(session.run(output, feeds), expected.before, tolerance, `the output in ${dtype}`);
      const losses = Array.from({ length: 10 }, () => session.run([loss, train], feeds)[0]);
      assertNear(lg.stack(losses), expected.losses, tolerance, `the loss in ${dtype}`);
      assertNear(session.run(output, feeds), expected.after, tolerance, `the trained output in ${dtype}`);
    }
  });
}

const LARGE = {
  dense: () => nn.dense(512, { name }),
  conv2d: () => nn.conv2d(512, 2, { groups: 2, name }),
  conv2dTranspose: () => nn.conv2dTranspose(512, 2, { groups: 2, name }),
  embedding: () => nn.sequential([(x) => x.cast("int32"), nn.embedding(64, 64, { name })]),
  batchNorm: () => nn.batchNorm({ name }),
  multiHeadAttention: () => nn.multiHeadAttention(2, { name }),
  lstm: () => nn.lstm(128, { name }),
  gru: () => nn.gru(128, { name }),
};

for (const [title, make] of Object.entries(LARGE)) {
  test(`the variables of ${title} start as widely spread as PyTorch's`, () => {
    lg.resetDefaultGraph();
    const layer = make();
    layer(lg.placeholder(title.startsWith("conv") ? [1, 2, 2, 64] : [1, 2, 64]));
    const expected = Object.entries(recorded.get(`start of ${title}`));
    assert.equal(layer.variables.length, expected.length);
    for (const [key, spread] of expected) {
      const { value } = layer.variables.find((node) => node.name.endsWith(`${name}/${key}`));
      const actual = value.square().mean().sqrt().item();
      assert.ok(Math.abs(actual - spread) <= 0.1 * spread, `${key} has ${actual}, and PyTorch's ${spread}`);
    }
  });
}

const SCHEDULES = {
  cosineSchedule: () => nn.cosineSchedule(0.5, { warmup: 4, steps: 10, end: 0.1 }),
  linearSchedule: () => nn.linearSchedule(0.5, { steps: 8 }),
  stepSchedule: () => nn.stepSchedule(0.5, { every: 3, factor: 0.5 }),
};

for (const [title, make] of Object.entries(SCHEDULES)) {
  test(`${title} gives an optimizer PyTorch's rates`, () => {
    lg.resetDefaultGraph({ dtype: "float64" });
    const [w, session] = [lg.variable(0), new lg.Session()];
    const train = new lg.GradientDescentOptimizer(make()).minimize(w.neg());
    const rates = recorded.get(title).map(() => {
      w.value = 0;
      session.run(train);
      return w.value;
    });
    assertNear(lg.stack(rates), { shape: [11], data: recorded.get(title) }, 1e-14, "the rate");
  });
}
