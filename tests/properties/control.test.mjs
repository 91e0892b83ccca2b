import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as lg from "lazygrad";
import { build, STRUCTURED, UNROLLED } from "./control-programs.mjs";
import { assertSameTensors } from "./programs.mjs";

test("control flow equals its unrolling, to the second gradient, however it is planned or rewritten", () => {
  const kinds = new Set();
  const property = fc.property(fc.integer({ min: 1, max: 1e9 }), fc.boolean(), (seed, knowsSizes) => {
    const declared = (shape) => (knowsSizes ? shape : shape.map(() => null));
    const [plain, fast] = [false, true].map((optimize) => new lg.Session({ optimize }));
    const unrolled = build(UNROLLED, seed, declared);
    const expected = fast.run(unrolled.fetches, unrolled.feeds);
    const { graph, fetches, feeds } = build(STRUCTURED, seed, declared);
    for (const { kind } of graph.nodes) kinds.add(kind);

    assertSameTensors(plain.run(fetches, feeds), expected, 1e-9, "not optimized");
    for (const turn of ["planned", "cached"])
      assertSameTensors(fast.run(fetches, feeds), expected, 1e-9, turn);
    assert.equal(fast.evaluated, plain.evaluated);
    assertSameTensors(fast.trace(fetches, feeds).result, expected, 1e-9, "traced");
    assert.equal(fast.evaluated, plain.evaluated);
    assertSameTensors(fast.run(lg.optimize(fetches).fetches, feeds), expected, 1e-9, "rewritten");
    for (const handle of [plain, fast, graph, unrolled.graph]) handle.delete();
  });
  fc.assert(property, {
    seed: 11,
    numRuns: Number(process.env.LAZYGRAD_CONTROL_RUNS ?? 120),
    endOnFailure: true,
  });
  for (const kind of ["cond", "scan", "while_loop"]) assert.ok(kinds.has(kind), kind);
});
