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

test("a file of version 1 goes on training", () => {
  const resumed = buildTraining(77);
  lg.loadWeights(resumed.graph, sample("training-v1.safetensors"));
  assertClose(lg.tensor(trainFor(4, resumed)), lg.tensor(trainFor(7, buildTraining()).slice(3)));
});

test("the bytes follow the safetensors specification", () => {
  const bytes = lg.saveWeights(
    graphOf([
      ["flag", [true]],
      ["w", [[1, -2]]],
      ["n", 3n],
    ]),
  );
  assert.deepEqual(headerOf(bytes), {
    __metadata__: { "lazygrad.version": "1" },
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
  saved.write('"2"', saved.indexOf('"1"'));
  assertFails(() => lg.loadWeights(graph, saved), "format", /version "2"/);
});
