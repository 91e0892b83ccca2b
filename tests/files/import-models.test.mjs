import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertAllClose, assertClose, assertFails, runImported, runInOnnxRuntime } from "./compare.mjs";
import { float, floats, ints, localFunction, makeModel, node, noise, tensorFields } from "./make-model.mjs";

const runNodes = (nodes, initializers, more = {}) =>
  runImported(makeModel({ nodes, initializers, ...more }))[0];

test("Softmax with no axis has the meaning it had in the model's opset", () => {
  for (const [opset, share] of [
    [11, 1 / 6],
    [13, 1 / 3],
  ]) {
    assertClose(
      runNodes([node("Softmax", ["x"], "y")], { x: lg.zeros([1, 2, 3]) }, { opset }),
      lg.full([1, 2, 3], share),
    );
  }
});

test("a 0 in Reshape copies that size", () => {
  const y = runNodes([node("Reshape", ["x", "shape"], "y")], {
    x: lg.zeros([2, 3, 4]),
    shape: ints([0, -1]),
  });
  assert.deepEqual(y.shape, [2, 12]);
});

test("integer Div rounds towards zero, and never passes through a float", () => {
  const y = runNodes([node("Div", ["a", "b"], "y")], {
    a: ints([-7n, 7n, -(2n ** 62n) - 1n]),
    b: ints([2, -2, 1]),
  });
  assert.deepEqual(y.toArray(), [-3n, -3n, -(2n ** 62n) - 1n]);
});

test("tensors may list their values, or be sparse", () => {
  const listed = {
    f: [
      [1, 2],
      [2, 1],
      [4, float(1.5)],
      [4, float(-2)],
    ],
    i: [
      [1, 1],
      [2, 6],
      [5, -3],
    ],
    l: [
      [2, 7],
      [7, 2n ** 60n],
    ],
    b: [
      [1, 2],
      [2, 9],
      [5, Uint8Array.of(1, 0)],
    ],
  };
  const sparse = [
    [1, tensorFields(floats([5, 6]), "s")],
    [
      2,
      tensorFields(
        ints([
          [0, 1],
          [1, 0],
        ]),
      ),
    ],
    [3, 2],
    [3, 2],
  ];
  const results = runImported(
    makeModel({ nodes: [], initializers: listed, outputs: ["f", "i", "l", "b", "s"], more: [[15, sparse]] }),
  );
  assert.deepEqual(
    results.map((result) => result.toArray()),
    [
      [1.5, -2],
      [-3],
      2n ** 60n,
      [true, false],
      [
        [0, 5],
        [6, 0],
      ],
    ],
  );
});

test("values keep their names, in any order of nodes, and inputs leave initializers out", () => {
  const nodes = [
    node("Relu", ["add_3"], "größe/0"),
    node("Gemm", ["x", "w", "b"], "add_3"),
    node("Sum", ["größe/0"], "y"),
  ];
  const initializers = { w: floats([[1, -1]]), b: floats([0, 1]) };
  const { graph, inputs, outputs } = importOnnx(
    makeModel({ nodes, initializers, inputs: { w: initializers.w, x: { shape: [null, 1] } } }),
  );
  assert.deepEqual(
    [...inputs, ...outputs].map(({ name, shape }) => [name, shape]),
    [
      ["x", [null, 1]],
      ["y", [null, 2]],
    ],
  );
  const fetched = new lg.Session().run(
    ["add_3", "größe/0", "y"].map((name) => graph.node(name)),
    { x: [[3]] },
  );
  assert.deepEqual(
    fetched.map((value) => value.toArray()),
    [[[3, -2]], [[3, 0]], [[3, 0]]],
  );
});

test("an import is untouched by open scopes, and leaves the default graph alone", () => {
  const graph = lg.resetDefaultGraph({ dtype: "float64" });
  const bytes = makeModel({ nodes: [node("Elu", ["x"], "y")], inputs: { x: { shape: [] } } });
  const { outputs } = lg.nameScope("outer", () => importOnnx(bytes));
  assert.deepEqual([outputs[0].name, outputs[0].dtype, graph.nodes.length], ["y", "float32", 0]);
  assert.equal(lg.defaultGraph(), graph);
  lg.resetDefaultGraph();
});

test("shape arithmetic over a dynamic batch resolves for each run", async () => {
  const nodes = [
    node("Shape", ["x"], "shape"),
    node("Gather", ["shape", "zero"], "batch"),
    node("Unsqueeze", ["batch", "first"], "batches"),
    node("Concat", ["batches", "rest"], "target", { axis: 0 }),
    node("Reshape", ["x", "target"], "y"),
    node("Range", ["zero", "batch", "one"], "rows"),
    node("ConstantOfShape", ["batches"], "blank"),
    node("Slice", ["x", "first", "batches", "last"], "corner"),
    node("Expand", ["one", "shape"], "ones"),
  ];
  const initializers = {
    zero: ints(0),
    one: ints(1),
    first: ints([0]),
    last: ints([-1]),
    rest: ints([3, 4]),
  };
  const bytes = makeModel({
    nodes,
    initializers,
    inputs: { x: { shape: [null, 2, 6] } },
    outputs: ["y", "rows", "blank", "corner", "ones"],
  });
  const { outputs } = importOnnx(bytes);
  assert.deepEqual(outputs[0].shape, [null, 3, 4]);
  const session = new lg.Session();
  for (const x of [noise([1, 2, 6]), noise([5, 2, 6])]) {
    assertAllClose(session.run(outputs, { x }), await runInOnnxRuntime(bytes, { x }));
  }
});

test("an input that decides a shape must be pinned", () => {
  const bytes = makeModel({
    nodes: [node("Reshape", ["x", "to"], "y")],
    inputs: { x: { shape: [6] }, to: { shape: [2], dtype: "int64" } },
  });
  assertFails(() => importOnnx(bytes), "format", /"to" decides a shape.*constants/);
  const { inputs, outputs } = importOnnx(bytes, { constants: { to: [3, 2] } });
  assert.deepEqual([inputs.map(String), outputs[0].shape], [["x"], [3, 2]]);
  assertFails(
    () => importOnnx(bytes, { constants: { too: [3, 2] } }),
    "argument",
    /no input "too".*"x", "to"/,
  );
  assertFails(() => importOnnx(bytes, { constants: { to: [6] } }), "feed", /\[1\].*\[2\]/);
  assertFails(() => importOnnx(bytes, { constant: {} }), "argument", /no option "constant"/);
  assertFails(() => importOnnx("model.onnx"), "argument", /bytes of a file/);
});

test("between convolutions the layout is not changed back", async () => {
  const same = { pads: [1, 1, 1, 1] };
  const nodes = [
    node("Conv", ["x", "w", "b"], "c1", same),
    node("BatchNormalization", ["c1", "b", "b", "b", "variance"], "n1"),
    node("LeakyRelu", ["n1"], "r1"),
    node("Conv", ["r1", "w"], "c2", same),
    node("Add", ["c2", "r1"], "residual"),
    node("GlobalAveragePool", ["residual"], "squeezed"),
    node("Mul", ["residual", "squeezed"], "excited"),
    node("Mul", ["excited", "gain"], "scaled"),
    node("Split", ["scaled"], ["left", "right"], { axis: 1, num_outputs: 2 }),
    node("Concat", ["right", "left"], "swapped", { axis: -3 }),
    node("Pad", ["swapped", "pads"], "padded"),
    node("Dropout", ["padded"], "dropped"),
    node("MaxPool", ["dropped"], "pooled", { kernel_shape: [2, 2] }),
    node("Conv", ["pooled", "w"], "c3"),
    node("ReduceMean", ["c3", "space"], "y", { keepdims: 0 }),
  ];
  const initializers = {
    w: noise([4, 4, 3, 3]),
    b: noise([4]),
    variance: noise([4]).abs(),
    gain: noise([4, 1, 1]),
    pads: ints([0, 0, 1, 0, 0, 0, 0, 2]),
    space: ints([2, 3]),
  };
  const parts = { nodes, initializers, inputs: { x: { shape: [null, 4, 6, 5] } } };
  const feeds = { x: noise([2, 4, 6, 5]) };
  const { graph, outputs } = importOnnx(makeModel(parts));
  const session = new lg.Session();
  const transposed = session
    .explain(outputs, feeds)
    .kernels.flatMap((kernel) => kernel.nodes)
    .filter(({ kind, shape }) => kind === "transpose" && shape[0] === null);
  assert.deepEqual(
    transposed.map(({ inputs }) => inputs[0].name),
    ["x"],
  );

  const names = ["n1", "residual", "left", "dropped", "y"];
  const expected = await runInOnnxRuntime(makeModel({ ...parts, outputs: names }), feeds);
  assertAllClose(
    session.run(
      names.map((name) => graph.node(name)),
      feeds,
    ),
    expected,
  );
});

test("an image between two layers can be fed, and has a gradient", async () => {
  const head = [
    node("Conv", ["middle", "w"], "c2", { pads: [1, 1, 1, 1] }),
    node("Add", ["c2", "middle"], "y"),
  ];
  const initializers = { w: noise([2, 2, 3, 3]) };
  const nodes = [node("Conv", ["x", "w"], "c1"), node("Relu", ["c1"], "middle"), ...head];
  const { graph, outputs } = importOnnx(
    makeModel({ nodes, initializers, inputs: { x: { shape: [1, 2, 5, 6] } } }),
  );
  const alone = makeModel({ nodes: head, initializers, inputs: { middle: { shape: [1, 2, 3, 4] } } });
  const middle = noise([1, 2, 3, 4]);
  const [expected] = await runInOnnxRuntime(alone, { middle });
  const [slope] = lg.gradients(outputs[0].sum(), [graph.node("middle")]);
  const [y, gradient] = new lg.Session().run([outputs[0], slope], { middle });
  assertClose(y, expected);
  // The head is linear.
  assertClose(gradient.mul(middle).sum(), expected.sum());
});

test("trainable makes weights variables, and leaves statistics, sizes and settings alone", () => {
  const nodes = [
    node("Identity", ["gain"], "variance"),
    node("BatchNormalization", ["x", "gain", "shift", "mean", "variance"], "normal"),
    node("Pow", ["normal", "two"], "square"),
    node("Cast", ["count"], "shape", { to: 7 }),
    node("Reshape", ["square", "shape"], "y"),
  ];
  const initializers = {
    gain: floats([1, 1]),
    shift: floats([0, 0]),
    mean: floats([1, 2]),
    two: floats(2),
    count: floats([2]),
  };
  const bytes = makeModel({ nodes, initializers, inputs: { x: { shape: [1, 2] } } });
  assert.deepEqual(importOnnx(bytes).graph.variables, []);
  const { graph, outputs } = importOnnx(bytes, { trainable: true });
  assert.deepEqual(
    graph.variables.map(({ name, trainable }) => [name, trainable]),
    [
      ["gain", true],
      ["shift", true],
      ["two", false],
    ],
  );
  graph.node("gain").value = [4, 4];
  assertClose(new lg.Session().run(outputs[0], { x: [[2, 4]] }), floats([16, 64]));
});

test("local functions are written out, with their attributes and their own opset", () => {
  const slope = {
    alpha: {
      fields: [
        [20, 1],
        [21, "slope"],
      ],
    },
  };
  const functions = [
    localFunction(
      "Leak",
      ["a"],
      ["b"],
      [node("LeakyRelu", ["a"], "t", slope), node("Unsqueeze", ["t"], "b", { axes: [0] })],
      { opset: 11, defaults: { slope: float(0.5) } },
    ),
    localFunction(
      "Twice",
      ["a"],
      ["b", "a"],
      [node("local.Leak", ["a"], "t"), node("local.Leak", ["t"], "b", { slope: float(0.25) })],
    ),
  ];
  const bytes = makeModel({
    nodes: [node("local.Twice", ["t"], ["y", "same"])],
    functions,
    initializers: { t: floats([-8, 3]) },
    outputs: ["y", "same"],
  });
  assert.deepEqual(
    runImported(bytes).map((value) => value.toArray()),
    [[[[-1, 3]]], [-8, 3]],
  );
});

test("one error lists everything that is unsupported", () => {
  const nodes = [
    node("Det", ["x"], "a"),
    node("Relu", ["a"], "b"),
    node("Pad", ["b", "pads"], "c", { mode: "mirror" }),
    node("com.example.Magic", ["c"], "d"),
    node("Det", ["d", "outside"], "e"),
    node("Cast", ["e"], "f", { to: 5 }),
    node("MaxPool", ["f"], "g", { kernel_shape: [2, 2, 2] }),
    node("BatchNormalization", ["g", "x", "x", "x", "x"], "y", { training_mode: 1 }),
  ];
  const initializers = {
    pads: ints([1, 1]),
    outside: [
      [2, 1],
      [
        13,
        [
          [1, "location"],
          [2, "w.data"],
        ],
      ],
    ],
  };
  const bytes = makeModel({ nodes, initializers, inputs: { x: { shape: [2] }, text: { dtype: "string" } } });
  const features =
    /string.*another file.*, Det \(at "a"\), Pad with the mode "mirror".*com\.example\.Magic \(at "d"\), Cast .*int16.*MaxPool with a 3-D.*BatchNormalization with training mode/;
  assertFails(() => importOnnx(bytes), "format", features);
});

test("weights in a file beside the model are passed as bytes", () => {
  const place = Object.entries({ location: "m.data", offset: "4", length: "8" }).map(([key, value]) => [
    13,
    [
      [1, key],
      [2, value],
    ],
  ]);
  const bytes = makeModel({ nodes: [], initializers: { y: [[1, 2], [2, 1], ...place, [14, 1]] } });
  const withFile = (data) => runImported(bytes, {}, { externalData: { "m.data": data } });
  assert.deepEqual(withFile(Float32Array.of(1, 2, 3, 4))[0].toArray(), [2, 3]);
  assertFails(() => withFile(Float32Array.of(1, 2)), "format", /outside the 8 bytes of "m.data"/);
  assertFails(() => importOnnx(bytes), "format", /externalData: { "m.data": bytes }/);
});

test("Clip with one bound passes the whole gradient to an element on it", () => {
  const nodes = [node("Clip", ["x", "low"], "y")];
  const model = makeModel({ nodes, inputs: { x: { shape: [3] } }, initializers: { low: floats(0) } });
  const { inputs, outputs } = importOnnx(model);
  const [slope] = new lg.Session().run(lg.gradients(outputs[0], inputs), { x: [-1, 0, 1] });
  assert.deepEqual(slope.toArray(), [0, 1, 1]);
});

test("no helper node takes the name of one of the model's values", () => {
  // Celu needs several nodes, and each of these names is one that they would get by default or from its scope.
  for (const name of ["constant_2", "less_3", "divide_7", "a/less", "a/constant_1"]) {
    const [first, second] = name.startsWith("a/") ? ["a", name] : [name, "y"];
    const nodes = [node("Celu", ["x"], first), node("Neg", [first], second)];
    const { graph, outputs } = importOnnx(makeModel({ nodes, inputs: { x: {} }, outputs: [first, second] }));
    assert.deepEqual(outputs.map(String), [first, second]);
    assert.deepEqual([graph.node(first).kind, graph.node(second).kind], ["where", "negative"]);
  }
});
