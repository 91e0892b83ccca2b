// Installs a folder's npm dependencies when they are missing or differ from its lock file.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, say } from "./shell.mjs";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** @param {string} folder */
function matchesLockFile(folder) {
  /** @type {Record<string, { version?: string, optional?: boolean, link?: boolean }>} */
  const locked = readJson(join(folder, "package-lock.json")).packages;
  return Object.entries(locked).every(([path, { version, optional, link }]) => {
    if (!path.startsWith("node_modules/") || optional) return true;
    const manifest = join(folder, path, "package.json");
    return existsSync(manifest) && (link || readJson(manifest).version === version);
  });
}

/** @param {string} [folder] */
export function installDependencies(folder = ROOT) {
  if (matchesLockFile(folder)) return;
  say(`Installing the npm dependencies of ${folder}`);
  // Without --ignore-scripts, npm would run this package's own "prepare", and so the build, again.
  run("npm", ["ci", "--global=false", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
  });
}
