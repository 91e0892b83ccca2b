// Records that are wrong although the fingerprint matches, as a faulty writer would leave them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LazygradError } from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { MODEL } from "../../bindings/js/onnx/proto/messages.ts";
import { decode, encode } from "../../bindings/js/onnx/proto/wire.ts";
import { fingerprint } from "../../bindings/js/onnx/records.ts";
import { sample } from "./compare.mjs";
import { dice } from "./make-model.mjs";

const FIELDS =
  "index kind inputs controls attributes versioned gradientOf named trainable sparse stream".split(" ");
const KINDS = ["variable", "placeholder", "constant", "group", "assign", "normalize", "no_such_kind"];
const VALUES = [
  undefined,
  null,
  true,
  -1,
  0,
  1,
  3,
  1e9,
  [0],
  [1, 9],
  {},
  "",
  "NaN",
  "1e99 -1",
  "1 2 3",
  ...KINDS,
];

test("wrong records and wrong links give a format or limit error", () => {
  const below = dice(1);
  const pick = (items) => items[below(items.length)];
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const model = decode(MODEL, sample("training-v1.onnx"));
    const { nodes, inputs, initializers } = model.graph;
    if (round % 3) {
      const [entry] = pick(
        [...nodes, ...inputs, ...initializers].filter(({ metadata }) => metadata.length),
      ).metadata;
      entry.value = JSON.stringify({ ...JSON.parse(entry.value), [pick(FIELDS)]: pick(VALUES) });
    } else pick(nodes.filter((node) => node.inputs.length)).inputs[0] = pick(nodes).outputs[0];
    model.metadata.find(({ key }) => key === "lazygrad.fingerprint").value = fingerprint(model);
    try {
      importOnnx(encode(MODEL, model)).graph.delete();
    } catch (error) {
      assert.ok(error instanceof LazygradError && ["format", "limit"].includes(error.code), error.stack);
      assert.doesNotMatch(error.message, /another tool/);
      refused++;
    }
  }
  assert.ok(refused > 150, `only ${refused} were refused`);
});
