// Threads and relaxed SIMD, each case in a fresh Node process or page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { collectErrors, launchChromium } from "../support/chromium.mjs";
import { CROSS_ORIGIN_ISOLATED, serve } from "../support/server.mjs";

const PLAIN = { relaxedSimd: false };

/** Throws unless the script exits by itself, with status 0. */
function inNode(script) {
  const imports =
    'import * as lg from "lazygrad"; import { runWorkload } from "./tests/engines/workload.mjs";';
  const args = ["--input-type=module", "-e", `${imports} ${script}`];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, timeout: 120_000 }));
}

function workloadInNode(options, setUp = "") {
  return inNode(`${setUp}; console.log(JSON.stringify(await runWorkload(lg, ${JSON.stringify(options)})));`);
}

const alone = workloadInNode(PLAIN);

describe("Node", () => {
  test("one thread of plain SIMD is accurate", () => {
    assert.deepEqual([alone.threads, alone.simd], [1, "simd128"]);
    assert.ok(alone.error <= 1, `${alone.error}`);
  });

  for (const threads of [2, 5]) {
    test(`${threads} threads give the same bits, and let the process exit`, () => {
      assert.deepEqual(workloadInNode({ ...PLAIN, threads }), { ...alone, threads });
    });
  }

  test("without shared memory there is one thread", () => {
    assert.deepEqual(workloadInNode({ ...PLAIN, threads: 2 }, "delete globalThis.SharedArrayBuffer"), alone);
  });

  test("idle threads sleep", () => {
    // The compiler may still be busy at first, so the quietest of several intervals counts.
    const busyShare = inNode(`
      await runWorkload(lg, { threads: 4 });
      let least = Infinity;
      for (let tries = 0; tries < 100 && least > 0.02; tries++) {
        const start = process.cpuUsage();
        await new Promise((resolve) => setTimeout(resolve, 200));
        const { user, system } = process.cpuUsage(start);
        least = Math.min(least, (user + system) / 200_000);
      }
      console.log(least);`);
    assert.ok(busyShare <= 0.02, `${busyShare}`);
  });

  test("a pool ends when it is replaced, and when it comes too late", () => {
    const counts = inNode(`
      let alive = 0;
      process.on("worker", (worker) => { alive++; worker.on("exit", () => alive--); });
      const counts = [];
      for (const threads of [2, 1, 3, 2, 1]) {
        await lg.init({ threads });
        lg.matmul(lg.ones([300, 300]), lg.ones([300, 300]));
        counts.push(alive);
      }
      let graph;
      process.once("worker", () => { graph = new lg.Graph(); });
      counts.push(await lg.init({ threads: 3 }).catch((error) => error.code), alive);
      console.log(JSON.stringify(counts));`);
    assert.deepEqual(counts, [1, 0, 2, 1, 0, "graph", 0]);
  });

  test("a pool can be started from inside a worker", () => {
    const inner = `
      const lg = await import("${new URL("../../dist/index.js", import.meta.url)}");
      const { runWorkload } = await import("${new URL("workload.mjs", import.meta.url)}");
      console.log(JSON.stringify(await runWorkload(lg, { threads: 2, relaxedSimd: false })));`;
    const url = `data:text/javascript,${encodeURIComponent(inner)}`;
    const script = `new (await import("node:worker_threads")).Worker(new URL("${url}"), { execArgv: [] });`;
    assert.deepEqual(inNode(script), { ...alone, threads: 2 });
  });
});

describe("Chromium", () => {
  let browser;
  before(async () => {
    browser = await launchChromium();
  });
  after(() => browser?.close());

  async function workloadInPage(t, options, headers = CROSS_ORIGIN_ISOLATED) {
    const server = await serve(ROOT, { headers });
    const page = await browser.newPage();
    t.after(() => page.close().finally(server.close));
    await page.goto(`${server.url}tests/engines/page.html`);
    const errors = collectErrors(page);
    const result = await page.evaluate(async (options) => {
      const { runWorkload } = await import("/tests/engines/workload.mjs");
      return runWorkload(await import("/dist/index.js"), options);
    }, options);
    return { result, errors };
  }

  test("plain SIMD on threads gives Node's bits", async (t) => {
    const { result, errors } = await workloadInPage(t, { ...PLAIN, threads: 3 });
    assert.deepEqual(result, { ...alone, threads: 3 });
    assert.deepEqual(errors, []);
  });

  test("relaxed SIMD is the default, is accurate, and is used by every thread", async (t) => {
    const { result } = await workloadInPage(t, undefined);
    assert.equal(result.simd, "relaxed");
    assert.ok(result.error <= 1, `${result.error}`);
    assert.notEqual(result.bits, alone.bits, "fused multiply-adds round differently");
    assert.deepEqual((await workloadInPage(t, { threads: 3 })).result, { ...result, threads: 3 });
  });

  test("a replaced pool ends, and a stack overflow leaves the engine whole", async (t) => {
    const server = await serve(ROOT, { headers: CROSS_ORIGIN_ISOLATED });
    const page = await browser.newPage();
    t.after(() => page.close().finally(server.close));
    await page.goto(`${server.url}tests/engines/page.html`);
    const closed = page
      .waitForEvent("worker")
      .then((worker) => new Promise((end) => worker.on("close", end)));
    const result = await page.evaluate(async () => {
      const lg = await import("/dist/index.js");
      for (const threads of [2, 1]) await lg.init({ threads });
      const [session, y] = [new lg.Session(), lg.variable(3).square()];
      const descend = () => {
        try {
          return descend();
        } catch {
          return session.run(y).item();
        }
      };
      return [session.run(y).item(), descend(), session.run(y).item()];
    });
    assert.deepEqual(result, [9, 9, 9]);
    await closed;
  });

  test("a page that is not cross-origin isolated has one thread", async (t) => {
    const { result, errors } = await workloadInPage(t, { ...PLAIN, threads: 2 }, {});
    assert.deepEqual(result, alone);
    assert.deepEqual(errors, []);
  });

  for (const [workers, threads] of [
    ["'none'", 1],
    ["blob:", 2],
  ]) {
    test(`a policy of worker-src ${workers} gives ${threads} of 2 threads`, async (t) => {
      const policy = `script-src 'self' 'wasm-unsafe-eval'; worker-src ${workers}`;
      const headers = { ...CROSS_ORIGIN_ISOLATED, "Content-Security-Policy": policy };
      const { result } = await workloadInPage(t, { ...PLAIN, threads: 2 }, headers);
      assert.deepEqual(result, { ...alone, threads });
    });
  }
});

test("the relaxed modules have no data to write over the engine's memory", () => {
  const [CODE, DATA] = [10, 11];
  for (const name of ["tiles", "tiles-shared"]) {
    const bytes = readFileSync(join(ROOT, "build", "wasm", `${name}.wasm`));
    const sections = [];
    for (let at = 8; at < bytes.length; ) {
      sections.push(bytes[at++]);
      let length = 0;
      for (let shift = 0, more = true; more; shift += 7) {
        length += (bytes[at] & 127) << shift;
        more = bytes[at++] > 127;
      }
      at += length;
    }
    assert.ok(sections.includes(CODE) && !sections.includes(DATA), `${name}: ${sections}`);
  }
});
