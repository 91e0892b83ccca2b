import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { assertAllClose, assertClose, assertFails, runInOnnxRuntime } from "./compare.mjs";
import { dice, floats, makeModel, node, noise } from "./make-model.mjs";

beforeEach(() => lg.resetDefaultGraph());

async function assertSameElsewhere(fetches, ...feedSets) {
  const bytes = exportOnnx(fetches);
  for (const feeds of feedSets) {
    assertAllClose(await runInOnnxRuntime(bytes, feeds), new lg.Session().run(fetches, feeds));
  }
}

test("a network and its gradients run at any batch size, with the current weights", async () => {
  const x = lg.placeholder([null, 6, 6, 2], { name: "images" });
  const [filter, w] = [lg.variable(noise([3, 3, 2, 4]).mul(0.2)), lg.variable(lg.zeros([36, 3]))];
  w.value = noise([36, 3]).mul(0.2);
  const logits = x
    .conv2d(filter, { padding: "same" })
    .relu()
    .maxPool2d(2)
    .reshape([-1, 36])
    .layerNorm()
    .matmul(w);
  const loss = lg.softmaxCrossEntropy(logits, logits.square().softmax().stopGradient()).mean();
  const feedSets = [1, 5].map((batch) => ({ images: noise([batch, 6, 6, 2]) }));
  await assertSameElsewhere([logits, loss, ...lg.gradients(loss, [filter, w, x])], ...feedSets);
});

test("an optimizer's new state is exported, and drops subnormals there too", async () => {
  const g = lg.placeholder([3], { name: "g" });
  new lg.MomentumOptimizer(1).minimize(lg.variable([0, 0, 0]).mul(g).sum());
  const state = g.graph.nodes.find(({ kind }) => kind === "add_flushing");
  const [got] = await runInOnnxRuntime(exportOnnx([state]), { g: lg.tensor([2 ** -127, -(2 ** -126), 3]) });
  assert.deepEqual([...got.data], [0, -(2 ** -126), 3]);
});

test("seeded windows of every form agree, with their gradients", async () => {
  const below = dice(3);
  const pair = (limit) => [1 + below(limit), 1 + below(limit)];
  for (let round = 0; round < 24; round++) {
    const dtype = round % 3 ? "float32" : "float64";
    lg.resetDefaultGraph({ dtype });
    const shape = [2, 6 + below(3), 6 + below(3), 4];
    const x = lg.placeholder(round % 2 ? shape : [null, null, null, 4], { name: "x" });
    const [window, groups] = [pair(3), 2 ** below(3)];
    const amounts = window.map((size) => [below(size), below(size)]);
    const options = { strides: pair(3), dilations: pair(2), padding: ["valid", "same", amounts][below(3)] };
    const filter = lg.variable(noise([...window, 4 / groups, 4], dtype));
    const ys = [
      x.conv2d(filter, { ...options, groups }),
      x.maxPool2d(window, options),
      x.avgPool2d(window, options),
    ];
    const gradients = ys.flatMap((y) => lg.gradients(y.square(), [x, filter])).filter(Boolean);
    await assertSameElsewhere([...ys, ...gradients], { x: noise(shape, dtype, round) });
  }
});

test("float64 erf is right over its whole range, without the runtime's kernel", async () => {
  lg.resetDefaultGraph({ dtype: "float64" });
  const x = lg.concat([lg.linspace(-8, 8, 321), [Infinity, -Infinity, 1e-200]], 0);
  const [erf] = await runInOnnxRuntime(exportOnnx(lg.placeholder([null], { name: "x" }).erf()), { x });
  assertClose(erf, x.erf(), "erf", 1e-14);
});

test("inputs, variables and repeats may be outputs, and control edges between pure nodes still run", async () => {
  const [x, w] = [lg.placeholder([2], { name: "x" }), lg.variable([3, 4])];
  const y = lg.controlDependencies([x.exp()], () => w.add(1));
  await assertSameElsewhere([x, w, y, y], { x: noise([2]) });
});

test("ranges, which only imports make, follow a dynamic size", async () => {
  const nodes = [
    node("Size", ["x"], "size"),
    node("Cast", ["size"], "stop", { to: 1 }),
    node("Range", ["half", "stop", "half"], "halves"),
    node("Trilu", ["x"], "upper"),
  ];
  const parts = {
    nodes,
    inputs: { x: { shape: [null, null] } },
    initializers: { half: floats(0.5) },
    outputs: ["halves", "upper"],
  };
  await assertSameElsewhere(importOnnx(makeModel(parts)).outputs, { x: noise([2, 3]) });
});

test("random nodes draw from their distributions", async () => {
  const x = lg.placeholder([null], { name: "x" });
  const draws = [
    lg.randomUniform(x.shapeOf(), { low: 2, high: 4 }),
    lg.randomNormal([20_000], { mean: -1, std: 3 }),
    lg.dropout(x, 0.2),
    lg.truncatedNormal([20_000], { mean: 1 }),
    lg.randomInteger([20_000], { high: 2 }),
    x
      .expandDims(1)
      .mul([Math.log(4), 0])
      .randomCategorical(),
  ];
  const results = await runInOnnxRuntime(exportOnnx(draws), { x: lg.ones([20_000]) });
  [
    [3, Math.sqrt(1 / 3)],
    [-1, 3],
    [1, 0.5],
    [1, 0.8796],
    [0.5, 0.5],
    [0.2, 0.4],
  ].forEach(([mean, deviation], i) => {
    const measured = [
      results[i].mean().item(),
      results[i].cast("float64").sub(mean).square().mean().sqrt().item(),
    ];
    assert.ok(
      Math.abs(measured[0] - mean) < deviation / 25 && Math.abs(measured[1] - deviation) < deviation / 25,
      `${measured}`,
    );
  });
});

const cube = lg.defineOp({
  name: "cube",
  forward: (x) => x.pow(3),
  gradient: (g, node) => [g.mul(node.inputs[0].square()).mul(3)],
});

test("an op from defineOp is an error that names it, even under a built-in's name", () => {
  const x = lg.placeholder([2]);
  assertFails(() => exportOnnx(cube(x).named("mine").sum()), "format", /mine.*"cube".*defineOp/);
  assertFails(
    () => exportOnnx(lg.defineOp({ name: "relu", forward: (value) => value })(x)),
    "format",
    /defineOp/,
  );
});

test("fetches must be nodes of one graph", () => {
  assertFails(() => exportOnnx([]), "argument", /at least one/);
  assertFails(() => exportOnnx(lg.ones([2])), "argument", /must be a node/);
  assertFails(
    () => exportOnnx([lg.constant(1), new lg.Graph().asDefault(() => lg.constant(1))]),
    "graph",
    /different graph/,
  );
});
