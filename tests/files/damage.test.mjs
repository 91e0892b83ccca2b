// Damaged files give a format or limit error, and leave nothing behind.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { assertFails, sample } from "./compare.mjs";
import { dice, floats, ints, localFunction, makeModel, message, node } from "./make-model.mjs";
import { buildTraining } from "./training-graph.mjs";

const MODELS = [
  "mlp-dynamo",
  "cnn-torchscript",
  "transformer-torchscript",
  "transformer-dynamo",
  "training-v1",
];
const HUGE_VARINT = [0xff, 0xff, 0xff, 0xff, 0x07];

function mutate(original, below) {
  const bytes = [...original];
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const at = below(bytes.length);
    const edit = [
      [1, below(256)],
      [1, bytes[at] ^ (1 << below(8))],
      [1, below(12)],
      [1],
      [0, below(256)],
      [5, ...HUGE_VARINT],
    ];
    bytes.splice(at, ...edit[below(edit.length)]);
  }
  return Uint8Array.from(bytes);
}

/** A change to a weight or a name leaves a valid file, so reading may also succeed. */
function isRefused(read) {
  try {
    read();
    return false;
  } catch (error) {
    assert.ok(error instanceof lg.LazygradError && ["format", "limit"].includes(error.code), error.stack);
    return true;
  }
}

function* cuts(bytes) {
  for (let length = 0; length < bytes.length; length += length < 40 || length > bytes.length - 400 ? 1 : 97) {
    yield bytes.subarray(0, length);
  }
}

for (const [seed, name] of MODELS.entries()) {
  test(`${name}.onnx, cut short or mutated`, () => {
    const bytes = sample(`${name}.onnx`);
    const { liveBytes } = lg.engineInfo();
    for (const cut of cuts(bytes))
      assert.ok(
        isRefused(() => importOnnx(cut)),
        `${cut.length} bytes were accepted`,
      );
    const below = dice(seed);
    let refused = 0;
    for (let round = 0; round < 400; round++) {
      refused += isRefused(() =>
        importOnnx(mutate(bytes, below), { trainable: round % 2 === 0 }).graph.delete(),
      );
    }
    assert.ok(refused > 100, `only ${refused} were refused`);
    assert.ok(lg.engineInfo().liveBytes <= liveBytes);
  });
}

const assertRefused = (parts, code, pattern) =>
  assertFails(
    () => importOnnx(makeModel({ inputs: { x: { shape: [2] } }, nodes: [], ...parts })),
    code,
    pattern,
  );

test("cyclic and dangling graphs", () => {
  assertRefused({ nodes: [node("Add", ["x", "z"], "y"), node("Relu", ["y"], "z")] }, "format", /cycle/);
  assertRefused({ nodes: [node("Relu", ["y"], "y")] }, "format", /cycle/);
  assertRefused({ nodes: [node("Relu", ["ghost"], "y")] }, "format", /"ghost"/);
  assertRefused({ nodes: [node("Relu", ["x"], "z")] }, "format", /"y".*does not define/);
  assertRefused({ nodes: [node("Relu", ["x"], "y"), node("Abs", ["x"], "y")] }, "format", /"y" twice/);
  assertRefused({ nodes: [node("Add", ["x"], "y")] }, "format", /input 1 is missing/);
  assertRefused({ nodes: [node("Concat", ["x"], "y", { axis: "0" })] }, "format", /"axis"/);
  assertRefused(
    { nodes: [node("MatMul", ["x", "w"], "y")], initializers: { w: floats([1, 2, 3]) } },
    "format",
    /MatMul "y"/,
  );
});

test("lying lengths", () => {
  const stored = (dims, bytes) => ({
    initializers: { y: [...dims.map((size) => [1, size]), [2, 1], [9, new Uint8Array(bytes)]] },
  });
  assertRefused(stored([65536, 65536], 4), "format", /needs 17179869184 bytes, but has 4/);
  assertRefused(stored([1], 8), "format", /needs 4 bytes, but has 8/);
  assertRefused(stored([-1, -1], 4), "format", /size -1/);
  assertRefused(stored([2n ** 62n, 0], 0), "limit", /size/);
  assertRefused(stored(Array(13).fill(1), 4), "limit", /12 axes/);
  assertFails(() => importOnnx(Uint8Array.of(0x3a, ...HUGE_VARINT, 0)), "format", /past the end/);
});

test("small files that ask for a great deal", () => {
  const twice = (level) => [node(`local.F${level + 1}`, ["a"], "t"), node(`local.F${level + 1}`, ["t"], "b")];
  const call = [node("local.F0", ["x"], "y")];
  const functions = Array.from({ length: 40 }, (_, level) =>
    localFunction(`F${level}`, ["a"], ["b"], twice(level)),
  );
  assertRefused({ nodes: call, functions }, "limit", /more than 500000 nodes/);
  assertRefused(
    { nodes: call, functions: [localFunction("F0", ["a"], ["b"], twice(-1))] },
    "format",
    /calls itself/,
  );

  const fill = node("ConstantOfShape", ["shape"], "y", { value: ints([1]) });
  assertRefused({ nodes: [fill], initializers: { shape: ints([65536, 65536]) } }, "limit", /limit/);
  const counted = [fill, node("ReduceSum", ["y"], "count"), node("Expand", ["x", "count"], "z")];
  assertRefused({ nodes: counted, initializers: { shape: ints([200_000_000]) } }, "limit", /65536 items/);
  const emptyNodes = new Uint8Array(8_000_000).map((_, i) => (i % 2 ? 0 : 0x0a));
  assertFails(() => importOnnx(message([[7, emptyNodes]])), "limit", /too many fields/);
});

test("weights, cut short or mutated, change nothing when they are refused", () => {
  const { graph } = buildTraining();
  const [before, bytes] = [lg.saveWeights(graph), sample("training-v1.safetensors")];
  const below = dice(1);
  for (const cut of cuts(bytes)) assert.ok(isRefused(() => lg.loadWeights(graph, cut)));
  let refused = 0;
  for (let round = 0; round < 2000; round++) {
    if (isRefused(() => lg.loadWeights(graph, mutate(bytes, below), { strict: round % 2 === 0 }))) refused++;
    else lg.loadWeights(graph, before);
    assert.deepEqual(lg.saveWeights(graph), before);
  }
  assert.ok(refused > 1000, `only ${refused} were refused`);
});

test("weights whose header lies", () => {
  const graph = new lg.Graph();
  const refuse = (header, dataBytes, pattern, length = JSON.stringify(header).length) => {
    const bytes = Buffer.concat([
      Buffer.alloc(8),
      Buffer.from(JSON.stringify(header)),
      Buffer.alloc(dataBytes),
    ]);
    bytes.writeBigUInt64LE(BigInt(length));
    assertFails(() => lg.loadWeights(graph, bytes, { strict: false }), "format", pattern);
  };
  const at = (start, end, shape = [1], dtype = "F32") => ({ dtype, shape, data_offsets: [start, end] });
  refuse({}, 0, /header would end/, 2n ** 63n);
  refuse([], 0, /not a JSON object/);
  refuse({ a: at(0, 4), b: at(0, 4) }, 4, /"b" overlaps/);
  refuse({ a: at(4, 8) }, 8, /gap/);
  refuse({ a: at(0, 4) }, 5, /need 4 bytes, but it has 5/);
  refuse({ a: at(0, 4, [2 ** 32, 2 ** 32]) }, 4, /has 4 bytes/);
  refuse({ a: at(4, 0, [-1]) }, 4, /valid dtype, shape/);
  refuse({ a: at(0, 4, [1], "X32") }, 4, /valid dtype, shape/);
  refuse({ a: null }, 0, /valid dtype, shape/);
  refuse({ __metadata__: { a: 1 } }, 0, /metadata/);
});
