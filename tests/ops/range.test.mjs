// No intermediate value may leave a dtype's range, or lose its digits, when the result would not.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as lg from "lazygrad";

const RANGES = {
  float32: { huge: 1e25, largest: (2 - 2 ** -23) * 2 ** 127, least: 2 ** -149, tolerance: 2e-6 },
  float64: { huge: 1e200, largest: Number.MAX_VALUE, least: Number.MIN_VALUE, tolerance: 1e-14 },
};
const run = (fetches) => new lg.Session().run(fetches);
const gradient = (y, x) => lg.gradients(y, [x])[0];
const repeat = (values, times) => Array(times).fill(values).flat();

for (const [dtype, { huge, largest, least, tolerance }] of Object.entries(RANGES)) {
  const tensor = (values) => lg.tensor(values, { dtype });
  const variable = (values) => lg.variable(tensor(values));

  /** Errors are measured against the largest finite value that is expected. */
  function assertNear({ data }, expected) {
    const size = Math.max(0, ...expected.filter(Number.isFinite).map(Math.abs));
    assert.equal(data.length, expected.length);
    expected.forEach((wanted, i) => {
      const isNear = Object.is(data[i], wanted) || Math.abs(data[i] - wanted) <= tolerance * size;
      assert.ok(isNear, `element ${i} is ${data[i]}, not ${wanted}`);
    });
  }

  describe(dtype, () => {
    test("layer norm takes rows of any size, beside ordinary ones and along any axis", () => {
      for (const pairs of [1, 50]) {
        const sizes = [huge, 1, largest, 1 / huge, least];
        const rows = tensor(sizes.map((size) => repeat([-size, size], pairs)));
        const expected = repeat([-1, 1], pairs * sizes.length);
        assertNear(rows.layerNorm(-1, { epsilon: 0 }), expected);
        assertNear(rows.transpose().layerNorm(0, { epsilon: 0 }).transpose(), expected);
      }
      assertNear(tensor([-huge, huge]).layerNorm(), [-1, 1]);
      assertNear(tensor([largest, largest, largest]).layerNorm(), [0, 0, 0]);
      assertNear(tensor([-1e-25, 1e-25]).layerNorm(-1, { epsilon: 3e-50 }), [-0.5, 0.5]);
    });

    test("so do its gradients", () => {
      // For x = [-s, 0, s] the deviation is s sqrt(2/3), and y[1] has these derivatives by x, times s and s².
      const slopes = [-1, 2, -1].map((value) => value / Math.sqrt(6));
      const bends = [1, 0, -1].map((value) => value / Math.sqrt(6));
      for (const size of [huge, 1 / huge]) {
        const x = variable([-size, 0, size]);
        const weights = tensor([0, size, 0]);
        const first = gradient(x.layerNorm(-1, { epsilon: 0 }).mul(weights), x);
        assertNear(run(first), slopes);
        assertNear(run(gradient(first.mul(weights), x)), bends);
      }
      const flat = variable([largest, largest]);
      assertNear(run(gradient(flat.layerNorm(-1, { epsilon: 4 }).mul(tensor([1, 0])), flat)), [0.25, -0.25]);
      const x = variable([-4, 0, 4]);
      const steep = x.layerNorm(-1, { epsilon: 0 }).mul(tensor([-largest, largest, -largest]));
      assertNear(
        run(gradient(steep, x)),
        slopes.map((slope) => slope * (largest / 2)),
      );
    });

    test("sums, means and averages survive a partial sum that overflows", () => {
      for (const length of [2, 7, 1000]) {
        const x = lg.full([length, length], largest, { dtype });
        for (const axis of [0, 1]) assertNear(x.mean(axis), repeat([largest], length));
      }
      assertNear(lg.full([1, 3, 3, 5], -largest, { dtype }).avgPool2d(3), repeat([-largest], 5));
      assertNear(tensor([largest, largest, -largest]).sum(), [largest]);
      const rows = tensor([largest, largest, Infinity, 1, Infinity, -Infinity]).reshape([3, 2]);
      assertNear(rows.sum(1), [Infinity, Infinity, NaN]);
      assertNear(rows.mean(1), [largest, Infinity, NaN]);
    });

    test("a vector of any length has a direction", () => {
      for (const size of [largest, huge, 1 / huge, least]) {
        const x = variable([size, -size]);
        for (const unit of run([x.normalize(), gradient(x.norm(), x)])) {
          assertNear(unit, [Math.SQRT1_2, -Math.SQRT1_2]);
        }
      }
    });

    test("the gradient of logSumExp adds up to 1 however large the inputs are", () => {
      const x = variable([huge, huge, -largest]);
      assertNear(run(gradient(x.logSumExp(), x)), [0.5, 0.5, 0]);
    });

    test("a product survives partial products out of range", () => {
      const rows = tensor([
        [huge, huge, 1 / huge, 1 / huge],
        [1 / huge, 1 / huge, huge, huge],
        [3 * least, 0.5, largest, 2],
        [huge, huge, 0, 1],
        [Infinity, 1 / huge, 1 / huge, -1],
      ]);
      for (const products of [rows.prod(1), rows.transpose().prod(0)]) {
        [1, 1, 3 * least * largest, 0, -Infinity].forEach((wanted, i) => {
          assertNear({ data: [products.data[i]] }, [wanted]);
        });
      }
    });

    test("a product's gradient is exact where the product is out of range", () => {
      for (const [values, expected] of [
        [
          [1 / huge, 1 / huge, huge],
          [1, 1, 0],
        ],
        [
          [1 / huge, 1 / huge],
          [1 / huge, 1 / huge],
        ],
        [
          [huge, huge, 1 / huge],
          [1, 1, Infinity],
        ],
        [
          [huge, huge, 0, 1 / huge],
          [0, 0, huge, 0],
        ],
        [
          [Infinity, 2, 3],
          [6, Infinity, Infinity],
        ],
        [
          [...repeat([2], 2000), ...repeat([0.5], 2000)],
          [...repeat([0.5], 2000), ...repeat([2], 2000)],
        ],
      ]) {
        const x = variable(values);
        assertNear(run(gradient(x.prod(), x)), expected);
      }
    });

    test("a product's derivatives are exact to every order, at any number of zeros", () => {
      for (let zeros = 0; zeros <= 6; zeros++) {
        const values = Array.from({ length: 7 }, (_, i) => (i < zeros ? 0 : i + 2));
        const x = variable(values);
        let y = x.prod();
        // Differentiating by the first elements, one after another, leaves the product of the rest.
        for (let order = 1; order <= 7; order++) {
          y = gradient(y, x).gather(order - 1);
          const rest = values.slice(order).reduce((product, value) => product * value, 1);
          assert.equal(run(y).item() + 0, rest, `order ${order} at ${zeros} zeros`);
        }
      }
    });
  });
}

test("a filter gradient over a million float32 0.1s is within 1e-5", () => {
  for (const [image, outputs, groups] of [
    [[1, 1000, 1000, 1], 1, 1],
    [[1, 1000, 1000, 1], 5, 1],
    [[1e6, 1, 1, 3], 3, 3],
    [[1, 1e6, 1, 2], 4, 2],
    [[100, 100, 100, 4], 6, 2],
    [[100, 100, 100, 17], 17, 17],
  ]) {
    lg.resetDefaultGraph();
    const filter = lg.variable(lg.ones([1, 1, image[3] / groups, outputs]));
    const y = lg.conv2d(lg.full(image, 0.1), filter, { groups });
    for (const sum of run(gradient(y, filter)).data) {
      assert.ok(Math.abs(sum / 1e5 - 1) < 1e-5, `[${image}] in ${groups} groups gives ${sum}`);
    }
  }
});

test("the average of a window of padding is 0, and has a finite gradient", () => {
  const x = lg.variable([[[[3]]]]);
  const y = x.avgPool2d(1, {
    padding: [
      [1, 1],
      [1, 1],
    ],
  });
  const [averages, slopes] = run([y, gradient(y.add(1).square(), x)]);
  assert.deepEqual([...averages.data], [0, 0, 0, 0, 3, 0, 0, 0, 0]);
  assert.equal(slopes.item(), 8);
});

test("optimizer state decays to 0, and not to a subnormal", () => {
  for (const dtype of Object.keys(RANGES)) {
    for (const optimizer of [
      new lg.MomentumOptimizer(0.1, { momentum: 0.6 }),
      new lg.RMSPropOptimizer(0.1, { decay: 0.6 }),
      new lg.AdamOptimizer(0.1, { beta1: 0.6, beta2: 0.6 }),
    ]) {
      const graph = lg.resetDefaultGraph({ dtype });
      const g = lg.placeholder([2], { name: "g" });
      const step = optimizer.minimize(lg.variable([1, 1]).mul(g).sum());
      const session = new lg.Session();
      for (let i = 0; i < 1600; i++) session.run(step, { g: i ? [0, 0] : [1, -1] });
      const [, ...states] = graph.nodes.filter(
        ({ kind, shape }) => kind === "variable" && shape.length === 1,
      );
      assert.ok(states.length > 0);
      for (const state of states) assert.deepEqual(state.value.toArray(), [0, 0], state.name);
    }
  }
});

test("with an epsilon of 0, a mean square never decays to a divisor of 0", () => {
  lg.resetDefaultGraph();
  const w = lg.variable(1);
  const step = new lg.RMSPropOptimizer(0.5, { decay: 0.6, epsilon: 0 }).minimize(
    w.mul(lg.placeholder([], { name: "g" })),
  );
  const session = new lg.Session();
  for (let i = 0; i < 300; i++) session.run(step, { g: i ? 0 : 1 });
  assert.ok(Math.abs(w.value.item() - (1 - 0.5 / Math.sqrt(0.4))) < 1e-6, `${w.value}`);
});
