// What docs/webgpu.md promises of a session: its variables, the order of its runs, its costs and its faults.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { exportOnnx } from "lazygrad/onnx";
import { createGpuSession } from "lazygrad/webgpu";
import { assertSameTensors } from "../properties/programs.mjs";
import { assertRejects, device, gpu, newSession, noise, onCpu, openDevice } from "./support.mjs";

function counter() {
  const graph = lg.resetDefaultGraph();
  const w = lg.variable([1, 2], { name: "w" });
  const by = lg.placeholder([], { name: "by" });
  return { graph, w, add: w.assignAdd(by) };
}

function classifier() {
  const graph = lg.resetDefaultGraph();
  const x = lg.placeholder([null, 12], { name: "x" });
  const y = lg.placeholder([null], { name: "y", dtype: "int32" });
  const model = nn.sequential([nn.dense(16), lg.relu, nn.dropout(0.1), nn.dense(3)]);
  const loss = model(x, { training: true }).softmaxCrossEntropy(y).mean();
  const train = new lg.AdamOptimizer(0.01).minimize(loss, { clipNorm: 1 });
  return { graph, loss, train, feeds: { x: noise([9, 12]), y: [0, 1, 2, 0, 1, 2, 0, 1, 2] } };
}

/** A device that counts calls, and knows its live buffers. `change` may alter a buffer's descriptor. */
function watched(real, change = (descriptor) => descriptor) {
  const [calls, buffers] = [[], new Set()];
  const spy = (object, overrides) =>
    new Proxy(object, {
      get(target, name) {
        const value = overrides[name] ?? target[name];
        if (typeof value !== "function") return value;
        return (...given) => {
          calls.push(name);
          return value.apply(target, given);
        };
      },
    });
  const createBuffer = (descriptor) => {
    const buffer = real.createBuffer(change(descriptor));
    const { destroy } = buffer;
    buffer.destroy = () => buffers.delete(buffer) && destroy.call(buffer);
    buffers.add(buffer);
    return buffer;
  };
  return { calls, buffers, device: spy(real, { queue: spy(real.queue, {}), createBuffer }) };
}

test("fetches and feeds take a Session's forms, and its errors", async () => {
  const { w, add } = counter();
  const session = await createGpuSession({ gpu });
  assert.equal(session.lastRun, null);
  const { list, done } = await session.run(
    { list: [w, w.greater(1)], done: lg.group([add]) },
    new Map([["by", 1]]),
  );
  assert.deepEqual([list[0].toArray(), list[1].toArray(), done], [[1, 2], [false, true], null]);
  assert.deepEqual(await session.run([]), []);
  await assertRejects(session.run(add), "feed", /needs a feed for the placeholder by/);
  await assertRejects(session.run(add, { by: [1, 2] }), "feed", /needs shape \[\]/);
  await assertRejects(session.run(3), "argument", /A fetch must be/);
  await assertRejects(session.run(add, {}, {}), "argument", /no options/);
  for (const options of [{ gpu: 1 }, { device: {} }, { gpu, device }, { speed: 1 }]) {
    await assertRejects(createGpuSession(options), "argument", /gpu|device|speed/);
  }
  session.delete();
});

test("while the GPU has a newer value, whatever would read the old one names sync()", async () => {
  const { w, add } = counter();
  const other = lg.variable(5);
  const session = await newSession();
  await session.run(w.add(other));
  assert.deepEqual([w.value.toArray(), w.storage.device], [[1, 2], "webgpu"]);
  const running = session.run(add, { by: 10 });
  const readers = [
    () => w.value,
    () => new lg.Session().run(w.square()),
    () => new lg.Session().trace(w),
    () => lg.variable(w),
    () => lg.saveWeights(w.graph),
    () => exportOnnx(w.square()),
    () => lg.checkGradients(w.sum(), w),
  ];
  for (const read of readers) assert.throws(read, /"w".*sync\(\)/);
  await running;
  for (const read of readers) assert.throws(read, /"w".*sync\(\)/);
  assert.equal(new lg.Session().run(other.add(w.sum()), [[w, [1, 1]]]).item(), 7);
  await session.sync();
  assert.deepEqual(w.value.toArray(), [11, 12]);
  await session.run(add, { by: 1 });
  assert.equal(session.lastRun.transferredBytes, 4 + 8);
});

test("a write from the CPU always works, and the GPU sees it", async () => {
  const { graph, w, add } = counter();
  const saved = lg.saveWeights(graph);
  const session = await newSession();
  const next = async () => (await session.run(add, { by: 1 })).toArray();
  await next();
  assert.throws(() => (w.value = [1, 2, 3]), /shape|\[2\]/);
  assert.deepEqual(await next(), [3, 4]);
  w.value = [7, 7];
  assert.deepEqual([w.storage.device, await next()], ["cpu", [8, 8]]);
  graph.reset();
  assert.deepEqual(await next(), [2, 3]);
  lg.loadWeights(graph, saved);
  assert.deepEqual(await next(), [2, 3]);
  await session.sync();
  new lg.Session().run(add, { by: 100 });
  assert.deepEqual(await next(), [103, 104]);
});

test("an assign on the CPU is a write too, once it has been committed", async () => {
  const { w, add } = counter();
  const at = lg.placeholder([2], { name: "at", dtype: "int32" });
  const set = w.assign(lg.constant([7, 8]).gather(at));
  const [session, cpu] = [await newSession(), new lg.Session()];
  const next = async () => (await session.run(add, { by: 1 })).toArray();
  await next();
  assert.throws(() => cpu.run(set, { at: [0, 2] }), /out of range/);
  cpu.trace(set, { at: [0, 1] });
  for (const reader of [w.assign(w.neg()), add, [set, w]])
    assert.throws(() => cpu.run(reader, { at: [0, 1], by: 1 }), /"w".*sync\(\)/);
  assert.deepEqual(await next(), [3, 4]);
  const earlier = next();
  cpu.run(set, { at: [1, 0] });
  assert.deepEqual(
    [w.value.toArray(), await earlier, await next()],
    [
      [8, 7],
      [4, 5],
      [9, 8],
    ],
  );
});

test("runs, writes and syncs happen in the order they were called, and feeds are read at the call", async () => {
  const { w, add } = counter();
  const [first, second] = [await newSession(), await createGpuSession({ gpu })];
  const by = Float32Array.of(1);
  const feeds = { by: { data: by, shape: [] } };
  const calls = [first.run(add, feeds)];
  by[0] = 10;
  calls.push(second.run(add, feeds), first.sync(), first.run(add, feeds));
  w.value = [0, 0];
  assert.deepEqual(w.value.toArray(), [0, 0]);
  calls.push(second.run(add, feeds), first.run(w));
  const results = (await Promise.all(calls)).map((result) => result?.toArray());
  assert.deepEqual(results, [[2, 3], [12, 13], undefined, [22, 23], [10, 10], [10, 10]]);
  await second.sync();
  assert.deepEqual(w.value.toArray(), [10, 10]);
  second.delete();
});

test("variables of every dtype, and empty ones, go there and back", async () => {
  lg.resetDefaultGraph();
  const values = [
    lg.tensor([true, false, false]),
    lg.tensor([2n ** 60n, -1n]),
    lg.tensor([0.1, 0.2], { dtype: "float64" }),
    lg.zeros([0, 2]),
  ];
  const variables = values.map((value) => lg.variable(value));
  const session = await newSession();
  await session.run(variables.map((variable) => variable.assign(variable.flip(0))));
  await session.sync();
  assert.deepEqual(
    variables.map(({ value }) => value),
    values.map((value) => value.flip(0)),
  );
});

test("a cached train step is one submission, creates nothing, and moves only its feeds and fetches", async () => {
  const { graph, loss, train, feeds } = classifier();
  const cpu = new lg.Session();
  const expected = [0, 1, 2].map(() => cpu.run([loss, train], feeds)[0]);
  graph.reset();
  const { calls, buffers, device: spy } = watched(device);
  const session = await createGpuSession({ device: spy });
  const losses = [];
  for (const _ of expected) {
    calls.length = 0;
    losses.push((await session.run([loss, train], feeds))[0]);
  }
  assertSameTensors(losses, expected, 1e-5, "losses");
  assert.deepEqual(
    calls.filter((name) => /^(create|submit)/.test(name)),
    ["createCommandEncoder", "submit"],
  );
  const { transferredBytes, submissions, nodes } = session.lastRun;
  assert.deepEqual([transferredBytes, submissions, nodes], [9 * 12 * 4 + 9 * 4 + 4, 1, cpu.lastRun.nodes]);
  assert.deepEqual([session.stats, session.evaluated], [cpu.stats, cpu.evaluated]);
  const { kernels } = session.explain([loss, train], feeds);
  assert.ok(
    kernels.every(
      ({ device, shaders }) => device === "webgpu" && shaders.every((wgsl) => wgsl.includes("@compute")),
    ),
  );

  calls.length = 0;
  await session.run([loss, train], { x: noise([10, 12]), y: [...feeds.y, 0] });
  assert.ok(!calls.includes("createComputePipelineAsync"), "a batch of another size shares the pipelines");
  assert.ok(buffers.size > 0);
  session.delete();
  assert.equal(buffers.size, 0);
});

test("plans share a large constant, and old plans and deleted graphs give their buffers back", async () => {
  const graph = lg.resetDefaultGraph();
  const x = lg.placeholder([null, 40], { name: "x" });
  const y = x
    .matmul(
      lg
        .constant(noise([40, 40]))
        .transpose()
        .mul(2),
    )
    .sum();
  const { buffers, device: spy } = watched(device);
  const session = await createGpuSession({ device: spy });
  const runs = Array.from({ length: 80 }, (_, rows) => session.run(y, { x: lg.ones([rows + 1, 40]) }));
  const sums = await Promise.all(runs);
  assertSameTensors([sums[79]], [noise([40, 40]).sum().mul(160)], 1e-4, "the last sum");
  assert.equal(session.lastRun.transferredBytes, 80 * 40 * 4 + 4);
  assert.ok(buffers.size <= 64 + 4, `${buffers.size} buffers`);
  const late = assertRejects(session.run(y, { x: lg.ones([1, 40]) }), "deleted", /graph was deleted/);
  graph.delete();
  await Promise.all([late, session.sync()]);
  assert.equal(buffers.size, 2, "the status and the buffer for reading back");
});

test("a scan stays on the GPU", async () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([2, null, 3], { name: "x" });
  const loss = nn.lstm(4)(x).square().mean();
  const fetches = [loss, ...lg.gradients(loss, x.graph.variables)];
  const [session, feeds] = [await newSession(), { x: noise([2, 6, 3]) }];
  assertSameTensors(await session.run(fetches, feeds), new lg.Session().run(fetches, feeds), 1e-5, "LSTM");
  assert.deepEqual([onCpu(session, fetches, feeds), session.lastRun.submissions], [[], 1]);
});

test("what has no kernel runs on the CPU, between kernels that do not", async () => {
  const graph = lg.resetDefaultGraph();
  const cube = lg.defineOp({ name: "cube", forward: (x) => x.mul(x).mul(x) });
  const x = lg.placeholder([5, 300], { name: "x" });
  const sparse = lg.sparsePlaceholder([2, 5], { name: "sparse" });
  const feeds = {
    x: noise([5, 300]),
    sparse: lg.sparseTensor({ rows: [0, 1], cols: [4, 2], values: [2, 3], shape: [2, 5] }),
  };
  const y = x.tanh();
  const session = await newSession();
  for (const [node, names] of [
    [cube(y.transpose()), ["cube"]],
    [y.cast("float64").exp().cast("float32"), ["elementwise"]],
    [lg.attention(y, y, y), ["attention"]],
    [lg.sparseMatmul(sparse, y), ["sparse_matmul"]],
    [
      lg.cond(
        y.sum().greater(0),
        () => y.neg(),
        () => y.abs(),
      ),
      ["cond"],
    ],
    [
      lg.whileLoop(
        (z) => z.norm().less(1000),
        (z) => z.mul(2),
        y,
      ),
      ["while_loop"],
    ],
    [lg.scan((z) => [z, lg.randomNormal([2], { dtype: "float64" })], y, y)[1], ["random_normal"]],
  ]) {
    const result = node.sum(0);
    graph.reset();
    const expected = new lg.Session().run(result, feeds);
    graph.reset();
    assertSameTensors([await session.run(result, feeds)], [expected], 1e-5, node.name);
    assert.deepEqual(onCpu(session, node, feeds), names);
  }
  assert.deepEqual(await session.run(sparse, feeds), feeds.sparse);
});

test("a fault is the CPU's very error, and changes no variable", async () => {
  const { w, add } = counter();
  const [at, wide] = ["int32", "int64"].map((dtype) => lg.placeholder([null], { name: dtype, dtype }));
  const by = w.graph.node("by");
  const broken = lg.defineOp({ name: "broken", forward: (x) => x.gather(9) });
  const unsized = lg.placeholder([null], { name: "unsized" });
  const inLoop = (step) => lg.scan((sum, i) => [sum.add(step(i)), sum], lg.constant(0), at)[0];
  const feeds = { by: 1.5, int32: [1, 0, -3, 2], int64: [0n, 2n ** 40n], unsized: [1, 2, 3] };
  const faulty = [
    w.gather(at),
    w.gather(wide),
    w.expandDims(0).tile([4, 1]).softmaxCrossEntropy(at),
    at.floorDivide(at),
    w.dropout(by),
    w.cast("float64").dropout(by.cast("float64")),
    w.gather(at).expandDims(0).tile([4, 1]).inverse(),
    broken(w),
    inLoop((i) => w.gather(i)),
    inLoop((i) =>
      lg.cond(
        i.less(0),
        () => broken(w).sum(),
        () => by,
      ),
    ),
    lg.cond(
      by.greater(0),
      () => unsized.add(w),
      () => w,
    ),
  ];
  const errorOf = async (session, node) => {
    try {
      await session.run([add, node], feeds);
    } catch ({ code, message, node, cause }) {
      return { code, message, node, cause: cause?.message };
    }
    assert.fail(`${node} gave no error`);
  };
  const session = await newSession();
  for (const node of faulty)
    assert.deepEqual(await errorOf(session, node), await errorOf(new lg.Session(), node));
  const notFinite = w.neg().sqrt();
  const options = { checkNumerics: true };
  assert.deepEqual(
    await errorOf(await newSession(options), notFinite),
    await errorOf(new lg.Session(options), notFinite),
  );
  assert.deepEqual(
    [w.value.toArray(), (await session.run(w)).toArray()],
    [
      [1, 2],
      [1, 2],
    ],
  );
});

test("no adapter is an error that says so", async () => {
  await assertRejects(
    createGpuSession({ gpu: { requestAdapter: async () => null } }),
    "device",
    /no WebGPU adapter/,
  );
  const { navigator } = globalThis;
  delete navigator.gpu;
  await assertRejects(createGpuSession(), "device", /no navigator.gpu/);
  navigator.gpu = gpu;
});

test("a value or a run past the device's limits is refused before any memory is spent", async () => {
  lg.resetDefaultGraph();
  const x = lg.placeholder([null], { name: "x" });
  const table = x.expandDims(1).add(x).named("table");
  const { calls, device: spy } = watched(device);
  const session = await createGpuSession({ device: spy });
  await assertRejects(
    session.run(table, { x: lg.zeros([6000]) }),
    "limit",
    /"table" needs .* 144000000 bytes.* 134217728/,
  );
  await assertRejects(
    session.run([table, table.sin(), table.cos()], { x: lg.zeros([5000]) }),
    "limit",
    /This run needs .* 268435456/,
  );
  assert.deepEqual(calls, []);
});

test("out of memory is an error that changes nothing, and the session goes on", async () => {
  const { w, add } = counter();
  // Any of the run's buffers may be the one that does not fit.
  for (let failing = 0; failing < 5; failing++) {
    let [made, error] = [0, null];
    const { device: spy } = watched(device, (descriptor) => {
      if (made++ === failing) error = { message: "full" };
      return descriptor;
    });
    const popErrorScope = () => {
      const reported = error;
      error = null;
      return device.popErrorScope().then((real) => reported ?? real);
    };
    const full = new Proxy(spy, {
      get: (target, name) => (name === "popErrorScope" ? popErrorScope : target[name]),
    });
    const session = await createGpuSession({ device: full });
    await assertRejects(session.run(add, { by: 1 }), "memory", /no memory left for a buffer of \d+ bytes/);
    assert.deepEqual(
      [w.value.toArray(), (await session.run(add, { by: 1 })).toArray()],
      [
        [1, 2],
        [2, 3],
      ],
    );
    session.delete();
  }
});

test("after a loss or delete(), variables have their last synced values", async () => {
  for (const [code, pattern] of [
    ["device", /was lost.*last sync\(\)/],
    ["deleted", /session was deleted/],
  ]) {
    const { w, add } = counter();
    const own = await openDevice();
    const session = await createGpuSession({ device: own });
    await session.run(add, { by: 1 });
    await session.sync();
    await session.run(add, { by: 1 });
    const waiting = session.run(add, { by: 1 });
    if (code === "device") own.destroy();
    else session.delete();
    for (const call of [waiting, session.run(w), session.sync()].map((call) =>
      assertRejects(call, code, pattern),
    ))
      await call;
    assert.deepEqual([w.value.toArray(), w.storage.device], [[2, 3], "cpu"]);
    assert.deepEqual((await (await newSession()).run(add, { by: 1 })).toArray(), [3, 4]);
    own.destroy();
  }
});

test("delete() at any point of a run frees every buffer, and leaves no error on the device", async () => {
  const { add } = counter();
  const { buffers, device: spy } = watched(device);
  for (let pause = 0; pause < 20; pause++) {
    const session = await createGpuSession({ device: spy });
    await session.run(add, { by: 1 });
    device.pushErrorScope("validation");
    const running = assertRejects(session.run(add, { by: 1 }), "deleted", /session was deleted/);
    for (let turn = 0; turn < pause; turn++) await null;
    session.delete();
    await running;
    assert.deepEqual([await device.popErrorScope(), buffers.size], [null, 0]);
  }
});

test("nn.fit takes a GPU session, and follows the CPU", async () => {
  const { graph, loss, train, feeds } = classifier();
  const data = { x: feeds.x, y: lg.tensor(feeds.y, { dtype: "int32" }) };
  const histories = [];
  for (const session of [undefined, await newSession()]) {
    graph.reset();
    const history = await nn.fit({ loss, train, data, epochs: 3, batchSize: 3, session });
    histories.push([lg.tensor(history.map((epoch) => epoch.loss))]);
  }
  assertSameTensors(histories[1], histories[0], 1e-5, "losses");
});
