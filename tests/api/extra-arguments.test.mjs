// No function, constructor or method of the package drops an argument or an option without a word.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import * as data from "lazygrad/data";
import * as nn from "lazygrad/nn";
import * as onnx from "lazygrad/onnx";
import { fails, fresh, holds } from "./helpers.mjs";

const EXEMPT = {
  "only the library makes them": ["Node", "Tensor", "SparseTensor"],
  "it is called as Error is": ["LazygradError"],
  "it takes any number of nodes, and checks each": ["einsum", "group"],
  "exit hooks call them with arguments of their own": ["delete", "isDeleted"],
  "the declarations hide them":
    "describe markRemoved nodeAt find forgetName consumersOf forgetRemoved adopt".split(" "),
};
const isExempt = (name) => Object.values(EXEMPT).flat().includes(name);

/** More than anything takes, and all but the last left out, so that nothing else can be the complaint. */
const tooMany = (last) => [...Array(6).fill(undefined), last];
const REFUSAL = /takes (at most \d|no arguments|no options)/;

function* methodsOf(object) {
  for (
    let type = Object.getPrototypeOf(object);
    type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(type)))
      if (typeof value === "function" && name !== "constructor") yield [name, value.bind(object)];
  }
}

fresh("every export and method refuses an argument too many", async (graph) => {
  const exported = Object.entries({ ...lg, ...onnx, ...data, ...nn }).map(([name, value]) => [
    name,
    /^[A-Z]/.test(name) ? (...args) => new value(...args) : value,
  ]);
  const objects = [
    graph,
    lg.variable(1),
    lg.eye(2),
    lg.eye(2).toSparse(),
    new lg.Session(),
    new lg.AdamOptimizer(1),
  ];
  for (const [name, call] of [...exported, ...objects.flatMap((object) => [...methodsOf(object)])]) {
    if (isExempt(name)) continue;
    for (const last of [{ opset: 13 }, 0])
      await assert.rejects(async () => call(...tooMany(last)), { code: "argument", message: REFUSAL }, name);
  }
});

fresh("the first argument past the last parameter is refused, and undefined and null are not", (graph) => {
  const w = lg.variable([1, 2]);
  const y = w.square();
  const calls = [
    (extra) => lg.gradients(y, [w], {}, extra),
    (extra) => onnx.exportOnnx(y, extra),
    (extra) => lg.toDot(y, extra),
    (extra) => lg.constantFold(y, extra),
    (extra) => lg.saveWeights(graph, {}, extra),
    (extra) => lg.concat([w, w], 0, extra),
    (extra) => w.stack(w, 0, extra),
    (extra) => lg.arange(0, 4, 1, {}, extra),
    (extra) => lg.eye(2, 2, {}, extra),
    (extra) => graph.reset(extra),
    (extra) => lg.tensor(1).item(extra),
    (extra) => new lg.AdamOptimizer(1).applyGradients([[w, w]], extra),
    (extra) => new lg.Session().explain(y, {}, extra),
  ];
  for (const call of calls) {
    call(undefined);
    call(null);
    for (const extra of [[y], { opset: 13 }, 13]) fails(() => call(extra), "argument", REFUSAL);
  }
});

fresh("the readers of files refuse an unknown option", () => {
  const model = onnx.exportOnnx(lg.constant(1));
  fails(() => onnx.importOnnx(model, { opset: 13 }), "argument", /no option "opset"/);
  fails(() => data.parseCsv("1,2", { sep: "," }), "argument", /no option "sep"/);
  fails(() => data.parseIdx(new Uint8Array(8), { type: "int32" }), "argument", /no option "type"/);
  fails(() => data.batches([[1]], { batch: 1 }), "argument", /no option "batch"/);
});

fresh("a function can be handed to map, forEach, Array.from or an event", (graph) => {
  const w = lg.variable([1, 2]);
  const pairs = [
    [lg.toDot, w],
    [onnx.exportOnnx, w],
    [lg.constantFold, w],
    [lg.saveWeights, graph],
    [lg.defaultGraph, w],
  ];
  for (const [fn, item] of pairs) {
    const expected = Array(3).fill(fn === lg.defaultGraph ? graph : fn(item));
    assert.deepEqual([item, item, item].map(fn), expected);
    assert.deepEqual(Array.from([item, item, item], fn), expected);
    new Set([item]).forEach(fn);
  }
  w.value = [3, 4];
  const button = new EventTarget();
  button.addEventListener("click", graph.reset.bind(graph));
  button.dispatchEvent(new Event("click"));
  holds(w.value, [1, 2]);
});

fresh("the index that map adds is not taken for a setting", () => {
  const x = lg.tensor([
    [1, -2],
    [3, 5],
  ]);
  for (const fn of [
    lg.softmax,
    lg.logSoftmax,
    lg.leakyRelu,
    lg.elu,
    lg.gelu,
    lg.squeeze,
    lg.expandDims,
    lg.normalize,
    lg.reduceSum,
  ])
    assert.deepEqual([x, x].map(fn), [fn(x), fn(x)], fn.name);
  for (const fn of [lg.concat, lg.stack])
    assert.deepEqual(
      [
        [x, x],
        [x, x],
      ].map(fn)[1],
      fn([x, x]),
      fn.name,
    );
});
