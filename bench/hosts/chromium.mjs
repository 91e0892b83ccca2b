// Each library gets a page of its own. Only a threaded one is cross-origin isolated, as peers would
// otherwise start threads by themselves.
import { fileURLToPath } from "node:url";
import { launchChromium } from "../../tests/support/chromium.mjs";
import { CROSS_ORIGIN_ISOLATED, serve } from "../../tests/support/server.mjs";
import { bundle } from "../bundle.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @returns {Promise<import("./node.mjs").Host>} */
export async function startHost() {
  const browser = await launchChromium();
  const plain = await serve(ROOT);
  const isolated = await serve(ROOT, { headers: CROSS_ORIGIN_ISOLATED });
  return {
    name: `Chromium ${browser.version()}`,
    async open(library, settings) {
      const { url } = settings.threads ? isolated : plain;
      const script = await bundle(
        `import * as library from "./libraries/${library}.mjs";
         import { stopwatchFor } from "./stopwatch.mjs";
         globalThis.stopwatch = stopwatchFor(library);`,
        // lazygrad is loaded from dist/ as it ships, two folders up from the page.
        { external: ["fs", "path", "../../dist/index.js", "./lazygrad-models.mjs"] },
      );
      const page = await browser.newPage();
      await page.route("**/hosts/library.js", (route) =>
        route.fulfill({ contentType: "text/javascript; charset=utf-8", body: Buffer.from(script) }),
      );
      await page.goto(`${url}bench/hosts/page.html`);
      /** @type {import("./node.mjs").Send} */
      const send = async (command, argument) => {
        const { value, error } = await page.evaluate(
          async (json) => {
            const [name, given] = JSON.parse(json);
            try {
              return { value: await globalThis.stopwatch[name](given) };
            } catch (thrown) {
              return { error: thrown.message };
            }
          },
          JSON.stringify([command, argument]),
        );
        if (error !== undefined) throw new Error(error);
        return value;
      };
      return { send, version: await send("start", { ...settings, assets: `${url}bench/node_modules/` }) };
    },
    async close() {
      await Promise.all([browser.close(), plain.close(), isolated.close()]);
    },
  };
}
