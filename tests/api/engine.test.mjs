import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as lg from "lazygrad";
import { fails, inOwnProcess, ROOT } from "./helpers.mjs";

test("engineInfo describes the engine", () => {
  const before = lg.engineInfo();
  assert.deepEqual(Object.keys(before), ["version", "simd", "threads", "heapBytes", "liveBytes"]);
  assert.equal(before.version, JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
  const graph = new lg.Graph();
  graph.asDefault(() => lg.constant(lg.zeros([1e6])));
  const { heapBytes, liveBytes } = lg.engineInfo();
  assert.ok(liveBytes >= before.liveBytes + 4e6 && heapBytes >= liveBytes);
  graph.delete();
  assert.equal(lg.engineInfo().liveBytes, before.liveBytes);
});

test("a failure is an Error with a name and a code", () => {
  const error = fails(() => lg.matmul([1], [1, 2]), "shape");
  assert.ok(error instanceof Error && !("node" in error));
  assert.match(error.stack, /^LazygradError: .*matmul/);
});

test("without init there is one thread", () => {
  assert.equal(
    inOwnProcess((lg) => console.log(lg.add(1, 2).item(), lg.engineInfo().threads)),
    "3 1",
  );
});

test("init may follow work on tensors and a new session, but not a graph", () => {
  inOwnProcess(async (lg, assert) => {
    const [early, session] = [lg.add(1, 2), new lg.Session()];
    await lg.init({ relaxedSimd: false });
    assert.equal(lg.engineInfo().simd, "simd128");
    const y = lg.constant(early).neg();
    await assert.rejects(lg.init({ threads: 2 }), { code: "graph", message: /first/ });
    await lg.init({ relaxedSimd: false });
    assert.equal(session.run(y).item(), -3);
  });
});

test("a script that uses threads and deletes nothing prints its result and exits", () => {
  const printed = inOwnProcess(async (lg) => {
    await Promise.all([lg.init({ threads: 2 }), lg.init({ threads: 2 })]);
    const a = lg.variable(lg.ones([1024, 1024]), { name: "größe" });
    const product = new lg.Session().run(a.matmul(a));
    console.log(
      lg.engineInfo().threads,
      a.name,
      product.max().item(),
      product.data.buffer instanceof ArrayBuffer,
    );
  });
  assert.equal(printed, "2 größe 1024 true");
});

test("with no shared memory, init stays on one thread and engineInfo says so", () => {
  const printed = inOwnProcess(async (lg) => {
    delete globalThis.SharedArrayBuffer;
    await lg.init({ threads: 4 });
    console.log(lg.engineInfo().threads, lg.add(1, 2).item());
  });
  assert.equal(printed, "1 3");
});

test("a host with no WebAssembly, or none with SIMD, gets a plain message", () => {
  const expectMessage = (lg, assert) =>
    assert.throws(() => lg.add(1, 2), { name: "LazygradError", message: /needs WebAssembly SIMD/ });
  inOwnProcess(`(...args) => { delete globalThis.WebAssembly; (${expectMessage})(...args); }`);
  inOwnProcess(`(...args) => {
    WebAssembly.validate = () => false;
    WebAssembly.Module = function () { throw new WebAssembly.CompileError("invalid opcode 0xfd"); };
    (${expectMessage})(...args);
  }`);
});

test("a host that forbids WebAssembly is told what to allow", () => {
  inOwnProcess((lg, assert) => {
    WebAssembly.Module = class {
      constructor() {
        throw new WebAssembly.CompileError("refused");
      }
    };
    assert.throws(() => lg.add(1, 2), { name: "LazygradError", message: /wasm-unsafe-eval/ });
  });
});

test("nothing needs eval or Buffer", () => {
  const program = (lg) => {
    globalThis.Buffer = undefined;
    console.log(new lg.Session().run(lg.constant(2).square()).item());
  };
  assert.equal(inOwnProcess(program, { flags: ["--disallow-code-generation-from-strings"] }), "4");
});
