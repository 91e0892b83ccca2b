import puppeteer from "puppeteer-core";
import { findBrowser } from "../../scripts/lib/browsers.mjs";

/** Starts headless Firefox. Playwright drives only its own patched build, so this uses Puppeteer. */
export function launchFirefox() {
  return puppeteer.launch({ browser: "firefox", executablePath: findBrowser("Firefox"), timeout: 120_000 });
}
