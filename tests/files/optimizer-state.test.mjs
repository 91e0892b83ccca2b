// Optimizer state is stored under its variable, so it never lands in another's place.
// The samples of version 1 are the graphs of state-graphs.mjs after one step, saved by release 0.1.0.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { exportOnnx, importOnnx } from "lazygrad/onnx";
import { assertClose, assertFails, sample } from "./compare.mjs";
import { STATE_GRAPHS } from "./state-graphs.mjs";

const keysOf = (graph) => Object.keys(lg.readWeights(lg.saveWeights(graph))).sort();
const version1 = (name) => sample(`${name}-v1.safetensors`);
const LOOSE = { strict: false };

function assertStepped({ a, b }) {
  assertClose(lg.concat([a.value, b.value]), lg.tensor([0.9, 0.9, 4.9, 4.9]));
}

function stepped(name) {
  const built = STATE_GRAPHS[name](lg);
  new lg.Session().run(built.steps);
  return built;
}

for (const from of Object.keys(STATE_GRAPHS)) {
  test(`weights of "${from}" load into the same variables with any optimizers`, () => {
    const saved = lg.saveWeights(stepped(from).graph);
    for (const build of Object.values(STATE_GRAPHS)) {
      const target = build(lg);
      lg.loadWeights(target.graph, saved, LOOSE);
      assertStepped(target);
    }
  });

  test(`version 1 of "${from}" loads into its own graph, and elsewhere rightly or not at all`, () => {
    const right = lg.readWeights(lg.saveWeights(stepped(from).graph));
    const own = STATE_GRAPHS[from](lg);
    lg.loadWeights(own.graph, version1(from));
    for (const [key, value] of Object.entries(lg.readWeights(lg.saveWeights(own.graph))))
      assertClose(value, right[key], key);

    const sure = [`${from} ${from}`, "adam-after no-state", "no-state adam-after"];
    for (const [to, build] of Object.entries(STATE_GRAPHS)) {
      const target = build(lg);
      const load = () => lg.loadWeights(target.graph, version1(from), LOOSE);
      if (sure.includes(`${from} ${to}`)) {
        load();
        assertStepped(target);
      } else {
        assertFails(load, "format", /format version 1.*save them again|but the weights have/);
        assert.deepEqual(target.a.value.toArray(), [1, 1]);
      }
    }
  });
}

test("version 1 is refused where a named variable has moved the positions", () => {
  const graph = lg.resetDefaultGraph();
  lg.variable([0, 0], { name: "new" });
  lg.variable([0, 0]);
  assertFails(() => lg.loadWeights(graph, version1("no-state"), LOOSE), "format", /format version 1/);
});

test("Adam's state and step counters follow their variables when the optimizers are made in another order", () => {
  const [source, target] = [stepped("adam-between"), STATE_GRAPHS["adam-after"](lg)];
  const session = new lg.Session();
  session.run(source.steps[1]);
  lg.loadWeights(target.graph, lg.saveWeights(source.graph));
  const counters = target.graph.variables.filter(({ name }) => name.endsWith("adam_step"));
  assert.deepEqual(
    counters.map(({ value }) => value.item()),
    [1, 2],
  );
});

test("several optimizers on one variable keep apart, whatever it is called", () => {
  const graph = lg.resetDefaultGraph();
  const [unnamed, renamed] = [lg.variable(1), lg.variable(2)];
  lg.variable(3, { name: "w/momentum" });
  const loss = unnamed.mul(renamed);
  const steps = [
    new lg.MomentumOptimizer(0.1).minimize(loss),
    new lg.RMSPropOptimizer(0.1).applyGradients([[1, unnamed]]),
    new lg.MomentumOptimizer(0.1).minimize(loss),
  ];
  renamed.named("w");
  const first = "lazygrad:unnamed:0";
  const keys = [first, `${first}/momentum`, `${first}/momentum_1`, `${first}/rmsprop_v`];
  assert.deepEqual(keysOf(graph), [...keys, "w", "w/momentum", "w/momentum_1", "w/momentum_2"]);
  assert.equal(lg.readWeights(lg.saveWeights(graph))["w/momentum"].item(), 3);

  const imported = importOnnx(exportOnnx([...steps, graph.node("w/momentum")])).graph;
  assert.deepEqual(keysOf(imported), keysOf(graph));
});

test("an ONNX export of release 0.1.0 takes weights of both versions", () => {
  for (const version of [1, 2]) {
    const { graph } = importOnnx(sample("training-v1.onnx"));
    const { missing, unexpected } = lg.loadWeights(graph, sample(`training-v${version}.safetensors`));
    assert.deepEqual([missing, unexpected], [[], []]);
  }
});
