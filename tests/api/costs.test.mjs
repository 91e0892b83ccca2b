// Memory and work follow the job. The time that these take is in bench/costs.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { fresh, holds, inOwnProcess } from "./helpers.mjs";

const MIB = 2 ** 20;
const liveBytes = () => lg.engineInfo().liveBytes;
const weight = (shape) => lg.variable(lg.zeros(shape));
const descend = (loss, rate = 0.1) => new lg.GradientDescentOptimizer(rate).minimize(loss);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sumOf = (nodes) => nodes.reduce((sum, node) => sum.add(node));

/** A test that frees its graph, since these are large. */
function withGraph(name, body) {
  fresh(name, (graph) => {
    body(graph);
    graph.delete();
  });
}

function assertNoWorse(fetches) {
  const [plain, optimized] = [false, true].map((optimize) => new lg.Session({ optimize }).explain(fetches));
  assert.ok(
    optimized.peakBytes <= 1.1 * plain.peakBytes,
    `${optimized.peakBytes} against ${plain.peakBytes}`,
  );
  assert.ok(optimized.kernels.length < 0.7 * plain.kernels.length, "and it is still fused");
}

for (const steps of [100, 1000]) {
  withGraph(
    `a weight that is used at each of ${steps} steps is trained in no more memory for optimising`,
    () => {
      const w = weight([1024, 1024]);
      assertNoWorse(
        descend(
          times(steps, () => w)
            .reduce((h) => h.matmul(w).tanh(), weight([4, 1024]))
            .sum(),
        ),
      );
    },
  );
}

for (const layers of [50, 500]) {
  withGraph(`${layers} layers on a large batch are trained in no more memory for optimising`, () => {
    const x = lg.variable(lg.zeros([4096, 64]), { trainable: false });
    assertNoWorse(
      descend(
        times(layers, () => weight([64, 64]))
          .reduce((h, w) => h.matmul(w).tanh(), x)
          .sum(),
      ),
    );
  });
}

withGraph("small slices of large values, and values computed twice far apart, do not pin memory", () => {
  const x = weight([256, 1024]);
  const corners = times(20, (i) => x.add(i).slice(0, [0, 1]));
  const sums = () =>
    times(20, (i) =>
      x
        .mul(i + 2)
        .softmax()
        .sum(),
    );
  const again = times(20, (i) =>
    x
      .mul(i + 2)
      .softmax()
      .max(),
  );
  const fetches = [lg.concat(corners), ...sums(), ...again];
  const [plain, optimized] = [false, true].map((optimize) => new lg.Session({ optimize }).explain(fetches));
  assert.ok(
    optimized.peakBytes <= 1.1 * plain.peakBytes,
    `${optimized.peakBytes} against ${plain.peakBytes}`,
  );
});

const PIECES = {
  split: (x, count) => x.split(count),
  slice: (x, count) => times(count, (t) => x.slice(0, [t, t + 1])),
  "slice of a transpose": (x, count) => times(count, (t) => x.transpose().slice(1, [t, t + 1])),
  "slice of a slice": (x, count) => times(count, (t) => x.slice(1, [0, null]).slice(0, [t, t + 1])),
  gather: (x, count) => times(count, (t) => x.gather(t)),
  "gather from a reshape": (x, count) => times(count, (t) => x.reshape([count, 4, 4]).gather([t])),
};

for (const [name, cut] of Object.entries(PIECES)) {
  withGraph(`the gradient through ${name} in T pieces is linear in T`, () => {
    const [few, many] = [100, 1000].map((count) => {
      const x = lg.variable(
        lg
          .arange(count * 16)
          .cast("float32")
          .reshape([count, 16]),
      );
      const [gradient] = lg.gradients(sumOf(cut(x, count).map((piece) => piece.square().sum())), [x]);
      const session = new lg.Session();
      assert.deepEqual(session.run(gradient), x.value.mul(2));
      return session.lastRun;
    });
    assert.ok(many.flops <= 11 * few.flops, `${many.flops} and ${few.flops} operations`);
    assert.ok(many.peakBytes <= 11 * few.peakBytes, `${many.peakBytes} and ${few.peakBytes} bytes`);
  });
}

for (const [shape, batch] of [
  [[1024, 1024], 512],
  [[1024, 1024], 5120],
  [[1, 1024, 1024], 256],
]) {
  withGraph(`the gradient of [${shape}] that a batch of ${batch} shares needs about its own size`, () => {
    const [w, x] = [weight(shape), lg.placeholder([null, 1024, 1])];
    const [gradient] = lg.gradients(w.matmul(x).square().sum(), [w]);
    const { peakBytes } = new lg.Session().explain(gradient, [[x, lg.zeros([batch, 1024, 1])]]);
    assert.ok(peakBytes <= 4.5 * MIB + batch * 4096, `${peakBytes} bytes`);
  });
}

for (const [name, rows] of Object.entries({
  "one gather": (table) => table.gather([5, 7, 5, -1]),
  "two gathers": (table) => lg.concat([table.gather([5, 7]), table.gather([5, -1])]),
})) {
  withGraph(`gradient descent through ${name} costs the rows, not the table`, () => {
    const table = weight([1_000_000, 2]);
    const session = new lg.Session();
    session.run(descend(rows(table).sum(), 0.5));
    const { peakBytes, flops } = session.lastRun;
    assert.ok(peakBytes < 4096 && flops < 100, `${peakBytes} bytes, ${flops} operations`);
    const after = table.value;
    holds(after.gather([5, 6, 7, -1]).slice(1, [0, 1]), [[-1], [0], [-0.5], [-0.5]]);
    assert.equal(after.sum().item(), -4);
  });
}

withGraph("gradient descent on a slice of a table costs the slice, also at a rate that is fed", () => {
  const [table, rate] = [weight([1_000_000, 2]), lg.placeholder([], { name: "rate" })];
  const session = new lg.Session();
  session.run(descend(table.slice(0, [3, 5]).sum(), rate), { rate: 2 });
  assert.ok(session.lastRun.peakBytes < 4096, `${session.lastRun.peakBytes} bytes`);
  holds(table.value.slice(0, [2, 6]).sum(1), [0, -4, -4, 0]);
});

const LAYERS = {
  "products with constants": (x, w) => x.matmul(w),
  "products with transposed constants": (x, w) => x.matmul(w.transpose()),
  "products with scaled constants": (x, w) => x.matmul(w.mul(2).reshape([1024, 1024])),
  convolutions: (x, w) =>
    lg.conv2d(x.reshape([-1, 1, 1, 1024]), w.reshape([1, 1, 1024, 1024])).reshape([-1, 1024]),
};

for (const [name, layer] of Object.entries(LAYERS)) {
  withGraph(
    `${name} are held once for all batch sizes and sessions, and what was folded goes with its last plan`,
    () => {
      const x = lg.placeholder([null, 1024], { name: "x" });
      const y = times(8, () => lg.constant(lg.eye(1024))).reduce(layer, x);
      const before = liveBytes();
      const [session, other] = [new lg.Session(), new lg.Session()];
      const run = (on, batch) => on.run(y.max(), { x: lg.ones([batch, 1024]) });
      const expected = run(session, 16).item();
      assert.equal(expected, name.includes("scaled") ? 256 : 1);
      const afterOne = liveBytes();
      assert.ok(afterOne - before < (name.includes("scaled") ? 34 : 2) * MIB, `${afterOne - before} bytes`);
      for (const batch of [1, 40])
        for (const on of [session, other]) assert.equal(run(on, batch).item(), expected);
      assert.ok(liveBytes() - afterOne < 2 * MIB, `${liveBytes() - afterOne} more bytes`);
      for (const on of [session, other]) on.delete();
      assert.ok(liveBytes() - before < MIB);
    },
  );
}

withGraph("a small constant has one packed copy for all batch sizes and sessions", () => {
  const x = lg.placeholder([null, 500], { name: "x" });
  const y = x.matmul(lg.constant(lg.eye(500))).max();
  const grown = [16, 17].map((batch) => {
    const [before, session] = [liveBytes(), new lg.Session()];
    assert.equal(session.run(y, { x: lg.ones([batch, 500]) }).item(), 1);
    return liveBytes() - before;
  });
  assert.ok(grown[0] > 1e6 && grown[1] < 2e5, `${grown} bytes`);
});

withGraph("a clip between numbers has the bits of one between tensors", () => {
  const values = [-Infinity, -2, -0, 0, 1, 7, Infinity, Number.NaN];
  const x = lg.placeholder([8]);
  const session = new lg.Session();
  for (const low of values) {
    for (const high of values) {
      const forms = [x.clip(low, high), x.maximum(low).minimum(high)];
      const [got, expected] = session.run(forms, [[x, values]]);
      assert.deepEqual(got.toArray(), expected.toArray(), `from ${low} to ${high}`);
    }
  }
});

withGraph("plans over 128 MiB of constants stay in the cache", () => {
  const x = lg.placeholder([null, 2048], { name: "x" });
  const y = times(8, () => lg.constant(lg.zeros([2048, 2048]))).reduce((h, w) => h.matmul(w), x);
  const session = new lg.Session();
  for (const batch of [1, 16, 32, 1, 16, 32]) session.explain(y, { x: lg.zeros([batch, 2048]) });
  assert.equal(session.stats.cacheHits, 3);
});

withGraph("a folded constant follows a feed that replaces what it was folded from", () => {
  const base = lg.constant(lg.ones([64, 64]));
  const total = base.mul(3).add(lg.variable(0)).sum();
  const session = new lg.Session();
  holds(session.run(total), 3 * 4096);
  holds(session.run(total, [[base, lg.full([64, 64], 2)]]), 6 * 4096);
  holds(session.run(total), 3 * 4096);
});

for (const nested of [false, true]) {
  withGraph(
    `many readers under many control dependencies cost their sum${nested ? ", in scopes of their own" : ""}`,
    () => {
      const [few, many] = [5000, 50_000].map((count) => {
        const before = liveBytes();
        const counter = lg.variable(0);
        const updates = times(count, () => lg.assignAdd(counter, 1));
        const read = (i) =>
          nested ? lg.controlDependencies(updates[i], () => counter.identity()) : counter.identity();
        const readers = lg.controlDependencies(updates, () => times(count, read));
        const bytes = liveBytes() - before;
        assert.deepEqual(readers[7].controlInputs, updates);
        holds(new lg.Session().run(lg.stack(lg.optimize(readers).fetches).min()), count);
        return bytes;
      });
      assert.ok(few < 10 * MIB && many < 12 * few, `${few} and ${many} bytes`);
    },
  );
}

test("a session for each of 10,000 steps, with no chance to collect them, stays within a budget", () => {
  inOwnProcess((lg, assert) => {
    const counter = lg.variable(0);
    const wide = lg.variable(lg.zeros([2 ** 16]));
    const fetches = lg.group([lg.assignAdd(counter, lg.concat([wide, wide]).slice(0, [0, 1]).sum().add(1))]);
    const first = new lg.Session();
    first.run(fetches);
    for (let step = 0; step < 10_000; step++) new lg.Session().run(fetches);
    assert.ok(lg.engineInfo().heapBytes < 2 ** 29, `${lg.engineInfo().heapBytes} bytes`);
    first.run(fetches);
    assert.equal(counter.value.item(), 10_002);
    assert.equal(first.stats.runs, 2);
  });
});

test("idle sessions give up their arenas before a run fails for lack of memory", () => {
  inOwnProcess((lg, assert) => {
    // A bad index ends each run once it has its 1.4 GB, before any time goes into filling them.
    const large = lg
      .variable([1])
      .gather(lg.variable([1], { dtype: "int32" }))
      .broadcastTo([350_000_000])
      .add(1)
      .sum();
    for (const session of Array.from({ length: 4 }, () => new lg.Session())) {
      assert.ok(session.explain(large).peakBytes > 1.3e9);
      assert.throws(() => session.run(large), /out of range/);
    }
  });
});
