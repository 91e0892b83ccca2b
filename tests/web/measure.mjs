// node tests/web/measure.mjs, after npm run build: prints the figures of docs/playground.md.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../support/chromium.mjs";
import { serve } from "../support/server.mjs";
import { DIST, Playground } from "./playground.mjs";

const PLAY_MS = 10_000;
const ROUNDS = 5;

/** Programs of about 500 nodes. */
const LARGE = {
  "a chain with one shared weight":
    "w = Variable(0.5)\nh = Constant(1.0)\nfor i in range(166):\n    h = tanh(h * w) + h\nloss = h\n",
  "a 20-layer network with its gradients": `h = Constant(ones([4, 8]))
for i in range(20):
    h = tanh(h @ Variable(eye(8)) + Variable(zeros([8]))) * 0.9
loss = mean(h)
train = GradientDescentOptimizer(0.1).minimize(loss)
`,
};

/** @param {Playground} ui */
async function firstLoad(ui) {
  const files = new Set();
  ui.page.context().on("request", (request) => files.add(request.url().slice(ui.url.length) || "index.html"));
  await ui.open();
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(`${DIST}/${file}`)).length, 0);
  console.log(`first load: ${Math.round(bytes / 1000)} KB gzipped in ${files.size} files`);
}

/** @param {Playground} ui */
async function mainThread(ui) {
  await ui.lesson("xor-and-spirals");
  await ui.page.evaluate(() => {
    globalThis.longTasks = [];
    new PerformanceObserver((list) =>
      longTasks.push(...list.getEntries().map((task) => task.duration)),
    ).observe({ type: "longtask" });
  });
  await ui.button("Play").click();
  await ui.page.waitForTimeout(PLAY_MS);
  const long = await ui.page.evaluate(() => longTasks);
  await ui.press("Pause");
  console.log(
    `spirals, ${await ui.readout("steps")} steps in ${PLAY_MS / 1000} s: ${long.length} tasks over 50 ms [${long}]`,
  );
}

/**
 * From the edit to the first frame that shows every node, with all groups open.
 * @param {Playground} ui
 * @param {string} name
 * @param {string} program
 */
async function largeGraph(ui, name, program) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await ui.lesson("xor-and-spirals");
    await ui.press("Expand all groups");
    const start = performance.now();
    await ui.type(program);
    times.push(performance.now() - start);
  }
  const median = times.sort((a, b) => a - b)[ROUNDS >> 1];
  console.log(
    `${name}: ${await ui.page.locator(".graph .node").count()} nodes drawn in ${Math.round(median)} ms`,
  );
}

const [browser, server] = await Promise.all([launchChromium(), serve(DIST)]);
const ui = new Playground(await browser.newPage({ viewport: { width: 1440, height: 900 } }), server.url);
console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`);
await firstLoad(ui);
await mainThread(ui);
for (const [name, program] of Object.entries(LARGE)) await largeGraph(ui, name, program);
await Promise.all([browser.close(), server.close()]);
