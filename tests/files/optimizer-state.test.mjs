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

/** Unnamed variables of these sizes. `plan` lists, after how many variables, which of them get which optimizer. */
function network(sizes, plan) {
  const graph = lg.resetDefaultGraph();
  const weights = [];
  for (const size of sizes) {
    weights.push(lg.variable(lg.zeros([size])));
    for (const [, Optimizer, from] of plan.filter(([after]) => after === weights.length))
      new Optimizer(0.1).applyGradients(weights.slice(from).map((weight) => [weight, weight]));
  }
  return { graph, weights };
}

/** Loads the network's weights, keyed as in version 1, into one with no optimizer. Tells whether that was allowed. */
function loadsWithoutState(sizes, plan) {
  const saved = network(sizes, plan);
  const file = saved.graph.variables.map(({ shape, dtype }, place) => [
    `lazygrad:variable:${place}`,
    lg.zeros(shape, { dtype }).add(place + 1),
  ]);
  const right = saved.weights.map((weight) => saved.graph.variables.indexOf(weight) + 1);
  const { graph, weights } = network(sizes, []);
  try {
    lg.loadWeights(graph, Object.fromEntries(file), LOOSE);
  } catch (error) {
    assert.equal(error.code, "format");
    return false;
  }
  assert.deepEqual(
    weights.map(({ value }) => value.data[0]),
    right,
    `sizes ${sizes}, plan ${plan.map(([after, { name }, from]) => [after, name, from])}`,
  );
  return true;
}

test("version 1 of an ordinary training run loads into the model alone", () => {
  const models = [[2], [2, 2], [6, 3, 3, 1], [6, 3, 9, 3, 9, 3, 3, 1], [6, 3, 9, 3]];
  for (const Optimizer of [lg.MomentumOptimizer, lg.RMSPropOptimizer, lg.AdamOptimizer]) {
    for (const sizes of models) {
      const isInDoubt = `${sizes}` === "2,2" && Optimizer !== lg.AdamOptimizer;
      assert.equal(loadsWithoutState(sizes, [[sizes.length, Optimizer, 0]]), !isInDoubt, `${sizes}`);
    }
    assert.ok(loadsWithoutState([6, 3, 3, 1], [[4, Optimizer, 2]]), "with a frozen layer");
  }
});

test("version 1 never gives a variable an optimizer's state, wherever the optimizers were made", () => {
  const outcomes = new Set();
  for (let bits = 0; bits < 8; bits++) {
    const sizes = [1, ...[1, 2, 4].map((bit) => (bits & bit ? 2 : 1))];
    for (const Optimizer of [lg.MomentumOptimizer, lg.AdamOptimizer]) {
      for (let after = 1; after <= 4; after++) {
        for (let from = 0; from < after; from++) {
          const early = [after, Optimizer, from];
          for (const late of [[], [[4, Optimizer, 0]], ...(after < 4 ? [[[4, Optimizer, after]]] : [])])
            outcomes.add(loadsWithoutState(sizes, [early, ...late]));
        }
      }
    }
  }
  assert.equal(outcomes.size, 2);
});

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
