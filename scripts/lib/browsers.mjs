// Finds the browsers that the tests and benchmarks drive.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram, isProgram, run, ScriptError, say } from "./shell.mjs";

const BROWSERS = {
  Chromium: {
    setting: "LAZYGRAD_CHROMIUM",
    programs: ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome"],
    applications: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
    ],
    debianPackage: "chromium",
  },
  Firefox: {
    setting: "LAZYGRAD_FIREFOX",
    programs: ["firefox-esr", "firefox"],
    applications: ["/Applications/Firefox.app/Contents/MacOS/firefox"],
    debianPackage: "firefox-esr",
  },
};

/**
 * The path of a browser. Installs Debian's if there is none and this process may; otherwise throws.
 * @param {keyof typeof BROWSERS} name
 * @returns {string}
 */
export function findBrowser(name) {
  const { setting, programs, applications, debianPackage } = BROWSERS[name];
  const chosen = process.env[setting];
  if (chosen) {
    const path = isProgram(chosen) ? chosen : findProgram([chosen]);
    if (!path) throw new ScriptError(`${setting} is "${chosen}", which is not a program.`);
    return path;
  }
  const find = () => findProgram(programs) ?? applications.find(isProgram);
  if (!find() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    say(`Installing ${debianPackage} for the browser tests`);
    const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
    run("apt-get", ["update"], options);
    run("apt-get", ["install", "-y", "--no-install-recommends", debianPackage], options);
  }
  const path = find();
  if (path) return path;
  throw new ScriptError(
    `The browser tests need ${name}. Install it (on Debian: sudo apt install ${debianPackage}), ` +
      `or set ${setting} to its path.`,
  );
}

/**
 * The environment in which Dawn for Node finds Chromium's software adapter, SwiftShader. On macOS it uses Metal.
 * @returns {NodeJS.ProcessEnv}
 */
export function softwareAdapter() {
  if (process.platform !== "linux") return {};
  const driver = "vk_swiftshader_icd.json";
  const folders = [dirname(realpathSync(findBrowser("Chromium"))), "/usr/lib/chromium", "/opt/google/chrome"];
  const folder = folders.find((candidate) => existsSync(join(candidate, driver)));
  if (!folder)
    throw new ScriptError(
      `The GPU tests need Chromium's ${driver}, which is in none of ${folders.join(", ")}.`,
    );
  return { VK_ICD_FILENAMES: join(folder, driver), LD_LIBRARY_PATH: folder };
}
