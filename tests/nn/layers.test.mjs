import assert from "node:assert/strict";
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { fails, fresh } from "../api/helpers.mjs";

const namesOf = ({ variables }) => variables.map(String);
const run = (fetches, feeds) => new lg.Session().run(fetches, feeds);
const draw = (shape) => run(lg.randomNormal(shape));
const assertNear = (a, b) => assert.ok(a.sub(b).abs().max().item() < 1e-5, `${a} is not ${b}`);

fresh("a layer makes its variables once, and lists those of the layers that it calls", (graph) => {
  const inner = nn.dense(2, { bias: false });
  const steps = [nn.dense(2), (x) => x.add(inner(inner(x))), nn.layerNorm({ name: "last" })];
  const model = nn.sequential(steps, { name: "net" });
  assert.deepEqual(model.variables, []);
  const [first, second] = [[[1, 2, 3]], lg.constant([[1, 2, 3]])].map(model);
  const names = ["dense/weight", "dense/bias", "dense_1/weight", "last/weight", "last/bias"];
  assert.deepEqual(
    namesOf(model),
    names.map((name) => `net/${name}`),
  );
  assert.deepEqual(namesOf(graph), namesOf(model));
  assert.deepEqual(run(first), run(second));
});

fresh("weights load into a program that calls its layers less often and has another seed", () => {
  const build = (seed, calls) => {
    const graph = new lg.Graph({ seed });
    const x = graph.asDefault(() =>
      lg.constant([
        [1, 2],
        [3, 5],
      ]),
    );
    const [body, head] = [nn.sequential([nn.dense(3), nn.batchNorm()]), nn.sequential([nn.dense(1)])];
    for (let i = 0; i < calls; i++) run(body(x, { training: true }));
    return head(body(x));
  };
  const [trained, other] = [build(1, 3), build(2, 0)];
  assert.notDeepEqual(run(other), run(trained));
  assert.deepEqual(run(build(2, 0)), run(other));
  lg.loadWeights(other.graph, lg.saveWeights(trained.graph));
  assert.deepEqual(run(other), run(trained));
  assert.deepEqual(run(importOnnx(exportOnnx([trained])).outputs[0]), run(trained));
});

fresh("training reaches the layers inside a function of one's own, unless it says otherwise", () => {
  const drop = nn.dropout(1);
  const zeroed = (step, options) => run(nn.sequential([step])([7], options)).item() === 0;
  assert.ok(zeroed((x) => drop(x), { training: true }));
  assert.ok(zeroed((x, { training }) => x.mul(Number(!training)), { training: true }));
  assert.ok(zeroed((x, { training } = {}) => x.mul(Number(!training)), { training: true }));
  assert.ok(!zeroed((x) => drop(x)));
  assert.ok(!zeroed((x) => drop(x, { training: false }), { training: true }));
});

fresh("dropout keeps the mean", () => {
  const y = run(nn.dropout(0.25)(lg.ones([10_000]), { training: true }));
  assert.ok(Math.abs(y.equal(0).mean().item() - 0.25) < 0.02);
  assert.equal(y.max().item(), Math.fround(1 / 0.75));
});

fresh("batch norm's statistics move with a train step alone, and not for a batch of one or none", () => {
  const [x, norm] = [lg.placeholder([null, 1], { name: "x" }), nn.batchNorm({ momentum: 1 })];
  const train = new lg.GradientDescentOptimizer(0).minimize(norm(x, { training: true }).sum());
  for (const value of [[[1], [5]], [[9]], lg.zeros([0, 1])]) {
    run(train, { x: value });
    assert.deepEqual(
      norm.variables.slice(2).map((node) => node.value.item()),
      [3, 8],
    );
  }
});

fresh("an optimizer that is given all of batch norm's variables leaves its statistics alone", () => {
  const norm = nn.batchNorm({ epsilon: 0 });
  const loss = norm([[3]]).sum();
  run(new lg.GradientDescentOptimizer(1).minimize(loss, { variables: norm.variables }));
  assert.deepEqual(
    norm.variables.map((node) => node.value.item()),
    [-2, -1, 0, 1],
  );
});

fresh("batch norm and dropout train alike under recompute", () => {
  const [plain, recomputed] = [(fn, [x]) => fn(x), lg.recompute].map((wrap) => {
    lg.resetDefaultGraph();
    const model = nn.sequential([nn.dense(3), nn.batchNorm(), nn.dropout(0.3), lg.tanh]);
    const loss = wrap((x) => model(x, { training: true }), [draw([5, 2])])
      .square()
      .mean();
    const train = new lg.AdamOptimizer(0.1).minimize(loss);
    for (let step = 0; step < 3; step++) run(train);
    return model.variables.map((node) => node.value);
  });
  assert.deepEqual(recomputed, plain);
});

fresh("checkNumerics finds nothing in a batch of one, or in a schedule that is all warm-up", () => {
  const fetches = [nn.batchNorm()([[5]], { training: true }), nn.cosineSchedule(1, { warmup: 2, steps: 2 })];
  const results = new lg.Session({ checkNumerics: true }).run(fetches);
  assert.deepEqual(
    results.map((result) => result.item()),
    [0, 0.5],
  );
});

fresh("plain numbers take the dtype that a layer needs", () => {
  const table = nn.embedding(3, 2);
  const looked = nn.sequential([nn.sequential([table])])([2]);
  assert.deepEqual(run(looked).toArray(), [table.variables[0].value.toArray()[2]]);
  const dense = nn.dense(1);
  dense(lg.placeholder([2], { dtype: "float64" }));
  assert.equal(dense([1, 2]).dtype, "float64");
});

fresh("padding of NaN changes no gradient of a recurrent layer", () => {
  for (const layer of [nn.lstm(2), nn.gru(2, { reverse: true })]) {
    const slopes = (y) => run(lg.gradients(y, layer.variables));
    const expected = slopes(layer([[1], [2]]));
    for (const [i, slope] of slopes(layer([[1], [2], [NaN]], { lengths: 2 })).entries())
      assertNear(slope, expected[i]);
  }
});

fresh("a first call under a control dependency runs nothing", () => {
  const count = lg.variable(0);
  lg.controlDependencies([count.assignAdd(1)], () => nn.dense(2)([[1]]));
  assert.equal(count.value.item(), 0);
});

fresh("tokens that come through a cache, a few at a time, give what they give at once", () => {
  const [layer, tokens] = [nn.multiHeadAttention(2, { causal: true }), draw([2, 6, 4])];
  const x = lg.placeholder([2, null, 4], { name: "x" });
  const position = lg.placeholder([], { name: "position", dtype: "int32" });
  const [keys, values] = [0, 1].map(() => lg.variable(lg.zeros([2, 8, 4]), { trainable: false }));
  const next = layer(x, { cache: { keys, values, position } });
  const pieces = [
    [0, 3],
    [3, 4],
    [4, 6],
  ].map((range) => run(next, { x: tokens.slice([1], [range]), position: range[0] }));
  assertNear(lg.concat(pieces, 1), run(layer(tokens)));
  assert.throws(() => run(next, { x: tokens, position: 6 }), lg.LazygradError);
});

fresh("an LSTM over 1,000 steps has the nodes of one over 10", () => {
  const [few, many] = [10, 1000].map((steps) => {
    const graph = lg.resetDefaultGraph();
    new lg.AdamOptimizer(1).minimize(
      nn
        .lstm(4)(lg.placeholder([2, steps, 3]))
        .sum(),
    );
    return graph.nodes.length;
  });
  assert.equal(many, few);
});

fresh("in reverse, a padded sequence starts at its own last step", () => {
  const [layer, x] = [nn.lstm(2, { reverse: true }), draw([1, 5, 3])];
  const start = (y) => y.slice([1], [[0, 2]]);
  assertNear(start(run(layer(x, { lengths: [2] }))), run(layer(start(x))));
});

fresh("a call that fails names its cause and leaves nothing behind", (graph) => {
  const model = nn.sequential([nn.dense(3), nn.conv2d(1, 1)]);
  const [rows, images, unknown] = [
    [1, 2],
    [1, 1, 1, 5],
    [3, null],
  ].map((shape) => lg.placeholder(shape));
  fails(() => model(rows), "shape", /nn.conv2d needs .*height, width, channels/);
  fails(() => model(unknown), "shape", /nn.dense needs .* known last size/);
  assert.equal(graph.nodes.length, 3);
  assert.deepEqual(model(images).shape, [1, 1, 1, 1]);
  assert.deepEqual(model.variables[0].shape, [5, 3]);

  const norm = nn.layerNorm();
  norm([[1]]);
  fails(() => norm(rows), "shape", /first called on 1 channels/);
  fails(() => nn.dense(1)(rows.cast("int32")), "dtype", /needs floats/);
  fails(() => nn.multiHeadAttention(3)(rows), "shape", /3 heads .* must divide the width, 2/);
  fails(() => nn.dense(2)(rows, { train: true }), "argument", /no option "train"/);
  const step = (state, x) => [state, nn.batchNorm()(x, { training: true })];
  fails(() => lg.scan(step, 0, images), "graph", /nn.batchNorm assigns.*outside the cond or loop/);
  fails(() => nn.dense(0), "argument", /units/);
  fails(() => nn.sequential([rows]), "argument", /Step 0/);
  fails(() => nn.cosineSchedule(1, { warmup: 10, steps: 5 }), "argument", /include its warm-up/);
});
