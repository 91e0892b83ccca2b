// The options of importOnnx, and the element types of files.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { assertClose, assertFails, runImported, runInOnnxRuntime } from "./compare.mjs";
import { DATA_TYPES, floats, ints, makeModel, node, noise } from "./make-model.mjs";

/** y = 2 * (x @ [[1], [2]] + 1) */
const LAYERS = makeModel({
  nodes: [node("Gemm", ["x", "body.w", "body.b"], "h"), node("MatMul", ["h", "head.w"], "y")],
  initializers: { "body.w": floats([[1], [2]]), "body.b": floats([1]), "head.w": floats([[2]]) },
  inputs: { x: { shape: [null, 2] } },
});
const run = (fetches, feeds) => new lg.Session().run(fetches, feeds);
const placeholderIn = (graph, shape, dtype) =>
  graph.asDefault(() => lg.placeholder(shape, { name: "x", dtype }));

test("a function chooses the weights to train, and the others are constants", () => {
  const { graph, outputs } = importOnnx(LAYERS, { trainable: (name) => name.startsWith("head.") });
  assert.deepEqual([graph.variables.map(String), graph.node("body.w").kind], [["head.w"], "constant"]);
  run(new lg.GradientDescentOptimizer(0.25).minimize(outputs[0]), { x: [[1, 1]] });
  assert.deepEqual(graph.node("head.w").value.toArray(), [[1]]);
  assertFails(
    () => importOnnx(LAYERS, { trainable: "head" }),
    "argument",
    /trainable must be true, false or a function/,
  );
});

test("a model is built on given nodes, and gradients flow through it", () => {
  const graph = new lg.Graph();
  const x = placeholderIn(graph, [null, 2]);
  const scaled = x.mul(3).named("scaled");
  for (const options of [{ graph, inputs: { x: scaled } }, { inputs: [scaled] }]) {
    const model = importOnnx(LAYERS, options);
    assert.ok(model.graph === graph && model.inputs.length === 1 && model.inputs[0] === scaled);
    const values = run([model.outputs[0], ...lg.gradients(model.outputs[0], [x])], { x: [[1, 1]] });
    assert.deepEqual(
      values.map((value) => value.toArray()),
      [[[20]], [[6, 12]]],
    );
  }
  assert.deepEqual([x.name, scaled.name], ["x", "scaled"]);
});

test("two copies share a graph, under scopes or with suffixes", () => {
  const graph = new lg.Graph();
  const copy = () => importOnnx(LAYERS, { graph, trainable: true });
  const models = [copy(), copy(), lg.nameScope("teacher", copy)];
  assert.deepEqual(
    models.map(({ inputs, outputs }) => `${inputs} ${outputs}`),
    ["x y", "x_1 y_1", "teacher/x teacher/y"],
  );
  graph.node("head.w_1").value = [[5]];
  assert.deepEqual(
    models.map(({ inputs, outputs }) => run(outputs[0], [[inputs[0], [[1, 1]]]]).item()),
    [8, 20, 8],
  );
});

test("any model, lazygrad's own too, can be the body of a loop", () => {
  const [y] = importOnnx(LAYERS, { trainable: true }).outputs;
  for (const bytes of [LAYERS, exportOnnx(y)]) {
    const xs = placeholderIn(new lg.Graph(), [null, 1, 2]);
    const trainable = (name) => name === "head.w";
    const [, ys] = lg.scan((_, x) => [[], importOnnx(bytes, { inputs: [x], trainable }).outputs[0]], [], xs);
    const trained = xs.graph.variables.filter((variable) => variable.trainable);
    const values = run([ys, ...lg.gradients(ys, trained)], { x: [[[1, 1]], [[0, 2]]] });
    assert.deepEqual(
      values.map((value) => [...value.data]),
      [[8, 10], [9]],
    );
  }
});

test("a given node is held to the declared sizes in the run", () => {
  const x = placeholderIn(new lg.Graph(), null);
  const [y] = importOnnx(LAYERS, { inputs: [x] }).outputs;
  assert.deepEqual([y.shape, run(y, { x: [[1, 1]] }).item()], [[null, 1], 8]);
  assertFails(() => run(y, { x: [[1], [1]] }), "shape", /\[2, 1\]/);
});

test("nodes that do not suit are refused, and a failed import leaves the graph as it was", () => {
  const graph = new lg.Graph();
  const x = placeholderIn(graph, [null, 2]);
  const [wide, whole] = [lg.concat([x, x], 1), x.cast("int32")];
  const failing = makeModel({
    nodes: [node("Neg", ["w"], "a"), node("Det", ["a"], "y")],
    initializers: { w: floats([[1]]) },
  });
  const before = graph.nodes.map(String);
  for (const [options, code, pattern, bytes = LAYERS] of [
    [{ inputs: { z: x } }, "argument", /no input "z".*"x"/],
    [{ inputs: [x, x] }, "argument", /2 nodes, but the model takes 1/],
    [{ inputs: x }, "argument", /option inputs must be/],
    [{ inputs: [[1, 2]] }, "argument", /must be a node/],
    [{ inputs: [wide] }, "shape", /\[null, 4\].*\[null, 2\]/],
    [{ inputs: [whole] }, "dtype", /int32, but must be float32/],
    [{ inputs: { x }, constants: { x: [[1, 2]] } }, "argument", /both/],
    [{ inputs: [x], graph: new lg.Graph() }, "graph", /graph/],
    [{ graph: {} }, "argument", /must be a Graph/],
    [{ graph, trainable: true }, "format", /Det/, failing],
  ]) {
    assertFails(() => importOnnx(bytes, options), code, pattern);
  }
  assert.deepEqual([graph.nodes.map(String), graph.variables], [before, []]);
});

test("float16 and bfloat16 are read exactly, raw or listed, and run in float32", () => {
  const patterns = { float16: [0x3e00, 0xfbff, 0x0001], bfloat16: [0x3fc0, 0xc780, 0x3380] };
  for (const [type, bits] of Object.entries(patterns)) {
    const head = [
      [1, 3],
      [2, DATA_TYPES[type]],
    ];
    const parts = {
      nodes: [node("Cast", ["x"], "narrow", { to: DATA_TYPES[type] }), node("Mul", ["narrow", "w"], "y")],
      inputs: { x: { dtype: type, shape: [] } },
    };
    for (const data of [
      [[9, new Uint8Array(Uint16Array.from(bits).buffer)]],
      bits.map((item) => [5, item]),
    ]) {
      const bytes = makeModel({ ...parts, initializers: { w: [...head, ...data] } });
      assertClose(
        runImported(bytes, { x: 2 })[0],
        floats([3, type === "float16" ? -131008 : -131072, 2 ** -23]),
        type,
        0,
      );
      assert.equal(importOnnx(bytes, { trainable: true }).graph.variables.length, 1);
    }
    const short = makeModel({ ...parts, initializers: { w: [...head, [9, Uint8Array.of(1, 2, 3)]] } });
    assertFails(() => importOnnx(short), "format", /needs 6 bytes, but has 3/);
  }
});

test("a quantised model gets one refusal", () => {
  for (const op of ["DequantizeLinear", "MatMulInteger", "QLinearConv", "com.microsoft.MatMulNBits"]) {
    const bytes = makeModel({
      nodes: [node(op, ["w"], "y")],
      initializers: {
        w: [
          [2, 3],
          [5, 1],
        ],
      },
    });
    assertFails(
      () => importOnnx(bytes),
      "format",
      /^Cannot import the model: it is quantised \(it has \w+\).*float16 file\.$/,
    );
  }
});

test("sizes that the declared outputs fix need no pin, and a run that is fed others fails", () => {
  const model = (nodes, shape) =>
    makeModel({
      nodes,
      inputs: { size: { dtype: "int64", shape: [3] } },
      initializers: { ends: ints([0, 2]), one: ints([1]) },
      outputs: [["y", { shape }]],
    });
  const blank = [node("Gather", ["size", "ends"], "used"), node("ConstantOfShape", ["used"], "y")];
  const [y] = importOnnx(model(blank, [2, 5])).outputs;
  assert.deepEqual(run(y, { size: [2, 9, 5] }).shape, [2, 5]);
  assertFails(() => run(y, { size: [2, 9, 4] }), "argument", /size must be \[2, any, 5\]/);

  const hidden = [
    node("ConstantOfShape", ["size"], "box"),
    node("ReduceSum", ["box", "one"], "y", { keepdims: 0 }),
  ];
  for (const bytes of [model(blank, [2, null]), model(hidden, [2, 5])])
    assertFails(() => importOnnx(bytes), "format", /"size" decides a shape/);

  // An input goes by the model's name for it, whatever its node is called.
  const { graph } = y;
  const again = importOnnx(model(blank, [2, 5]), { graph });
  assert.deepEqual(run(again.outputs[0], [[again.inputs[0], [2, 9, 5]]]).shape, [2, 5]);
  for (const options of [{ graph }, { inputs: again.inputs }])
    assertFails(() => importOnnx(model(hidden, [2, 5]), options), "format", /constants: \{ "size": value/);
});

test("large filters and reordered gates are held once", async () => {
  const gates = [0, 3, 1, 2];
  const nodes = [
    node("Conv", ["x", "filter"], "c"),
    node("Reshape", ["c", "steps"], "sequence"),
    ...gates.map((i) => node("Slice", ["w", `at${i}`, `at${i + 1}`], `gate${i}`)),
    node(
      "Concat",
      gates.map((i) => `gate${i}`),
      "joined",
      { axis: 0 },
    ),
    node("Unsqueeze", ["joined", "at0"], "weights"),
    node("LSTM", ["sequence", "weights", "weights"], "y", { hidden_size: 256 }),
  ];
  const initializers = {
    filter: noise([256, 128, 3, 3]).div(40),
    w: noise([1024, 256]).div(20),
    steps: ints([2, 1, 256]),
    ...Object.fromEntries([0, 1, 2, 3, 4].map((i) => [`at${i}`, ints([256 * i])])),
  };
  const feeds = { x: noise([2, 128, 3, 3]) };
  const bytes = makeModel({ nodes, initializers, inputs: feeds });
  const [before, session] = [lg.engineInfo().liveBytes, new lg.Session()];
  const { graph, outputs } = importOnnx(bytes);
  const y = session.run(outputs[0], feeds);
  const held = lg.engineInfo().liveBytes - before - session.lastRun.peakBytes;
  assert.ok(held < 1.3 * bytes.length, `${held} bytes for a file of ${bytes.length}`);
  assertClose(y, (await runInOnnxRuntime(bytes, feeds))[0]);
  assertClose(graph.node("filter").value, initializers.filter, "the filter", 0);
});
