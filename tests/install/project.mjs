// A user's project, in a scratch folder outside the checkout, with lazygrad installed in it.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../../scripts/lib/shell.mjs";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lazygrad-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program in a folder, and gives its output. */
export function runIn(cwd, program, ...args) {
  return run(program, args, { cwd, quiet: true });
}

/** Packs the checkout as it is built now. */
export function pack() {
  const folder = scratchFolder();
  const [{ filename, files }] = JSON.parse(
    runIn(ROOT, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) };
}

/** Makes a project from the files in consumer/, and installs the package there. */
export function createProject(...installArguments) {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  runIn(folder, "npm", "install", "--no-audit", "--no-fund", ...installArguments);
  return folder;
}

/** Checks what consumer/train.js reports. Its points lie on y = 2x + 1. */
export function assertTrained(result) {
  const { slope, intercept, imported } = result;
  const shown = JSON.stringify(result);
  assert.ok(Math.abs(slope - 2) < 1e-3 && Math.abs(intercept - 1) < 1e-3, shown);
  assert.ok(Math.abs(imported - 21) < 1e-2, shown);
}
