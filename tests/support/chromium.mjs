import { chromium } from "playwright-core";
import { findBrowser } from "../../scripts/lib/browsers.mjs";

/** Starts headless Chromium. The caller closes it. With `webgpu` it has an adapter: a software one if need be. */
export function launchChromium({ args = [], webgpu = false, ...options } = {}) {
  return chromium.launch({
    executablePath: findBrowser("Chromium"),
    args: [webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu", "--disable-quic", ...args],
    ...options,
  });
}

/** A list that fills with the page's uncaught exceptions and console errors. */
export function collectErrors(page) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  return errors;
}
