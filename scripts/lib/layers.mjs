// Checks that the folders of each source tree use one another in one direction only.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { listFiles } from "./files.mjs";
import { ROOT, ScriptError } from "./shell.mjs";

/**
 * Each tree's floors, lowest first. A file may use its own floor and those before it.
 * @type {Record<string, string[]>}
 */
const FLOORS = {
  src: [
    "include",
    "base",
    "tensor",
    "graph",
    "ops",
    "autodiff",
    "passes",
    "schedule",
    "kernels",
    "cpu",
    "runtime",
    "wasm",
  ],
  "web/src": [
    "styles",
    "document",
    "data",
    "language",
    "lessons",
    "model",
    "diagram",
    "workers",
    "state",
    "widgets",
    "charts",
    "graph",
    "editor",
    "stage",
    "panels",
    "app",
    "main.tsx",
  ],
};

const C_FILE = /\.(c|h|inc)$/;
const INCLUDE = /^\s*#\s*include\s*["<]([^">]+)/gm;
const RELATIVE_IMPORT = /(?:from|import)[\s(]*"(\.[^"]+)"/g;

/**
 * @param {string} tree a key of FLOORS
 * @param {string} file its path from the tree's root
 * @param {string} source
 * @returns {string[]}
 */
export function layerViolations(tree, file, source) {
  const floors = FLOORS[tree];
  /** @param {string} path */
  const floorOf = (path) => floors.indexOf(path.split("/")[0]);
  if (floorOf(file) < 0) return [`${tree}/${file} is in none of the layers: ${floors.join(", ")}`];
  return [...source.matchAll(C_FILE.test(file) ? INCLUDE : RELATIVE_IMPORT)]
    .map(([, path]) => (path.startsWith(".") ? posix.join(posix.dirname(file), path) : path))
    .filter((path) => floorOf(path) > floorOf(file))
    .map((path) => `${tree}/${file} uses ${path}, which is in a later layer`);
}

export function checkLayers() {
  const violations = Object.keys(FLOORS).flatMap((tree) =>
    listFiles([tree], /(?<!\.d)\.(c|h|inc|tsx?)$/).flatMap((file) =>
      layerViolations(tree, posix.relative(tree, file), readFileSync(join(ROOT, file), "utf8")),
    ),
  );
  if (violations.length > 0) throw new ScriptError(violations.join("\n"));
}
