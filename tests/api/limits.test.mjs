// The limits of docs/limits.md. Each attempt has a process of its own, with a cap on its memory and time.
import { test } from "node:test";
import { inOwnProcess } from "./helpers.mjs";

const PAST_A_LIMIT = {
  rank: (lg) => {
    const twelve = new Array(12).fill(1);
    const full = lg.constant(lg.zeros(twelve));
    const cyclic = [];
    cyclic.push(cyclic);
    return [
      () => lg.zeros([...twelve, 1]),
      () => lg.placeholder([...twelve, 1]),
      () => full.expandDims(0),
      () => lg.stack([full]),
      () => lg.tensor([full.value.toArray()]),
      () => lg.tensor(cyclic),
      () => lg.add(cyclic, 1),
      () => lg.oneHot(full.cast("int32"), 2),
      () => lg.gather(full, [[0]]),
    ];
  },
  "the size of a tensor": (lg) => {
    const row = new Array(65536).fill(0);
    const column = lg.zeros([65536, 1]);
    return [
      () => lg.zeros([2 ** 29]),
      () => lg.ones([2 ** 31]),
      () => lg.eye(1e6),
      () => lg.arange(1e12),
      () => lg.linspace(0, 1, 1e9),
      () => lg.tensor(row.map(() => row)),
      () =>
        lg.constant(
          row.map(() => row),
          { dtype: "float32" },
        ),
      () => lg.add(column, row),
      () => lg.matmul(column, column.transpose()),
      () => lg.oneHot(row, 65536),
    ];
  },
  "sizes that overflow 32 or 64 bits": (lg) => {
    const most = 2 ** 31 - 1;
    const one = lg.ones([1, 1, 1, 1]);
    const wide = lg.placeholder([most], { dtype: "bool" });
    const fromNodes = lg.broadcastTo(
      1,
      [lg.constant(2n ** 32n + 1n)].map((size) =>
        size.add(lg.placeholder([null], { name: "x" }).shapeOf().cast("int64").sum()),
      ),
    );
    return [
      () => lg.broadcastTo(1, [65536, 65536]),
      () => lg.broadcastTo(1, new Array(12).fill(most)),
      () => lg.reshape([1], [2 ** 32 + 1]),
      () => lg.pad([1], [[most, most]]),
      () => lg.concat([wide, wide, wide]),
      () => lg.randomUniform([2 ** 16, 2 ** 16, 2 ** 16, 2 ** 16]),
      () =>
        lg.conv2d(one, one, {
          padding: [
            [most, most],
            [0, 0],
          ],
        }),
      () => new lg.Session().run(fromNodes, { x: [] }),
    ];
  },
  nodes: (lg) => {
    let y = lg.variable(1);
    for (let count = 1; count < 2e6; count++) y = y.neg();
    return [() => y.neg(), () => lg.constant(1), () => lg.gradients(y, [y.graph.node("variable_1")])];
  },
  names: (lg) => {
    lg.constant(1, { name: "n".repeat(4096) });
    const long = "n".repeat(4097);
    return [
      () => lg.constant(1, { name: long }),
      () => lg.constant(1).named(long),
      () => lg.nameScope(long, () => lg.constant(1)),
    ];
  },
  nesting: (lg) => {
    const x = lg.constant(1);
    const fetches = [x];
    fetches.push(fetches);
    const scopes = () => lg.nameScope("s", scopes);
    const controls = () => lg.controlDependencies([x], controls);
    return [() => new lg.Session().run(fetches), scopes, controls];
  },
  pieces: (lg) => {
    const a = lg.zeros([2000, 2]);
    lg.shard(a, 1024);
    return [
      () => lg.shard(a, 1025),
      () => lg.shardedMatmul(a, [1, 2], { shards: 1e9 }),
      () => lg.split([], 1e9),
    ];
  },
};

function expectLimits(lg, assert, attempts) {
  for (const attempt of attempts)
    assert.throws(attempt, { name: "LazygradError", code: "limit" }, String(attempt));
  lg.resetDefaultGraph();
  assert.equal(new lg.Session().run(lg.constant(2).square()).item(), 4);
  assert.ok(process.resourceUsage().maxRSS < 2 ** 20, "more than 1 GB was used");
}

for (const [limit, makeAttempts] of Object.entries(PAST_A_LIMIT)) {
  test(`past the limit on ${limit} comes a limit error`, () => {
    inOwnProcess(`(lg, assert) => (${expectLimits})(lg, assert, (${makeAttempts})(lg))`);
  });
}

test("100,000 nodes, deep or wide, are built, differentiated, optimised and run", () => {
  inOwnProcess((lg, assert) => {
    const w = lg.variable(1);
    let deep = w;
    for (let count = 0; count < 100000; count++) deep = deep.add(w);
    const wide = lg.stack(Array.from({ length: 100000 }, () => w.neg())).sum();
    const fetches = [deep, wide].flatMap((y) => [y, ...lg.gradients(y, [w])]);
    const results = new lg.Session().run([...fetches, lg.optimize(wide).fetches]);
    assert.deepEqual(
      results.map((t) => t.item()),
      [100001, 100001, -100000, -100000, -100000],
    );
  });
});
