import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { scheduleOf } from "#schedule";
import { build, STRUCTURED } from "./control-programs.mjs";
import { NARROW_TARGET, runOn } from "./device.mjs";
import { assertSameTensors, forRandomGraphs } from "./programs.mjs";
import { ARITHMETIC, CHAINS, IMAGES, PIECES, PRODUCTS, SMOOTH, STATE, TRAINING, VIEWS } from "./steps.mjs";

test("another device gets the CPU's results and variables from a schedule's data alone", () => {
  const { sparse: _, ...denseProducts } = PRODUCTS;
  const families = [ARITHMETIC, CHAINS, VIEWS, denseProducts, SMOOTH, IMAGES, STATE, PIECES, TRAINING];
  const session = new lg.Session({ optimize: false });
  forRandomGraphs({ dtypes: ["float64"], numbers: "fractions", families, maxSteps: 8 }, (b) => {
    const fetches = [b.pick().node.clip(-1, 1), ...b.effects];
    const feeds = b.placeholders.map(({ node, sample }) => [node, sample]);
    const outcome = (run) => {
      b.graph.reset();
      return [...run(), ...b.graph.variables.map(({ value }) => value)];
    };
    const effort = b.oneOf(["fast", "fast", "frugal", "plain"]);
    const target = { ...NARROW_TARGET, overwritesInputs: b.below(2) === 1 };
    assertSameTensors(
      outcome(() => runOn(target, effort, fetches, feeds)),
      outcome(() => session.run(fetches, feeds)),
      1e-9,
      effort,
    );
  });
});

test("another device runs control flow and its gradients from the bodies' schedules", () => {
  for (let seed = 1; seed <= 15; seed++) {
    const { fetches, feeds } = build(STRUCTURED, seed * 7919, (shape) => shape);
    const target = { ...NARROW_TARGET, overwritesInputs: seed % 2 === 1 };
    const wanted = fetches.slice(0, 5);
    assertSameTensors(
      runOn(target, "fast", wanted, feeds),
      new lg.Session().run(wanted, feeds),
      1e-9,
      `program ${seed}`,
    );
  }
});

test("a composite is one node everywhere, and becomes its parts only where its kernel is missing", () => {
  lg.resetDefaultGraph();
  const x = lg.variable([[0, Math.log(3)]]);
  const y = x.softmax();
  const kinds = ({ steps }) =>
    steps.flatMap((step) =>
      step.action === "kernel" ? [step.kind] : step.instructions.map(({ kind }) => kind),
    );
  const [cpu, narrow] = [undefined, NARROW_TARGET].map((target) => scheduleOf([y], null, { target }));
  assert.deepEqual(kinds(cpu), ["softmax"]);
  assert.deepEqual(kinds(narrow), ["max", "subtract", "exp", "reduce_sum", "divide"]);
  for (const { evaluated, steps } of [cpu, narrow]) {
    assert.deepEqual(evaluated, [x, y]);
    for (const { nodes } of steps) assert.deepEqual(nodes, [y]);
  }
  assertSameTensors(runOn(NARROW_TARGET, "fast", [y], []), [lg.tensor([[0.25, 0.75]])], 1e-6, "softmax");
});

test("an op with neither a kernel nor parts is refused by name", () => {
  lg.resetDefaultGraph();
  const y = lg.variable([1]).erf().named("bell");
  const target = { ...NARROW_TARGET, kernel: (kind) => (kind === "erf" ? undefined : {}) };
  assert.throws(() => scheduleOf([y], null, { target }), /bell = erf.*no kernel for erf/);
});
