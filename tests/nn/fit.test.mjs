import assert from "node:assert/strict";
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { fresh } from "../api/helpers.mjs";

const ROWS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/** A job whose loss is the mean of its batch, and a session that notes each batch and answers later. */
function counting(shape = [null]) {
  const x = lg.placeholder(shape, { name: "x" });
  const [total, inner, seen] = [lg.variable(0), new lg.Session(), []];
  const session = {
    async run(fetches, feeds) {
      seen.push(feeds[0][1].toArray());
      await null;
      return inner.run(fetches, feeds);
    },
  };
  const job = { loss: x.mean(), train: total.assignAdd(x.sum()), data: { x: ROWS }, batchSize: 4, session };
  return { job, x, total, seen };
}

fresh("each epoch takes every row once, in an order that follows from the seed", async () => {
  const { job, total, seen } = counting();
  for (const seed of [1, 1, 2]) await nn.fit({ ...job, epochs: 2, seed });
  assert.equal(total.value.item(), 6 * 45);
  assert.deepEqual(
    seen.slice(0, 3).map(({ length }) => length),
    [4, 4, 2],
  );
  const orders = [0, 1, 2, 3, 4, 5].map((i) => seen.slice(3 * i, 3 * i + 3).join());
  assert.deepEqual(orders.slice(2, 4), orders.slice(0, 2));
  assert.equal(new Set(orders).size, 4);
});

fresh("the history counts a short batch by its rows, and validation trains nothing", async () => {
  const { job, x, total } = counting();
  const [progress, epochs, factor] = [[], [], lg.placeholder([], { name: "factor" })];
  const history = await nn.fit({
    ...job,
    shuffle: false,
    validation: new Map([[x, [1, 1, 1, 1, 6]]]),
    metrics: { large: x.mul(factor).greater(11) },
    feeds: { factor: 2 },
    onProgress: (step) => progress.push(step),
    onEpoch: (epoch) => epochs.push(epoch),
  });
  const expected = {
    epoch: 1,
    loss: 4.5,
    metrics: { large: 0.4 },
    validationLoss: 2,
    validationMetrics: { large: 0.2 },
  };
  assert.deepEqual([history, epochs], [[expected], [expected]]);
  assert.deepEqual(
    progress,
    [1.5, 5.5, 8.5].map((loss, i) => ({ epoch: 1, step: i + 1, steps: 3, loss })),
  );
  assert.equal(total.value.item(), 45);
});

fresh("validation measures the model in inference mode, and leaves its statistics alone", async () => {
  const [x, y] = ["x", "y"].map((name) => lg.placeholder([null, 1], { name }));
  const inner = nn.sequential([nn.dense(8), nn.dropout(0.5)]);
  const inBranch = (h) =>
    lg.cond(
      true,
      () => inner(h),
      () => h,
    );
  const model = nn.sequential([nn.dense(8), nn.batchNorm(), nn.dropout(0.5), inBranch, nn.dense(1)]);
  const [loss, plain] = [true, false].map((training) => model(x, { training }).sub(y).square().mean());
  const train = new lg.AdamOptimizer(0.05).minimize(loss);
  const data = { x: ROWS.map((i) => [i]), y: ROWS.map((i) => [i / 5]) };
  const validation = { x: [[100], [-300], [7]], y: [[0], [1], [2]] };
  let afterTraining;
  const onProgress = () => {
    afterTraining = lg.saveWeights(model.variables);
  };
  const history = await nn.fit({ loss, train, data, validation, epochs: 20, batchSize: 2, onProgress });
  assert.deepEqual(lg.saveWeights(model.variables), afterTraining);
  assert.ok(
    Math.abs(history.at(-1).validationLoss / new lg.Session().run(plain, validation).item() - 1) < 1e-5,
  );
});

fresh("validation is in inference mode after a graph pass too, and holds a schedule still", async () => {
  const [x, norm] = [lg.placeholder([null, 1], { name: "x" }), nn.batchNorm({ momentum: 1, epsilon: 0 })];
  const loss = lg.optimize(norm(x.mul(1), { training: true }).mean()).fetches;
  const rate = nn.linearSchedule(1, { steps: 4 });
  const [data, validation] = [{ x: [[0], [2], [4]] }, { x: [[10], [14]] }];
  const history = await nn.fit({ loss, train: [], data, validation, metrics: { rate }, epochs: 2 });
  // The data's mean and deviation are both 2.
  assert.deepEqual(
    history.map((epoch) => [epoch.validationLoss, epoch.metrics.rate]),
    [
      [5, 1],
      [5, 0.75],
    ],
  );
});

fresh("dropLast leaves out no row of the validation that the graph can take", async () => {
  for (const [shape, expected] of [
    [[null], 2],
    [[4], 1],
  ]) {
    lg.resetDefaultGraph();
    const [epoch] = await nn.fit({
      ...counting(shape).job,
      dropLast: true,
      validation: { x: [1, 1, 1, 1, 6] },
    });
    assert.equal(epoch.validationLoss, expected);
  }
});

fresh("an abort stops it between two steps, also from a timer", async () => {
  const { job, seen } = counting();
  const controller = new AbortController();
  const onProgress = ({ step }) => step === 2 && controller.abort();
  const { signal } = controller;
  await assert.rejects(nn.fit({ ...job, onProgress, signal }), { name: "AbortError" });
  await assert.rejects(nn.fit({ ...job, signal }), { name: "AbortError" });
  assert.equal(seen.length, 2);
  // This would go on for hours if the event loop never ran.
  const endless = { ...job, session: undefined, epochs: 2e9, signal: AbortSignal.timeout(30) };
  await assert.rejects(nn.fit(endless), { name: "TimeoutError" });
});

fresh("data that does not suit is refused before the first step", async () => {
  const { job, total, seen } = counting([4]);
  lg.placeholder([null], { name: "y" });
  await assert.rejects(nn.fit(job), /batch of 2, but "x" takes 4 rows.*dropLast/);
  await assert.rejects(nn.fit({ ...job, data: { x: ROWS, y: [1] } }), /10 for "x", 1 for "y"/);
  await assert.rejects(nn.fit({ ...job, data: { x: [] } }), /1 or more/);
  await assert.rejects(nn.fit({ ...job, data: { z: ROWS } }), /no node of that name/);
  await assert.rejects(nn.fit({ ...job, epoch: 3 }), /no option "epoch"/);
  const validated = (validation) => nn.fit({ ...job, dropLast: true, validation });
  await assert.rejects(validated({ y: ROWS }), /validation of nn.fit has no rows for "x"/);
  await assert.rejects(validated({ x: lg.ones([4, 2]) }), /has \[4, 2\] for "x", which takes \[4\]/);
  assert.deepEqual(seen, []);
  await nn.fit({ ...job, shuffle: false, dropLast: true });
  assert.equal(total.value.item(), 28);
});
