import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { assertClose, assertFails, sample } from "./compare.mjs";
import { buildTraining, trainFor } from "./training-graph.mjs";

function graphOf(values) {
  const graph = lg.resetDefaultGraph();
  for (const [name, value] of values) lg.variable(value, { name });
  return graph;
}

const valuesOf = (graph) => graph.variables.map((variable) => variable.value.toArray());
const headerLength = (bytes) => Number(Buffer.from(bytes).readBigUInt64LE());
const headerOf = (bytes) => JSON.parse(Buffer.from(bytes).toString("utf8", 8, 8 + headerLength(bytes)));

test("training that is saved, loaded into a fresh graph and continued equals training that never stopped", () => {
  const unbroken = buildTraining();
  const losses = trainFor(10, unbroken);
  const first = buildTraining();
  trainFor(4, first);
  const second = buildTraining(77);
  lg.loadWeights(second.graph, lg.saveWeights(first.graph));
  assert.deepEqual(trainFor(6, second), losses.slice(4));
  assert.deepEqual(lg.saveWeights(second.graph), lg.saveWeights(unbroken.graph));
});

for (const version of [1, 2]) {
  test(`a file of version ${version} goes on training, as bytes and as tensors`, () => {
    const bytes = sample(`training-v${version}.safetensors`);
    assert.equal(headerOf(bytes).__metadata__["lazygrad.version"], String(version));
    for (const weights of [bytes, lg.readWeights(bytes)]) {
      const resumed = buildTraining(77);
      lg.loadWeights(resumed.graph, weights);
      assertClose(lg.tensor(trainFor(4, resumed)), lg.tensor(trainFor(7, buildTraining()).slice(3)));
    }
  });
}

test("the bytes follow the safetensors specification", () => {
  const bytes = lg.saveWeights(
    graphOf([
      ["flag", [true]],
      ["w", [[1, -2]]],
      ["n", 3n],
    ]),
  );
  assert.deepEqual(headerOf(bytes), {
    __metadata__: { "lazygrad.version": "2" },
    n: { dtype: "I64", shape: [], data_offsets: [0, 8] },
    w: { dtype: "F32", shape: [1, 2], data_offsets: [8, 16] },
    flag: { dtype: "BOOL", shape: [1], data_offsets: [16, 17] },
  });
  assert.equal(headerLength(bytes) % 8, 0);
  assert.equal(
    Buffer.from(bytes).toString("hex", 8 + headerLength(bytes)),
    "03000000000000000000803f000000c001",
  );
});

test("a file from Python's safetensors loads, and leaves random streams alone", () => {
  const zeros = (shape, dtype) => lg.zeros(shape, { dtype });
  const graph = graphOf([
    ["scale", zeros([], "float64")],
    ["steps", [0n]],
    ["sizes", zeros([2], "int32")],
    ["flags", zeros([3], "bool")],
    ["empty", zeros([0, 2])],
  ]);
  lg.dropout(lg.variable(lg.zeros([2, 2]), { name: "layer/w" }), 0.5);
  assertFails(
    () => lg.loadWeights(graph, sample("python.safetensors")),
    "format",
    /^The graph has no place for "half"\./,
  );
  lg.loadWeights(graph, sample("python.safetensors"), { strict: false });
  assert.deepEqual(valuesOf(graph), [
    0.1,
    [2n ** 60n],
    [-1, 7],
    [true, false, true],
    [],
    [
      [1.5, -2],
      [0.25, 4],
    ],
  ]);
});

test("unnamed variables go by their order among variables, whatever else the graph holds", () => {
  const saved = lg.saveWeights(
    graphOf([
      [undefined, 1],
      ["b", 2],
      [undefined, 3],
    ]),
  );
  const graph = lg.resetDefaultGraph();
  for (const name of [undefined, "b", undefined]) lg.variable(lg.constant(0).add(0), { name });
  lg.loadWeights(graph, saved);
  assert.deepEqual(valuesOf(graph), [1, 2, 3]);
});

test("how variables got their first values does not matter", () => {
  const build = (start) => {
    const graph = lg.resetDefaultGraph();
    return { graph, y: lg.dropout(lg.variable(start(), { name: "w" }), 0.5) };
  };
  const [random, blank] = [build(() => lg.randomNormal([20]).mul(0.1)), build(() => lg.zeros([20]))];
  lg.loadWeights(blank.graph, lg.saveWeights(random.graph));
  assert.deepEqual(new lg.Session().run(blank.y), new lg.Session().run(random.y));
});

test("any name is safe as a key", () => {
  const names = ["__metadata__", "__proto__", "lazygrad:variable:5", '"\\\n', "größe 🙂", undefined];
  const saved = lg.saveWeights(graphOf(names.map((name, i) => [name, i + 1])));
  const graph = graphOf(names.map((name) => [name, 0]));
  lg.loadWeights(graph, saved.buffer);
  assert.deepEqual(valuesOf(graph), [1, 2, 3, 4, 5, 6]);
});

test("a mismatch names the variable and changes nothing", () => {
  const mismatches = [
    [
      [
        ["a", 1],
        ["b", [1, 2, 3]],
      ],
      /"b" is float32 \[2\], but the weights have float32 \[3\]/,
    ],
    [
      [
        ["a", 1],
        ["b", new Float64Array(2)],
      ],
      /"b" is float32 \[2\], but the weights have float64 \[2\]/,
    ],
    [[["a", 1]], /lack "b"/],
    [
      [
        ["a", 1],
        ["b", [1, 2]],
        ["c", 3],
      ],
      /no place for "c"/,
    ],
  ];
  for (const [values, pattern] of mismatches) {
    const saved = lg.saveWeights(graphOf(values));
    const graph = graphOf([
      ["a", 0],
      ["b", [0, 0]],
    ]);
    assertFails(() => lg.loadWeights(graph, saved), "format", pattern);
    assert.deepEqual(valuesOf(graph), [0, [0, 0]]);
  }
});

test("without strict, what matches is loaded, but a wrong shape is still an error", () => {
  const saved = lg.saveWeights(
    graphOf([
      ["a", 1],
      ["c", 3],
    ]),
  );
  const graph = graphOf([
    ["a", 0],
    ["b", 0],
  ]);
  lg.loadWeights(graph, saved, { strict: false });
  assert.deepEqual(valuesOf(graph), [1, 0]);
  assertFails(() => lg.loadWeights(graphOf([["a", [0]]]), saved, { strict: false }), "format", /"a" is/);
});

test("wrong arguments and later versions are refused", () => {
  const graph = graphOf([]);
  const saved = Buffer.from(lg.saveWeights(graph));
  assertFails(() => lg.saveWeights(), "argument", /must be a graph/);
  assertFails(() => lg.loadWeights(graph, "weights.safetensors"), "argument", /bytes of a file/);
  assertFails(() => lg.loadWeights(graph, saved, { strikt: false }), "argument", /no option "strikt"/);
  saved.write('"3"', saved.indexOf('"2"'));
  assertFails(() => lg.loadWeights(graph, saved), "format", /version "3"/);
});

test("the report lists what was loaded, missing and unexpected", () => {
  const graph = graphOf(Object.entries({ "fc/weight": 0, "fc/bias": 0 }));
  const weights = { "fc.weight": lg.tensor(1), "fc/bias": lg.tensor(2) };
  assert.deepEqual(lg.loadWeights(graph, weights, { strict: false }), {
    loaded: ["fc/bias"],
    missing: ["fc/weight"],
    unexpected: ["fc.weight"],
  });
  assert.deepEqual(valuesOf(graph), [0, 2]);
});

test("a strict load suggests a near name, and no far one", () => {
  const graph = graphOf([["fc/weight", 0]]);
  const load = (name) => () => lg.loadWeights(graph, { "head.bias": lg.tensor(1), [name]: lg.tensor(1) });
  for (const near of ["fc.weight", "FC_Weight", "model.fc.weight", "fc/wieght", "fc/weights"])
    assertFails(load(near), "format", new RegExp(`Did you mean "${near}" for "fc/weight"\\? Pass`));
  assertFails(load("embedding"), "format", /"embedding"\. Pass/);
});

test("a list saves and loads those variables alone, under the keys they have in their graph", () => {
  const source = graphOf([
    [undefined, 1],
    ["b", 2],
    [undefined, 3],
  ]);
  lg.dropout(source.variables[0], 0.5);
  const part = lg.saveWeights(source.variables.slice(1));
  assert.deepEqual(Object.keys(lg.readWeights(part)), ["b", "lazygrad:unnamed:1"]);

  const graph = graphOf([
    [undefined, 0],
    ["b", 0],
    [undefined, 0],
  ]);
  lg.dropout(graph.variables[0], 0.5);
  assert.deepEqual(lg.loadWeights(graph, part, { strict: false }).missing, ["lazygrad:unnamed:0"]);
  assert.deepEqual(valuesOf(graph), [0, 2, 3]);
  assertFails(
    () => lg.loadWeights([graph.node("b")], part),
    "format",
    /list has no place for "lazygrad:unnamed:1"/,
  );
  assert.deepEqual(lg.loadWeights(graph.variables, lg.saveWeights(source)).unexpected, []);
  assert.deepEqual(valuesOf(graph), [1, 2, 3]);

  assertFails(() => lg.saveWeights([]), "argument", /at least one variable/);
  assertFails(() => lg.saveWeights([lg.constant(1)]), "argument", /is a constant node/);
  assertFails(() => lg.saveWeights([graph.node("b"), source.node("b")]), "graph", /different graph/);
});

test("metadata is written beside the version, and must be text", () => {
  const graph = graphOf([["w", 1]]);
  const { __metadata__ } = headerOf(lg.saveWeights(graph, { metadata: { epoch: "3", größe: '"' } }));
  assert.deepEqual(__metadata__, { epoch: "3", größe: '"', "lazygrad.version": "2" });
  assertFails(() => lg.saveWeights(graph, { metadata: { epoch: 3 } }), "argument", /"epoch" must be text/);
  assertFails(
    () => lg.saveWeights(graph, { metadata: { "lazygrad.version": "1" } }),
    "argument",
    /start with/,
  );
});

test("every narrow type is widened to the values that PyTorch gives it", () => {
  const tensors = lg.readWeights(sample("narrow.safetensors"));
  const narrow = Object.keys(tensors).filter((name) => !name.endsWith(".wide"));
  assert.equal(narrow.length, 13);
  for (const name of narrow) assertClose(tensors[name], tensors[`${name}.wide`], name, 0);

  const graph = graphOf(narrow.map((name) => [name, tensors[name].map(() => 0)]));
  lg.loadWeights(graph, sample("narrow.safetensors"), { strict: false });
  for (const name of narrow) assertClose(graph.node(name).value, tensors[`${name}.wide`], name, 0);
});

function fileOf(dtype, shape, data) {
  const header = Buffer.from(JSON.stringify({ t: { dtype, shape, data_offsets: [0, data.length] } }));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, data]);
}

test("all float16 values read the same in one large tensor as in small ones", () => {
  const bytes = Buffer.from(new Uint16Array(2 ** 16).map((_, bits) => bits).buffer);
  const read = (part) => [...lg.readWeights(fileOf("F16", [part.length / 2], part)).t.data];
  assert.deepEqual(read(bytes), [...read(bytes.subarray(0, 2 ** 16)), ...read(bytes.subarray(2 ** 16))]);
});

test("a tensor that no dtype can hold is an error, unless it is not wanted", () => {
  const complex = fileOf("C64", [1], Buffer.alloc(8));
  assertFails(() => lg.readWeights(complex), "format", /"t" is C64/);
  assertFails(
    () => lg.readWeights(fileOf("U64", [1], Buffer.alloc(8, 255))),
    "format",
    /too large for int64/,
  );
  assert.deepEqual(lg.loadWeights(graphOf([]), complex, { strict: false }).unexpected, ["t"]);
});
