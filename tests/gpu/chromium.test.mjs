// The built module in a page, on navigator.gpu.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { serve } from "../support/server.mjs";

const BUDGET_BYTES = 40_000;

async function train() {
  const lg = await import("/dist/index.js");
  const { createGpuSession } = await import("/dist/webgpu.js");
  const x = lg.randomNormal([32, 6, 6, 1]);
  const [filter, w] = [
    [3, 3, 1, 8],
    [72, 2],
  ].map((shape) => lg.variable(lg.randomNormal(shape, { std: 0.2 })));
  // It is smooth, because a maximum can turn on a rounding, and the runs would then part.
  const logits = x.conv2d(filter, { padding: "same" }).tanh().avgPool2d(2).flatten().matmul(w);
  const loss = logits.softmaxCrossEntropy(x.sum([1, 2, 3]).greater(0).cast("int32")).mean();
  const step = new lg.AdamOptimizer(0.02).minimize(loss);
  const outcomes = [];
  for (const session of [new lg.Session(), await createGpuSession()]) {
    x.graph.reset();
    const losses = [];
    for (let turn = 0; turn < 30; turn++) losses.push((await session.run([loss, step]))[0].item());
    await session.sync?.();
    outcomes.push([...losses, ...w.value.data]);
    session.delete();
  }
  return outcomes;
}

test("a network trains in Chromium as on the CPU, and the module is small and loaded only when asked for", async (t) => {
  const [browser, server] = await Promise.all([launchChromium({ webgpu: true }), serve(ROOT)]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(`${server.url}web/public/icon.svg`);
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url().slice(server.url.length)));
  await page.evaluate(async () => (await import("/dist/index.js")).add(1, 2).item());
  const read = (path) => readFileSync(join(ROOT, path));
  const isScript = (path) => path.endsWith(".js");
  assert.ok(
    !loaded
      .splice(0)
      .filter(isScript)
      .some((path) => read(path).includes("@compute")),
  );

  const [cpu, gpu] = await page.evaluate(train);
  assert.ok(gpu[29] < 0.7 * gpu[0], `the loss went from ${gpu[0]} to ${gpu[29]}`);
  assert.ok(
    cpu.every((value, i) => Math.abs(value - gpu[i]) < 1e-3),
    `${cpu}\n${gpu}`,
  );
  const bytes = loaded.filter(isScript).reduce((total, path) => total + gzipSync(read(path)).length, 0);
  t.diagnostic(`${bytes} bytes beyond the core`);
  assert.ok(bytes > 0 && bytes <= BUDGET_BYTES, `${bytes} bytes`);
});
