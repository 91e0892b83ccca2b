// Checks that the folders of src/ include one another in one direction only.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { listFiles } from "./files.mjs";
import { ROOT, ScriptError } from "./shell.mjs";

/** A folder may include itself and the folders before it. */
const LAYERS = [
  "include",
  "base",
  "tensor",
  "kernels",
  "graph",
  "ops",
  "autodiff",
  "passes",
  "runtime",
  "wasm",
];

/**
 * @param {string} file its path from src/
 * @param {string} source
 * @returns {string[]}
 */
export function layerViolations(file, source) {
  /** @param {string} path */
  const layerOf = (path) => LAYERS.indexOf(path.split("/")[0]);
  if (layerOf(file) < 0) return [`src/${file} is in none of the layers: ${LAYERS.join(", ")}`];
  return [...source.matchAll(/^\s*#\s*include\s*["<]([^">]+)/gm)]
    .map(([, path]) => (path.startsWith(".") ? posix.join(posix.dirname(file), path) : path))
    .filter((path) => layerOf(path) > layerOf(file))
    .map((path) => `src/${file} includes ${path}, which is in a later layer`);
}

export function checkLayers() {
  const violations = listFiles(["src"], /\.(c|h|inc)$/).flatMap((file) =>
    layerViolations(posix.relative("src", file), readFileSync(join(ROOT, file), "utf8")),
  );
  if (violations.length > 0) throw new ScriptError(violations.join("\n"));
}
