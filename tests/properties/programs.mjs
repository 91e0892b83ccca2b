import assert from "node:assert/strict";
import fc from "fast-check";
import { Builder } from "./builder.mjs";

/** A longer hunt: PROPERTY_RUNS=20000 PROPERTY_SEED=2 node --test tests/properties */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 300);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

const choices = fc.array(fc.nat(1008), { minLength: 6, maxLength: 6 });

function describeGraph(graph) {
  const names = (nodes) => nodes.map(({ name }) => name).join(", ");
  return graph.nodes.map((node) => {
    const after = node.controlInputs.length > 0 ? ` after ${names(node.controlInputs)}` : "";
    const attributes = JSON.stringify(node.attributes).replace("{}", "");
    return `${node.name}(${names(node.inputs)})${attributes}${after}: ${JSON.stringify(node.shape)}`;
  });
}

/** Random scripts of steps, and how to build a graph from one. */
function programsOf({ dtypes, numbers, families, maxSteps = 14 }) {
  const steps = Object.assign({}, ...families);
  const program = fc.record({
    dtype: fc.constantFrom(...dtypes),
    script: fc.array(fc.tuple(fc.constantFrom(...Object.keys(steps)), choices), {
      minLength: 1,
      maxLength: maxSteps,
      size: "max",
    }),
    lastChoices: choices,
  });
  const follow = (builder, { script, lastChoices }) => {
    for (const [name, stepChoices] of script) {
      builder.choices = [...stepChoices];
      steps[name](builder);
    }
    builder.choices = [...lastChoices];
  };
  return { program, follow, newBuilder: ({ dtype }) => new Builder({ dtype, numbers }) };
}

function withGraph(error, { dtype, graph }) {
  const nodes = describeGraph(graph).slice(0, 80).join("\n  ");
  return new Error(`${error.message}\nin the ${dtype} graph\n  ${nodes}`, { cause: error });
}

/** Builds random graphs from these families of steps, and has `check` look at each one's builder. */
export function forRandomGraphs(kind, check) {
  const { program, follow, newBuilder } = programsOf(kind);
  const property = fc.property(program, (drawn) => {
    const builder = newBuilder(drawn);
    try {
      follow(builder, drawn);
      check(builder);
    } catch (error) {
      throw withGraph(error, builder);
    } finally {
      builder.graph.delete();
    }
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
}

/** The same for a check that gives a promise, on a `share` of the usual number of graphs. */
export function forRandomGraphsInTurn(kind, share, check) {
  const { program, follow, newBuilder } = programsOf(kind);
  const property = fc.asyncProperty(program, async (drawn) => {
    const builder = newBuilder(drawn);
    try {
      follow(builder, drawn);
      await check(builder);
    } catch (error) {
      throw withGraph(error, builder);
    } finally {
      builder.graph.delete();
    }
  });
  const numRuns = Math.ceil(share * RUNS);
  return fc.assert(property, { seed: SEED, numRuns, includeErrorInReport: true, endOnFailure: true });
}

/** With no tolerance, even the signs of zeros must agree. It is relative to the largest value, or to 1. */
export function assertSameTensors(actual, expected, tolerance, what) {
  assert.equal(actual.length, expected.length);
  for (const [i, want] of expected.entries()) {
    const got = actual[i];
    assert.deepEqual([got?.dtype, got?.shape], [want?.dtype, want?.shape], `${what}: type of result ${i}`);
    if (want === null) continue;
    const wanted = Array.from(want.data, Number);
    const allowed =
      tolerance * wanted.reduce((top, x) => (Number.isFinite(x) ? Math.max(top, Math.abs(x)) : top), 1);
    const at = wanted.findIndex(
      (x, k) =>
        !Object.is(got.data[k], want.data[k]) &&
        !(tolerance > 0 && Math.abs(Number(got.data[k]) - x) <= allowed),
    );
    const show = (x) => (Object.is(x, -0) ? "-0" : x);
    assert.equal(at, -1, `${what}: result ${i} has ${show(got.data[at])} at ${at}, not ${show(wanted[at])}`);
  }
}
