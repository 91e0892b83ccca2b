// The npm tarball in browsers: with and without a bundler, in a worker, and under a strict policy.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { npmProgram, ROOT } from "../../scripts/lib/shell.mjs";
import { collectErrors, launchChromium } from "../support/chromium.mjs";
import { CROSS_ORIGIN_ISOLATED, serve } from "../support/server.mjs";
import { launchFirefox } from "./firefox.mjs";
import { assertTrained, createProject, pack, runIn } from "./project.mjs";

const STRICT_POLICY = {
  "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};
const CORE_BUDGET_BYTES = 180_000;

const project = createProject("--offline", pack().tarball);

function writePage(name, script, type = "module") {
  const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="icon.svg">';
  writeFileSync(
    join(project, name),
    `${head}<output></output><script type="${type}" src="${script}"></script>`,
  );
}

function buildWithVite(script, folder) {
  writePage("index.html", script);
  runIn(project, npmProgram("vite"), "build", "--outDir", folder);
}

writeFileSync(join(project, "icon.svg"), '<svg xmlns="http://www.w3.org/2000/svg"/>');
writePage("bare.html", "bare.js");
writePage("worker.html", "bare-worker.js");
buildWithVite("bundled.js", "vite");
buildWithVite("bundled-worker.js", "vite-worker");
runIn(project, npmProgram("esbuild"), "bundled.js", "--bundle", "--minify", "--outfile=esbuild.js");
writePage("esbuild.html", "esbuild.js", "text/javascript");

const CASES = [
  { title: "from a bare module script", path: "bare.html" },
  { title: "in a worker", path: "worker.html" },
  { title: "from a Vite build", folder: "vite" },
  { title: "in a worker from a Vite build", folder: "vite-worker" },
  { title: "from an esbuild bundle", path: "esbuild.html" },
  { title: "under a strict Content Security Policy", path: "bare.html", headers: STRICT_POLICY },
  { title: "in a worker under that policy", path: "worker.html", headers: STRICT_POLICY },
  { title: "on two threads", path: "bare.html", headers: CROSS_ORIGIN_ISOLATED, threads: 2 },
  { title: "on two threads from a Vite build", folder: "vite", headers: CROSS_ORIGIN_ISOLATED, threads: 2 },
];

/** Serves a folder and makes a page for one test. Playwright's and Puppeteer's pages agree on all we use. */
async function openPage(t, browser, folder, headers) {
  const server = await serve(folder, { headers });
  const page = await browser.newPage();
  t.after(() => page.close().finally(server.close));
  return { page, url: server.url, errors: collectErrors(page) };
}

for (const [name, launch] of Object.entries({ Chromium: launchChromium, Firefox: launchFirefox })) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch();
    });
    after(() => browser?.close());

    for (const { title, folder = ".", path = "", headers, threads = 1 } of CASES) {
      test(`trains ${title}`, async (t) => {
        const { page, url, errors } = await openPage(t, browser, join(project, folder), headers);
        await page.goto(url + path);
        await page.waitForSelector("output:not(:empty)").catch((error) => errors.push(String(error)));
        assert.deepEqual(errors, []);
        const result = JSON.parse(await page.$eval("output", (output) => output.textContent));
        assertTrained(result);
        assert.equal(result.threads, threads);
      });
    }

    test("the packed playground steps, plays, runs an edit and keeps it", async (t) => {
      const { page, url, errors } = await openPage(
        t,
        browser,
        join(project, "node_modules/lazygrad/web/dist"),
      );
      const readout = (name) =>
        `Number(document.querySelector("[data-readout=${name}]")?.textContent.replace(",", ""))`;
      const press = async (label) => {
        const button = `[...document.querySelectorAll("button")].find((b) => b.textContent.trim() === "${label}" && !b.disabled)`;
        await (await page.waitForFunction(button)).click();
      };
      const shows = (count) =>
        page.waitForFunction(
          `/evaluated ${count} of/.test(document.querySelector(".evaluated")?.textContent)`,
        );
      await page.goto(url);
      await press("Step");
      await page.waitForFunction(`${readout("steps")} === 1`);
      await shows("\\d+");
      const firstLoss = await page.evaluate(readout("loss"));
      await press("Play");
      await page.waitForFunction(`${readout("loss")} < ${firstLoss * 0.7}`);
      await press("Pause");

      await page.click(".cm-content");
      const modifier = process.platform === "darwin" ? "Meta" : "Control";
      await page.keyboard.down(modifier);
      await page.keyboard.press("a");
      await page.keyboard.up(modifier);
      await page.keyboard.type("answer = constant(6) * constant(7)");
      await shows(3);
      await page.reload();
      await shows(3);
      assert.deepEqual(errors, []);
    });

    test("the one-file demo fits its points, and then a new one", async (t) => {
      const folder = join(project, "node_modules/lazygrad");
      cpSync(join(ROOT, "examples/demo.html"), join(folder, "examples/demo.html"));
      const { page, url, errors } = await openPage(t, browser, folder);
      const lossIs = (pattern) =>
        page.waitForFunction(`/^Loss ${pattern}/.test(document.querySelector("output").value)`);
      await page.goto(`${url}examples/demo.html`);
      await lossIs("0.000");
      await page.click("canvas");
      await lossIs("(?!0.000)");
      await lossIs("0.000");
      assert.deepEqual(errors, []);
    });
  });
}

test("what the core import loads is within its budget, gzipped", async (t) => {
  const browser = await launchChromium();
  const { page, url } = await openPage(t, browser, project);
  t.after(() => browser.close());
  const loaded = [];
  await page.goto(`${url}icon.svg`);
  page.on("request", (request) => loaded.push(request.url().slice(url.length)));
  const sum = await page.evaluate(async () => {
    const lg = await import("/node_modules/lazygrad/dist/index.js");
    return lg.matmul([[1, 2]], [[3], [4]]).item();
  });
  assert.equal(sum, 11);
  const bytes = loaded
    .filter((path) => path.startsWith("node_modules/"))
    .reduce((total, path) => total + gzipSync(readFileSync(join(project, path))).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 0 && bytes <= CORE_BUDGET_BYTES, `${bytes} bytes`);
});
