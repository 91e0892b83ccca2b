// Loaded with `node --import` before a test file, to run it on the engine that LAZYGRAD_TEST_ENGINE names.
import assert from "node:assert/strict";
import { isMainThread } from "node:worker_threads";

const OPTIONS = {
  simd128: { relaxedSimd: false },
  relaxed: { relaxedSimd: true },
  threads: { threads: 2 },
};

// Workers inherit --import, and the pool's own must not start pools.
if (isMainThread) {
  const name = process.env.LAZYGRAD_TEST_ENGINE;
  assert.ok(name in OPTIONS, `LAZYGRAD_TEST_ENGINE must be one of ${Object.keys(OPTIONS)}`);
  const lg = await import("lazygrad");
  await lg.init(OPTIONS[name]);
  // init falls back quietly on a host that lacks a feature, which here would hide a whole build.
  const { simd, threads } = lg.engineInfo();
  if (name === "threads") assert.equal(threads, 2);
  else assert.equal(/relaxed/i.test(simd), name === "relaxed", `the engine uses ${simd}`);
}
