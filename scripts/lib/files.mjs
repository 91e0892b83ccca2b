// Lists the project's own files.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.mjs";

const GENERATED = new Set(["node_modules", "dist", "build"]);

/**
 * The files under these folders whose paths match, as sorted paths from the project's root.
 * @param {string[]} folders
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function listFiles(folders, pattern) {
  return folders
    .filter((folder) => existsSync(join(ROOT, folder)))
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory()) return GENERATED.has(entry.name) ? [] : listFiles([path], pattern);
        return pattern.test(path) ? [path] : [];
      }),
    )
    .sort();
}
