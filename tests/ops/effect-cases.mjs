// Ops that PyTorch cannot check: sources, state and random draws. Each check gets a `run(fetches, feeds)`.
import assert from "node:assert/strict";
import * as lg from "lazygrad";

const DRAWS = 20_001;

/** The Kolmogorov-Smirnov test at the 0.1% level. */
function assertDistribution(tensor, cdf) {
  const sorted = tensor.data.slice().sort();
  const distance = sorted.reduce((most, x, i) => Math.max(most, Math.abs(cdf(x) - (i + 0.5) / DRAWS)), 0);
  assert.equal(sorted.length, DRAWS);
  assert.ok(distance < 1.95 / Math.sqrt(DRAWS), `the distance is ${distance}`);
}

/** Each count is within 3.5 deviations of its share, and there are no other classes. */
function assertShares({ data, dtype }, shares) {
  assert.equal(dtype, "int32");
  const counts = shares.map((_, index) => data.filter((drawn) => drawn === index).length);
  assert.equal(
    counts.reduce((sum, count) => sum + count),
    DRAWS,
  );
  const fits = (share, i) =>
    Math.abs(counts[i] - DRAWS * share) <= 3.5 * Math.sqrt(DRAWS * share * (1 - share));
  assert.ok(shares.every(fits), `the counts are ${counts}`);
}

/** Abramowitz and Stegun's formula 26.2.18, good to 2.5e-4. */
function normalCdf(z) {
  const polynomial = [0.019527, 0.000344, 0.115194, 0.196854, 1].reduce((sum, c) => sum * Math.abs(z) + c, 0);
  const tail = 0.5 / polynomial ** 4;
  return z < 0 ? tail : 1 - tail;
}

export const EFFECT_CASES = {
  "assignments give and store the new value, in creation order"(run) {
    const v = lg.variable([1, 2, 3]);
    const results = run([lg.assign(v, [4, 5, 6]), lg.assignAdd(v, [10, 20, 30]), lg.assignSub(v, 1)]);
    const expected = [
      [4, 5, 6],
      [14, 25, 36],
      [13, 24, 35],
    ];
    assert.deepEqual(
      results.map((result) => result.toArray()),
      expected,
    );
    assert.deepEqual(v.value.toArray(), expected[2]);
  },

  "an assignment to a variable that is fed starts from the feed"(run) {
    const v = lg.variable(1, { name: "v" });
    assert.equal(run(lg.assignAdd(v, 2), { v: 10 }).item(), 12);
    assert.equal(v.value.item(), 12);
  },

  "a group runs its inputs and has no value"(run) {
    const [a, b] = [lg.variable(1), lg.variable(2)];
    assert.equal(run(lg.group([lg.assign(a, b), lg.assign(b, a)])), null);
    assert.deepEqual([a.value.item(), b.value.item()], [2, 1]);
  },

  "an optimizer's state drops to 0 in place of a subnormal, and other sums do not"(run) {
    const w = lg.variable([0, 0]);
    const smallestNormal = w.dtype === "float32" ? 2 ** -126 : 2 ** -1022;
    const g = lg.constant([smallestNormal, smallestNormal / 2]);
    run(new lg.MomentumOptimizer(1, { momentum: 0.5 }).minimize(w.mul(g).sum()));
    assert.deepEqual(w.value.toArray(), [-smallestNormal, 0]);
    assert.deepEqual(run(w.add(g)).toArray(), [0, smallestNormal / 2]);
  },

  "a recomputed block's gradient uses the draws of its value"(run) {
    const x = lg.variable(lg.ones([99]));
    const y = lg.recompute((x) => x.dropout(0.5).square(), [x]);
    const [values, slopes] = run([y, lg.gradients(y, [x])[0]]).map(({ data }) => data);
    assert.deepEqual(
      new Set(Array.from(values, (value, i) => `${value} ${slopes[i]}`)),
      new Set(["0 0", "4 8"]),
    );
  },

  "randomUniform is uniform, and draws anew"(run) {
    const draws = lg.randomUniform([DRAWS], { low: -1, high: 3 });
    assertDistribution(run(draws), (x) => (x + 1) / 4);
    assert.notDeepEqual(run(draws).data, run(draws).data);
  },

  "randomNormal is normal"(run) {
    assertDistribution(run(lg.randomNormal([DRAWS], { mean: 5, std: 2 })), (x) => normalCdf((x - 5) / 2));
  },

  "truncatedNormal is normal within two deviations, and never beyond"(run) {
    const draws = run(lg.truncatedNormal([DRAWS], { mean: 5, std: 2 }));
    assertDistribution(draws, (x) => (normalCdf((x - 5) / 2) - normalCdf(-2)) / (1 - 2 * normalCdf(-2)));
    assert.ok(draws.min().item() >= 1 && draws.max().item() <= 9);
  },

  "randomInteger gives each number its share"(run) {
    assertShares(run(lg.randomInteger([DRAWS], { low: -2, high: 2 })).add(2), [0.25, 0.25, 0.25, 0.25]);
    const wide = run(lg.randomInteger([DRAWS], { low: -(2 ** 31), high: 2 ** 31 }));
    assertShares(wide.mod(2), [0.5, 0.5]);
    assertDistribution(wide, (x) => x / 2 ** 32 + 0.5);
  },

  "randomCategorical follows the softmax, however large the logits"(run) {
    const draw = (logits) => run(lg.constant(logits).broadcastTo([DRAWS, logits.length]).randomCategorical());
    const shares = [0, 0.1, 0.6, 0, 0.3];
    assertShares(draw(shares.map((share) => Math.log(share) + 3)), shares);
    assertShares(draw([-1e30, -1e30]), [0.5, 0.5]);
    assertShares(draw([0, Infinity, 0]), [0, 1, 0]);
  },

  "dropout keeps its share, and its gradients use the same draws"(run) {
    const x = lg.variable(lg.full([DRAWS], 3));
    const y = x.dropout(0.75);
    const [first] = lg.gradients(y.square(), [x]);
    const [second] = lg.gradients(first, [x]);
    const [values, slopes, bends] = run([y, first, second]).map(({ data }) => data);
    const kept = values.filter((value) => value !== 0).length;
    assert.ok(Math.abs(kept - DRAWS / 4) < 3.3 * Math.sqrt((DRAWS * 3) / 16), `${kept} were kept`);
    const outcomes = new Set(Array.from(values, (value, i) => `${value} ${slopes[i]} ${bends[i]}`));
    assert.deepEqual(outcomes, new Set(["0 0 0", "12 96 32"]));
  },
};
