import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { assertSameTensors, forRandomGraphs } from "./programs.mjs";
import * as steps from "./steps.mjs";

const { ARITHMETIC, CHAINS, DELICATE, IMAGES, PIECEWISE, PRODUCTS, RANDOM, SMOOTH, STATE, TRAINING, VIEWS } =
  steps;
const FLOATS = ["float64", "float32"];
const TOLERANCE = { float64: 1e-9, float32: 2e-3 };
const PASSES = [["fold"], ["cse"], ["simplify"], ["fold", "cse", "simplify"]];

/** Three runs from the graph's start: a new plan, a cached one, and one after a variable was written. */
function observe(b, fetches, fed, optimize, run = (session, feeds) => session.run(fetches, feeds)) {
  b.graph.reset();
  const session = new lg.Session({ optimize });
  const runs = [0, 1, 2].map((turn) => {
    if (turn === 2) for (const { node, shape } of b.variables.slice(0, 1)) node.value = b.values(shape, 99);
    const results = run(
      session,
      fed.map(({ node, shape }, i) => [node, b.values(shape, 100 * turn + i)]),
    );
    return { results, variables: b.graph.variables.map(({ value }) => value), evaluated: session.evaluated };
  });
  session.delete();
  return runs;
}

function assertSameRuns(actual, expected, tolerance, what) {
  for (const [turn, { results, variables }] of expected.entries()) {
    assertSameTensors(actual[turn].results, results, tolerance, `${what}, run ${turn}, fetches`);
    assertSameTensors(actual[turn].variables, variables, tolerance, `${what}, run ${turn}, variables`);
  }
}

function checkAgreement(b, tolerance) {
  const fetches = [b.pick().node, ...b.effects.filter(() => b.below(4) < 3)];
  for (let extra = b.below(4); extra > 0; extra--) fetches.push(b.oneOf(b.items).node);
  if (b.below(2)) fetches.reverse();
  const title = `fetching ${fetches.map(({ name }) => name).join(", ")}`;

  const inner = b.oneOf(b.items);
  const feedings = [b.placeholders, [...new Set([...b.placeholders, inner])]];
  const [plain] = feedings.map((fed) => {
    const what = `${title} and feeding ${fed.map(({ node }) => node.name).join(", ")}`;
    const [off, on] = [false, true].map((optimize) => observe(b, fetches, fed, optimize));
    assertSameRuns(on, off, tolerance, `${what}, optimize on`);
    assert.deepEqual(
      on.map((run) => run.evaluated),
      off.map((run) => run.evaluated),
      `${what}: counts`,
    );
    return off;
  });

  const traced = observe(b, fetches, b.placeholders, true, (session, feeds) => {
    session.trace(fetches, feeds);
    const { result, steps: walk } = session.trace(fetches, feeds, { commit: true });
    assert.equal(walk.length, plain[0].evaluated, `${title}: steps of a trace`);
    return result;
  });
  assertSameRuns(traced, plain, tolerance, `${title}, traced`);

  // A variable or placeholder cannot be rebuilt, so one with control inputs keeps their old versions running.
  const holdsOldNodes = [...b.variables, ...b.placeholders].some(({ node }) => node.controlInputs.length > 0);
  for (const passes of PASSES) {
    const rewritten = lg.optimize(fetches, { passes }).fetches;
    const runs = observe(b, rewritten, b.placeholders, b.below(2) === 1);
    assertSameRuns(runs, plain, tolerance, `${title}, after ${passes}`);
    assert.ok(
      holdsOldNodes || runs[0].evaluated <= plain[0].evaluated,
      `${title}: ${passes} raised the count`,
    );
  }
}

const AGREEMENTS = {
  "smooth graphs with state, random draws and training": {
    dtypes: FLOATS,
    numbers: "fractions",
    families: [ARITHMETIC, CHAINS, VIEWS, PRODUCTS, SMOOTH, IMAGES, STATE, RANDOM, TRAINING],
  },
  "piecewise graphs with state, random draws and training": {
    dtypes: ["float64"],
    numbers: "whole",
    families: [ARITHMETIC, VIEWS, PRODUCTS, PIECEWISE, IMAGES, STATE, RANDOM, TRAINING],
  },
  "graphs that are mostly updates and control edges": {
    dtypes: FLOATS,
    numbers: "fractions",
    families: [ARITHMETIC, STATE, TRAINING, { dense: PRODUCTS.dense, transpose: VIEWS.transpose }],
    maxSteps: 10,
  },
  "gradients and updates through slices and gathers": {
    dtypes: ["float64"],
    numbers: "fractions",
    families: [steps.PIECES, TRAINING, { assign: STATE.assign, after: STATE.after }],
    maxSteps: 6,
  },
  "integer graphs with state": {
    dtypes: ["int32", "int64"],
    numbers: "whole",
    families: [ARITHMETIC, VIEWS, PRODUCTS, PIECEWISE, STATE],
    exact: true,
  },
  "sums and products of NaN, infinities and signed zeros": {
    dtypes: ["float64"],
    numbers: "special",
    families: [ARITHMETIC, VIEWS, PRODUCTS, { extreme: PIECEWISE.extreme }],
    maxSteps: 5,
    exact: true,
  },
  "graphs of NaN, infinities and signed zeros": {
    dtypes: FLOATS,
    numbers: "special",
    families: [ARITHMETIC, VIEWS, DELICATE, { corner: PIECEWISE.corner, assign: STATE.assign }],
    exact: true,
  },
};

for (const [name, kind] of Object.entries(AGREEMENTS)) {
  test(`optimize on, optimize off, trace and the passes agree on ${name}`, () => {
    forRandomGraphs(kind, (b) => checkAgreement(b, kind.exact ? 0 : TOLERANCE[b.dtype]));
  });
}

test("a run that fails changes no variable and no random stream", () => {
  const kind = {
    dtypes: FLOATS,
    numbers: "fractions",
    families: [ARITHMETIC, PRODUCTS, STATE, RANDOM, TRAINING],
  };
  forRandomGraphs(kind, (b) => {
    const index = lg.placeholder([], { dtype: "int32" });
    const risky = lg.controlDependencies(b.effects, () => b.pick().node.expandDims(0).gather(index));
    const fetches = [...b.effects, risky];
    const [clean, shaken] = [false, true].map((fails) =>
      observe(b, fetches, b.placeholders, true, (session, feeds) => {
        if (fails) assert.throws(() => session.run(fetches, [...feeds, [index, 1]]), lg.LazygradError);
        return session.run(fetches, [...feeds, [index, 0]]);
      }),
    );
    assertSameRuns(shaken, clean, 0, "after a failed run");
  });
});

const PURE = { numbers: "fractions", families: [ARITHMETIC, CHAINS, VIEWS, PRODUCTS, SMOOTH, IMAGES] };
const firstFeeds = (b) => b.placeholders.map(({ node, sample }) => [node, sample]);

test("a pure graph gives what its ops give at once, and evaluates just the ancestors of the fetch", () => {
  const session = new lg.Session();
  forRandomGraphs({ ...PURE, dtypes: FLOATS }, (b) => {
    const { node, sample } = b.pick();
    assertSameTensors([session.run(node, firstFeeds(b))], [sample], TOLERANCE[b.dtype], node.name);
    const needed = new Set([node]);
    for (const ancestor of needed) for (const input of ancestor.inputs) needed.add(input);
    assert.equal(session.evaluated, needed.size);
  });
});

test("first and second gradients of a pure graph agree with central differences along a direction", () => {
  const session = new lg.Session();
  const nudge = 1e-6;
  forRandomGraphs({ ...PURE, dtypes: ["float64"], maxSteps: 8 }, (b) => {
    let y = b.pick().node.sin().sum();
    const x = b.oneOf([...b.variables, ...b.placeholders, b.items[0]]);
    const direction = b.values(x.shape, 500);
    const others = firstFeeds(b).filter(([node]) => node !== x.node);
    const at = (node, t) => session.run(node, [...others, [x.node, x.sample.add(direction.mul(t))]]).item();
    for (const order of [1, 2]) {
      const slope = (lg.gradients(y, [x.node])[0] ?? x.node.zerosLike()).mul(direction).sum();
      const [rule, difference] = [at(slope, 0), (at(y, nudge) - at(y, -nudge)) / (2 * nudge)];
      const allowed = 1e-5 * Math.max(1, Math.abs(rule), Math.abs(at(y, 0)));
      assert.ok(
        Math.abs(rule - difference) <= allowed,
        `order ${order} by ${x.node.name}: ${rule}, not ${difference}`,
      );
      y = slope;
    }
  });
});
