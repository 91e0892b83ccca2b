import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const FLOAT64 = { dtype: "float64" };
const wave = (shape, phase = 0) =>
  lg
    .arange(shape.reduce((a, b) => a * b, 1))
    .add(phase)
    .mul(1.7)
    .sin()
    .reshape(shape);
const gradient = (y, x) => lg.gradients(y, [x])[0];
const same = (actual, expected) => {
  assert.deepEqual(actual.shape, expected.shape);
  assert.ok(actual.sub(expected).abs().sum().item() < 1e-9, `${actual} is not ${expected}`);
};

/** Holds vmap(fn) to fn built once for each example. */
function equalsLoop(run, fn, ...batches) {
  const nodes = batches.map((batch) =>
    lg.placeholder([null, ...batch.shape.slice(1)], { dtype: batch.dtype }),
  );
  const mapped = lg.vmap(fn)(...nodes);
  const feeds = nodes.map((node, i) => [node, batches[i]]);
  const looped = Array.from({ length: batches[0].shape[0] }, (_, k) =>
    fn(...nodes.map((node) => node.gather(k))),
  );
  const expected = mapped.map((_, i) => lg.stack(looped.map((results) => results[i])));
  const slopes = (ys) => gradient(ys[0].sin(), nodes[0]);
  const [got, wanted] = run(
    [
      [...mapped, slopes(mapped)],
      [...expected, slopes(expected)],
    ],
    feeds,
  );
  for (const [i, tensor] of got.entries()) same(tensor, wanted[i]);
  return mapped;
}

bothWays("jvp, jacobian and hessian give the derivatives of calculus", (run) => {
  const x = lg.placeholder([null], { name: "x" });
  const [a, b] = x.split(2);
  const y = lg.concat([a.square().mul(b), a.mul(5).add(b.pow(3)), a]);
  const feeds = { x: [2, 3] };
  near(run(lg.jvp(y, [x], [[1, 10]]), feeds), [52, 275, 1]);
  near(run(lg.jacobian(y, x), feeds), [
    [12, 4],
    [5, 27],
    [1, 0],
  ]);
  near(run(lg.hessian(y, x), feeds), [
    [6, 4],
    [4, 18],
  ]);
  near(run(lg.jacobian(lg.hessian(y, x), x), feeds), [
    [
      [0, 2],
      [2, 0],
    ],
    [
      [2, 0],
      [0, 6],
    ],
  ]);
  near(run(gradient(lg.jvp(y, x, 1), x), feeds), [10, 22]);
  near(run(lg.jvp(y, x, [x]), feeds), [36, 91, 2]);
  const unused = lg.variable([[1, 2]]);
  holds(run(lg.jvp(y, [unused], [1]), feeds), [0, 0, 0]);
  holds(run(lg.jacobian(a, unused), feeds), [[[0, 0]]]);
  holds(run(lg.hessian(x.sum(), x), feeds), [
    [0, 0],
    [0, 0],
  ]);
});

fresh("a Hessian's nodes do not depend on its size, and 1,000 weights add under 500", (graph) => {
  const added = [2, 10].map((width) => {
    const x = lg.placeholder([null, 40]);
    const w = lg.variable(lg.zeros([width * 100]));
    const [first, second, third] = w.split([40 * width, 50 * width, 10 * width]);
    const hidden = x
      .matmul(first.reshape([40, width]))
      .tanh()
      .matmul(second.reshape([width, 50]))
      .sigmoid();
    const loss = hidden.mul(third.sum()).softmax().square().mean();
    const size = graph.nodes.length;
    assert.deepEqual(lg.hessian(loss, w).shape, [width * 100, width * 100]);
    return graph.nodes.length - size;
  });
  assert.ok(added[1] < 500 && added[1] <= added[0] + 10, `${added}`);
});

fresh("the Jacobian of many values by a few costs as the few do", () => {
  const w = lg.variable([1, 2]);
  for (const t of [lg.placeholder([null]), lg.placeholder([100_000])]) {
    const slopes = lg.jacobian(t.mul(w.gather(0)).add(w.gather(1).square()), w);
    holds(new lg.Session().run(slopes, [[t, lg.arange(100_000)]]).gather(99_999), [99_999, 4]);
  }
});

bothWays(
  "vmap gives gradients for each example, nests, and repeats what is shared",
  (run) => {
    const w = lg.variable(wave([3, 4]));
    const labels = lg.tensor([1, 3, 0], { dtype: "int32" });
    equalsLoop(run, (x, y) => [gradient(x.matmul(w).softmaxCrossEntropy(y), w), w], wave([3, 3]), labels);
    equalsLoop(
      run,
      (x) => [lg.vmap((row) => row.mul(x.sum()).max())(x), lg.hessian(x.prod(), x)],
      wave([2, 3, 2]),
    );
    equalsLoop(run, (x) => [lg.jvp(x.tanh(), x, x), lg.recompute((h) => h.exp().sin(), [x])], wave([2, 3]));
    const [slopes, none] = lg.vmap((x) => lg.gradients(x.square(), [x, w]))([1, 2]);
    assert.equal(none, null);
    holds(run(slopes), [2, 4]);
    assert.deepEqual(run(lg.vmap((x) => x.matmul(w).sum())(lg.zeros([0, 3]))).shape, [0]);
  },
  FLOAT64,
);

bothWays(
  "vmap runs an op of defineOp once for each example",
  (run) => {
    const spread = lg.defineOp({
      name: "spread",
      forward: (x) => x.sub(x.min()),
      gradient: (g, node) => [g.sub(node.equal(0).cast(g.dtype).mul(g.sum()))],
    });
    equalsLoop(run, (x) => [spread(x).square(), gradient(spread(x).square(), x)], wave([3, 4]));
  },
  FLOAT64,
);

bothWays(
  "vmap goes through control flow, and into it",
  (run) => {
    const w = lg.variable(wave([2, 2], 1));
    const withSlopes = (fn) => (x) => [fn(x), gradient(fn(x).sin(), w)];
    const step = (h, x) => [h.matmul(w).add(x).tanh(), h.sum()];
    const shared = lg.constant(wave([4, 2]));
    const bodies = [
      (x) => lg.scan(step, lg.zeros([2]), x, { reverse: true })[1],
      (x) => lg.scan(step, x.sum(0), shared)[0],
      (x) => lg.scan((h, row) => step(h.mul(x.mean()), row), lg.ones([2]), shared)[0],
      (x) =>
        lg.scan(
          (h, row) => [lg.vmap((v) => v.mul(h).matmul(w).sum())(row.expandDims(1))],
          lg.ones([2]),
          x,
        )[0],
      (x) =>
        lg.cond(
          w.sum().greater(0),
          () => w.sum(0),
          () => x.matmul(w).sum(0),
        ),
      (x) =>
        lg.cond(
          x.sum().greater(0),
          () => x.sum().sqrt().mul(w),
          () => x.sum().neg().log().add(w),
        ),
      (x) =>
        lg.whileLoop(
          ([i]) => i.less(3),
          ([i, h]) => [i.add(1), h.matmul(w)],
          [0, x],
          { maxIterations: 5 },
        )[1],
      (x) =>
        lg.whileLoop(
          (h) => h.abs().sum().less(9),
          (h) => h.mul(w.norm()),
          x.mul(x.max()),
          { maxIterations: 9 },
        ),
      (x) =>
        lg.scan(
          (h, row) => [
            lg.cond(
              row.sum().greater(0),
              () => h.matmul(w),
              () => h.add(row),
            ),
          ],
          lg.ones([2]),
          x,
        )[0],
    ];
    for (const body of bodies) equalsLoop(run, withSlopes(body), wave([5, 3, 2]));
  },
  FLOAT64,
);

fresh(
  "the derivatives of a scan equal its unrolling's, and take one pass",
  () => {
    const [w, xs] = [lg.variable(wave([4, 4])), lg.constant(wave([6, 4], 2))];
    const step = (h, x) => h.matmul(w).add(x).tanh();
    const scanned = lg.scan((h, x) => [step(h, x)], lg.ones([4]), xs)[0];
    const unrolled = xs.unstack().reduce(step, lg.constant(lg.ones([4])));
    const session = new lg.Session();
    for (const derive of [lg.jacobian, lg.hessian, (y, x) => lg.jvp(y, x, wave([4, 4], 5))])
      same(...session.run([derive(scanned, w), derive(unrolled, w)]));
    const evaluatedFor = (y) => session.run(lg.jacobian(y, w)) && session.evaluated;
    assert.equal(evaluatedFor(scanned.tile([2])), evaluatedFor(scanned.tile([3])));
  },
  FLOAT64,
);

bothWays("random nodes draw afresh for each example, and gradients see the same draws", (run) => {
  const outside = lg.randomUniform([]);
  const loop = (x) => lg.scan((h) => [h.dropout(0.2)], x, lg.zeros([2]))[0];
  const branch = (x) =>
    lg.cond(
      x.sum().greater(0),
      () => x.dropout(0.5),
      () => x,
    );
  for (const drop of [(x) => x.dropout(0.5), loop, branch]) {
    const x = lg.placeholder([null, null]);
    const mapped = lg.vmap((x) => {
      const y = drop(x);
      return [y, gradient(y, x), outside.identity()];
    })(x);
    const feeds = [[x, lg.ones([4, 64])]];
    run(mapped[0], feeds);
    const [y, inner, shared, outer] = run([...mapped, gradient(mapped[0], x)], feeds);
    assert.equal(new Set(y.toArray().map(String)).size, 4);
    assert.equal(new Set(shared.data).size, 1);
    for (const slopes of [inner, outer]) holds(slopes, y.toArray());
    const one = lg.constant(lg.ones([64]));
    const dropped = drop(one);
    const [values, matrix] = run([dropped, lg.jacobian(dropped, one)]);
    holds(matrix, values.diag().toArray());
  }
  assert.equal(new Set(run(lg.vmap(() => lg.randomNormal([]))([1, 2, 3])).data).size, 3);
});

bothWays("twins read the versions of variables that their examples read", (run) => {
  const w = lg.variable([[1]]);
  const opaque = lg.defineOp({ name: "times", forward: (x, y) => x.mul(y.item()) });
  const bump = w.assignAdd(9);
  const after = (x) => lg.controlDependencies([bump, x.neg()], () => [x.matmul(w), opaque(x, w).add(1)]);
  const results = run(lg.vmap((x) => [x.matmul(w), ...after(x)])([[1], [2]]));
  assert.deepEqual(
    results.map(({ data }) => [...data]),
    [
      [1, 2],
      [10, 20],
      [11, 21],
    ],
  );
});

fresh("what cannot be transformed is refused, and leaves no node", (graph) => {
  const [x, y, v] = [lg.placeholder([null]), lg.placeholder([null]), lg.variable(0)];
  let leaked;
  const sums = lg.vmap((a, b) => (leaked = a.add(b)))(x, y);
  const session = new lg.Session();
  fails(() => session.run(sums, { [x]: [1, 2], [y]: [1] }), "shape", /one_batch_size/);
  fails(() => session.run(leaked), "graph", /example/);
  const size = graph.nodes.length;
  fails(() => lg.vmap(lg.add)([1, 2], [1, 2, 3]), "shape", /2 and 3/);
  fails(() => lg.vmap(lg.exp)(v), "shape", /axis 0/);
  fails(() => lg.vmap(() => v)(), "argument", /at least one/);
  fails(() => lg.vmap(() => 1)(x), "argument", /result/);
  fails(() => lg.vmap((a) => v.assignAdd(a))(x), "graph", /assign/);
  fails(() => lg.vmap((a) => lg.group([a]))(x), "dtype", /group/);
  fails(() => lg.jvp(v, [v], [[1, 2]]), "shape", /tangent/);
  fails(() => lg.jvp(v, [v], []), "argument", /tangents/);
  assert.equal(graph.nodes.length, size);
  fails(() => lg.jacobian(x.cast("int32"), x), "dtype", /float/);
});

/** 64 layers, which `wrap` gets in blocks of 8. */
function deepLoss(wrap, layer) {
  lg.resetDefaultGraph();
  let h = lg.placeholder([null, 16], { name: "x" });
  const weights = Array.from({ length: 64 }, (_, i) => lg.variable(wave([16, 16], i).mul(0.4)));
  for (let first = 0; first < 64; first += 8)
    h = wrap((x) => weights.slice(first, first + 8).reduce((y, w) => layer(y.matmul(w)), x), [h]);
  return h.square().mean();
}

const LAYERS = {
  tanh: (x) => x.tanh(),
  dropout: (x) => x.tanh().dropout(0.1),
  composites: (x) => x.rmsNorm().flip(1),
};
for (const [name, layer] of Object.entries(LAYERS)) {
  fresh(`recompute on 64 layers in 8 blocks needs under 40% of the memory: ${name}`, () => {
    const session = new lg.Session();
    const slopes = (loss) => lg.gradients(loss, loss.graph.variables);
    const reopened = (fetches) => importOnnx(exportOnnx(fetches)).outputs;
    const measure = (fetches) => [session.run(fetches, { x: wave([256, 16]) }), session.lastRun.peakBytes];
    const [expected, plain] = measure(slopes(deepLoss((fn, inputs) => fn(...inputs), layer)));
    for (const prepare of [
      slopes,
      (loss) => lg.optimize(slopes(loss)).fetches,
      (loss) => slopes(lg.optimize(loss).fetches),
      (loss) => reopened(slopes(loss)),
      (loss) => slopes(reopened(loss)[0]),
    ]) {
      const [actual, peak] = measure(prepare(deepLoss(lg.recompute, layer)));
      assert.ok(peak < 0.4 * plain, `${peak} of ${plain} bytes for ${prepare}`);
      assert.deepEqual(actual, expected);
    }
  });
}

bothWays(
  "recompute nests, repeats no effect, and can be differentiated twice",
  (run) => {
    let calls = 0;
    const counted = lg.defineOp({
      name: "counted",
      forward: (x) => x.mul(Math.sign(++calls)),
      gradient: (g) => [g],
    });
    const [w, steps] = [lg.variable([0.3, 0.7]), lg.variable(0)];
    const build = (wrap) => {
      const inner = (x) =>
        lg.controlDependencies([steps.assignAdd(1)], () => counted(x.mul(steps)).sin().exp());
      const loop = (x) => lg.scan((h, t) => [h.mul(w).add(t).cos()], x, [1, 2, 3])[0];
      const [a, b] = wrap((x) => [loop(wrap(inner, [x.square()])).tanh(), w.mul(x)], [w]);
      const y = a.mul(b);
      return [gradient(y, w), lg.hessian(y, w)];
    };
    const [expected, actual] = [(fn, inputs) => fn(...inputs), lg.recompute].map((wrap) => {
      [calls, steps.value] = [0, 1];
      const results = run(build(wrap));
      assert.deepEqual([calls, steps.value.item()], [1, 2]);
      return results;
    });
    for (const i of [0, 1]) same(actual[i], expected[i]);
  },
  FLOAT64,
);

fresh("transformed graphs survive an export", () => {
  const x = lg.placeholder([null, 2], { name: "x" });
  const w = lg.variable(wave([2, 2]));
  const perExample = lg.vmap((row) => gradient(row.matmul(w).tanh(), w))(x);
  const fetches = [perExample, lg.hessian(x.matmul(w).sin(), w)];
  const session = new lg.Session();
  const [expected, actual] = [fetches, importOnnx(exportOnnx(fetches)).outputs].map((nodes) =>
    session.run(nodes, { x: wave([3, 2], 4) }),
  );
  assert.deepEqual(actual, expected);
});
