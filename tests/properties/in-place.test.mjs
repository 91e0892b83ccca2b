// Random chains of small changes to variables and to a loop's states, against the same ops on plain tensors.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as lg from "lazygrad";

const STATES = 3;
const STEPS = 3;
const pick = fc.nat(20);

/** Each gives a 4 by 4 matrix from two others. Whole numbers keep every result exact. */
const MOVES = [
  (a, b, row) => a.updateSlice(b.slice(0, [1, 2]).add(1), 0, row),
  (a, b, row) => a.updateSlice(b.gather(row).reshape([4, 1]), 1, row),
  (a, _, row) => a.updateSlice(a.slice(0, [0, 1]), 0, row),
  (a, b) => a.updateSlice(b, 0, 0),
  (a, b) => a.sub(b),
  (a) => a.transpose(),
  (a) => a.reshape([2, 8]).reshape([4, 4]),
];

const programs = fc.record({
  moves: fc.array(fc.tuple(fc.nat(MOVES.length - 1), fc.nat(2), pick), { minLength: 1, maxLength: 7 }),
  ends: fc.array(fc.nat(4), { minLength: STATES + 1, maxLength: STATES + 1 }),
});

/** The next states, and one more value to look at. */
function step({ moves, ends }, states, row) {
  const values = [...states];
  const back = (distance) => values.at(-1 - (distance % values.length));
  for (const [move, a, b] of moves) values.push(MOVES[move](back(a), back(b), row));
  const [seen, ...next] = ends.map(back);
  return [next, seen];
}

test("writing in place changes no variable, state or result", () => {
  const start = Array.from({ length: STATES }, (_, i) =>
    lg
      .arange(16)
      .cast("float32")
      .mul(i + 2)
      .reshape([4, 4]),
  );
  const rows = lg.tensor([2, 0, 3], { dtype: "int32" });
  const property = fc.property(programs, fc.boolean(), (program, optimize) => {
    const graph = lg.resetDefaultGraph();
    const session = new lg.Session({ optimize });
    const variables = start.map((value) => lg.variable(value));
    const row = lg.placeholder([], { dtype: "int32" });
    const [next, seen] = step(program, variables, row);
    const update = lg.group(variables.map((variable, i) => variable.assign(next[i])));
    const looped = session.run(lg.scan((states, x) => step(program, states, x), variables, rows));

    let expected = start;
    for (let turn = 0; turn < STEPS; turn++) {
      const [states, value] = step(program, expected, rows.gather(turn));
      expected = states;
      assert.deepEqual(session.run([seen, update], [[row, rows.gather(turn)]])[0], value);
      assert.deepEqual(looped[1].gather(turn), value);
    }
    assert.deepEqual(looped[0], expected);
    assert.deepEqual(
      variables.map(({ value }) => value),
      expected,
    );
    for (const handle of [session, graph]) handle.delete();
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
