import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { bothWays, fails, fresh, holds, inOwnProcess } from "./helpers.mjs";

const liveBytes = () => lg.engineInfo().liveBytes;

function growMemory() {
  const before = lg.engineInfo().heapBytes;
  lg.zeros([before / 4]).max();
  assert.ok(lg.engineInfo().heapBytes > before);
}

/** A list of two numbers, whose second calls `action` when it is first read. */
function listWithGetter(action) {
  let called = false;
  const get = () => {
    if (!called) action();
    called = true;
    return 2;
  };
  return Object.defineProperty([1, 0], 1, { get });
}

bothWays("a result is unchanged by later runs and by growth", (run) => {
  const x = lg.placeholder([2], { name: "x" });
  const y = x.neg();
  const kept = run(y, { x: [1, 2] });
  growMemory();
  holds(run(y, { x: [3, 4] }), [-3, -4]);
  holds(kept, [-1, -2]);
});

fresh("a getter in a feed may grow the memory, run the session or delete the graph", (graph) => {
  const [a, b] = [lg.placeholder([2], { name: "a" }), lg.placeholder([2], { name: "b" })];
  const y = a.add(b);
  const session = new lg.Session();
  const runWith = (action) => session.run(y, { a: [10, 20], b: listWithGetter(action) });
  holds(runWith(growMemory), [11, 22]);
  holds(
    runWith(() => session.run(y, { a: [7, 7], b: [8, 8] })),
    [11, 22],
  );
  fails(() => runWith(() => graph.delete()), "deleted");
});

// Graphs that earlier tests dropped may be freed at any time, so exact counts need a process of their own.
test("1,000 cycles of build, train and delete give back every byte", () => {
  inOwnProcess((lg, assert) => {
    const twice = lg.defineOp({ name: "twice", forward: (x) => x.mul(2), gradient: (g) => [g.mul(2)] });
    const before = lg.engineInfo().liveBytes;
    for (let cycle = 0; cycle < 1000; cycle++) {
      const graph = lg.resetDefaultGraph();
      const session = new lg.Session({ optimize: cycle % 2 === 0 });
      const x = lg.placeholder([null, 3], { name: "x" });
      const loss = lg.nameScope("net", () =>
        twice(x.matmul(lg.variable(lg.randomNormal([3, 2]))))
          .square()
          .mean(),
      );
      const { fetches } = lg.optimize(new lg.AdamOptimizer(0.1).minimize(loss));
      session.run(fetches, { x: [[1, 2, 3]] });
      assert.throws(() => session.run(fetches, { x: new Float32Array(100000) }), { code: "feed" });
      for (const handle of cycle % 3 ? [graph, session] : [session, graph]) handle.delete();
    }
    assert.equal(lg.engineInfo().liveBytes, before);
  });
});

test("garbage collection frees 10,000 dropped graphs, but not one whose node is held", () => {
  const program = async (lg, assert) => {
    const session = new lg.Session();
    const held = new lg.Graph().asDefault(() => lg.variable([1, 2]));
    session.run(held);
    const before = lg.engineInfo().liveBytes;
    const dropOne = () => {
      const w = new lg.Graph().asDefault(() => lg.variable(lg.zeros([100])));
      const y = lg.defineOp({ name: "holdsItsGraph", forward: (x) => x.add(w.value) })(w);
      session.run(y);
      new lg.Session().run(y);
    };
    for (let count = 0; count < 10000; count++) dropOne();
    assert.ok(lg.engineInfo().liveBytes > before + 4e6);
    for (let round = 0; round < 100 && lg.engineInfo().liveBytes > before; round++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      globalThis.gc();
    }
    assert.ok(lg.engineInfo().liveBytes <= before, `${lg.engineInfo().liveBytes - before} bytes are left`);
    assert.deepEqual(session.run(held).toArray(), [1, 2]);
  };
  inOwnProcess(program, { flags: ["--expose-gc"] });
});

test("memory stays flat over 100,000 training steps", () => {
  const program = (lg, assert) => {
    const x = lg.placeholder([null, 2], { name: "x" });
    const loss = x
      .matmul(lg.variable([[1], [2]]))
      .dropout(0.1)
      .square()
      .mean();
    const train = new lg.AdamOptimizer(0.01).minimize(loss);
    const session = new lg.Session();
    const memoryAfter = (steps) => {
      for (let step = 0; step < steps; step++) session.run([loss, train], { x: [[1, step % 7]] });
      globalThis.gc();
      return [lg.engineInfo(), process.memoryUsage().heapUsed];
    };
    const [engineBefore, scriptBefore] = memoryAfter(1000);
    const [engineAfter, scriptAfter] = memoryAfter(100000);
    assert.deepEqual(engineAfter, engineBefore);
    assert.ok(scriptAfter - scriptBefore < 1e6, `the JavaScript heap grew by ${scriptAfter - scriptBefore}`);
  };
  inOwnProcess(program, { flags: ["--expose-gc"] });
});

bothWays("feeds whose shapes keep changing do not grow the plan cache without bound", (run) => {
  const total = lg.placeholder(null, { name: "x" }).exp().sum();
  const liveAfter = (first, last) => {
    for (let size = first; size < last; size++) holds(run(total, { x: lg.zeros([size, 0]) }), 0);
    return liveBytes();
  };
  const full = liveAfter(0, 200);
  assert.ok(liveAfter(200, 3000) <= full);
});

fresh("a huge feed is given back after its run", () => {
  const total = lg.placeholder([null], { name: "x" }).max();
  const before = liveBytes();
  holds(new lg.Session().run(total, { x: new Float32Array(1e7) }), 0);
  assert.ok(liveBytes() - before < 1e6);
});

test("values past 2 GB work, and running out of memory is an error that leaves the engine usable", () => {
  inOwnProcess((lg, assert) => {
    // Zeros that are only read take no real memory on the JavaScript side.
    const block = new Float32Array(2 ** 26);
    const ballast = new lg.Graph();
    ballast.asDefault(() => {
      while (lg.engineInfo().liveBytes < 2 ** 31) lg.constant(block);
    });

    const twice = lg.defineOp({ name: "twice", forward: (x) => x.mul(2) });
    const size = 2 ** 20;
    const w = lg.variable(lg.ones([size]), { name: "w" });
    const x = lg.placeholder([null], { name: "x" });
    const session = new lg.Session();
    const feeds = { x: lg.full([size], 3) };
    const step = w.assignAdd(twice(x));
    assert.equal(session.run(step, feeds).data[size - 1], 7);
    assert.deepEqual([w.value.min().item(), w.storage.alignment], [7, 64]);

    const huge = [1, 2].map((scale) => x.slice(0, [0, 1]).mul(scale).broadcastTo([400e6]).exp());
    assert.throws(() => session.run([step, huge], feeds), { name: "LazygradError", code: "memory" });
    assert.throws(() => session.run(x, { x: new Float32Array(2 ** 29 - 1) }), { code: "memory" });
    assert.equal(session.run(step, feeds).data[0], 13);
  });
});
