import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { toTensor } from "./differentiate.mjs";
import { assertMatches, readFixtures, TOLERANCE } from "./fixtures.mjs";
import { FLOATS } from "./inputs.mjs";
import { OPTIMIZERS, PROBLEM, RATE, STEPS } from "./optimizer-cases.mjs";

const fixtures = readFixtures("optimizers");

function train(makeOptimizer, dtype, optimize, feedsRate) {
  lg.resetDefaultGraph({ dtype });
  const [features, targets, ...starts] = PROBLEM.map((input) => toTensor({ ...input, dtype }));
  const x = lg.placeholder([null, 3], { name: "x" });
  const rate = lg.placeholder([], { name: "rate" });
  const p = starts.map((start) => lg.variable(start));
  const loss = x.matmul(p[0]).add(p[1]).tanh().matmul(p[2]).add(p[3]).sub(targets).square().mean();
  const step = makeOptimizer(feedsRate ? rate : RATE).minimize(loss);
  const session = new lg.Session({ optimize });
  const losses = Array.from(
    { length: STEPS },
    () => session.run([step, loss], { x: features, rate: RATE })[1],
  );
  return [...losses, ...p.map((variable) => variable.value)];
}

for (const [torch, makeOptimizer] of OPTIMIZERS) {
  test(`ten steps agree with PyTorch's ${torch}`, () => {
    const expected = fixtures.get(torch);
    for (const dtype of FLOATS) {
      for (const [optimize, feedsRate] of [
        [true, true],
        [true, false],
        [false, true],
        [false, false],
      ]) {
        const results = train(makeOptimizer, dtype, optimize, feedsRate);
        assert.equal(results.length, expected.length);
        for (const [i, result] of results.entries()) {
          const what = i < STEPS ? `loss ${i}` : `parameter ${i - STEPS}`;
          assertMatches(result, expected[i], TOLERANCE[dtype], `${what}, ${dtype}, optimize ${optimize}`);
        }
      }
    }
  });
}
