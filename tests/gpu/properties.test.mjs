// The random graphs of tests/properties, on the GPU session and on the CPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { build, STRUCTURED } from "../properties/control-programs.mjs";
import { assertSameTensors, forRandomGraphsInTurn } from "../properties/programs.mjs";
import * as steps from "../properties/steps.mjs";
import { newSession } from "./support.mjs";

const { ARITHMETIC, CHAINS, IMAGES, PIECES, PIECEWISE, PRODUCTS, RANDOM, SMOOTH, STATE, TRAINING, VIEWS } =
  steps;
const TOLERANCE = { float64: 1e-9, float32: 2e-3, int32: 0, int64: 0 };
/** Most of the time goes to compiling each new graph's shaders. */
const SHARE = 0.1;

/** Three runs from the graph's start: a new plan, a cached one, and one after a variable was written. */
async function observe(b, session, run) {
  b.graph.reset();
  const seen = [];
  for (const turn of [0, 1, 2]) {
    if (turn === 2) for (const { node, shape } of b.variables.slice(0, 1)) node.value = b.values(shape, 99);
    const results = await run(
      b.placeholders.map(({ node, shape }, i) => [node, b.values(shape, 100 * turn + i)]),
    );
    if (turn > 0) await session.sync?.();
    seen.push(...results, ...(turn > 0 ? b.graph.variables.map(({ value }) => value) : []));
  }
  const counts = [
    session.evaluated,
    session.lastRun.nodes,
    session.stats.operations,
    session.stats.gradientComputations,
  ];
  session.delete();
  return { seen, counts };
}

async function compare(b, fetches, run) {
  const sessions = [new lg.Session({ optimize: false }), await newSession({ optimize: b.below(4) > 0 })];
  const cpu = await observe(b, sessions[0], (feeds) => run(sessions[0], feeds));
  const gpu = await observe(b, sessions[1], (feeds) => run(sessions[1], feeds));
  assertSameTensors(gpu.seen, cpu.seen, TOLERANCE[b.dtype], `fetching ${fetches.join(", ")}`);
  assert.deepEqual(gpu.counts, cpu.counts);
}

const KINDS = {
  "smooth graphs with state, random draws and training": {
    dtypes: ["float32", "float32", "float64"],
    families: [ARITHMETIC, CHAINS, VIEWS, PRODUCTS, SMOOTH, IMAGES, STATE, RANDOM, TRAINING],
  },
  "graphs that are mostly updates and control edges": {
    dtypes: ["float32"],
    families: [ARITHMETIC, STATE, TRAINING, { dense: PRODUCTS.dense, transpose: VIEWS.transpose }],
    maxSteps: 10,
  },
  "gradients and updates through slices and gathers": {
    dtypes: ["float32", "float64"],
    families: [PIECES, TRAINING, { assign: STATE.assign, after: STATE.after }],
    maxSteps: 6,
  },
  "integer graphs with state": {
    dtypes: ["int32", "int64"],
    numbers: "whole",
    families: [ARITHMETIC, VIEWS, PRODUCTS, PIECEWISE, STATE],
  },
};

for (const [name, kind] of Object.entries(KINDS)) {
  test(`the GPU agrees with the CPU on ${name}`, () =>
    forRandomGraphsInTurn({ numbers: "fractions", ...kind }, SHARE, (b) => {
      const fetches = [b.pick().node, ...b.effects.filter(() => b.below(4) < 3), b.oneOf(b.items).node];
      return compare(b, fetches, (session, feeds) => session.run(fetches, feeds));
    }));
}

test("a run that fails changes no variable and no random stream", () => {
  const kind = {
    dtypes: ["float32"],
    numbers: "fractions",
    families: [ARITHMETIC, PRODUCTS, STATE, RANDOM, TRAINING],
  };
  return forRandomGraphsInTurn(kind, SHARE, (b) => {
    const index = lg.placeholder([], { dtype: "int32" });
    const risky = lg.controlDependencies(b.effects, () => b.pick().node.expandDims(0).gather(index));
    const fetches = [...b.effects, risky];
    return compare(b, fetches, async (session, feeds) => {
      const run = (at) => session.run(fetches, [...feeds, [index, at]]);
      if (session instanceof lg.Session) return run(0);
      // The good run is called before the bad one has failed.
      const [, results] = await Promise.all([assert.rejects(run(1), /index 1, at position 0/), run(0)]);
      return results;
    });
  });
});

test("nested control flow and its gradients agree with the CPU, and count the same", async () => {
  const kinds = new Set();
  const [cpu, gpu] = [new lg.Session(), await newSession()];
  for (let seed = 1; seed <= Number(process.env.LAZYGRAD_CONTROL_RUNS ?? 16); seed++) {
    const dtype = seed % 8 ? "float32" : "float64";
    const { graph, fetches, feeds } = build(STRUCTURED, seed * 7919, (shape) => shape, dtype);
    const wanted = fetches.slice(0, 5);
    assertSameTensors(
      await gpu.run(wanted, feeds),
      cpu.run(wanted, feeds),
      TOLERANCE[dtype],
      `program ${seed}`,
    );
    assert.equal(gpu.evaluated, cpu.evaluated);
    assert.deepEqual(gpu.lastRun.bodies, cpu.lastRun.bodies);
    for (const { kind } of gpu.lastRun.nodes) kinds.add(kind);
    graph.delete();
  }
  for (const kind of ["cond", "scan", "while_loop"]) assert.ok(kinds.has(kind), kind);
});
