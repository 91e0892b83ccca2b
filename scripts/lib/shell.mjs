// Running programs and reporting progress, for every script in this folder.
import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message says it all, so it is shown without a stack. */
export class ScriptError extends Error {}

/**
 * Progress goes to stderr, because `npm pack` owns stdout while it builds.
 * @param {string} message
 */
export function say(message) {
  console.error(`[lazygrad] ${message}`);
}

/**
 * @typedef {object} RunOptions
 * @property {string} [cwd]
 * @property {NodeJS.ProcessEnv} [env] added to this process's environment
 * @property {boolean} [quiet] show the output only on failure
 */

/**
 * Runs a program to its end, and throws if it fails. Returns its stdout when quiet.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {string}
 */
export function run(program, args, { cwd = ROOT, env = {}, quiet = false } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: quiet ? ["ignore", "pipe", "pipe"] : ["ignore", 2, 2],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (result.status === 0) return result.stdout ?? "";
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  const output = `${result.stdout ?? ""}${result.stderr ?? ""}`;
  const command = [basename(program), ...args.slice(0, 6)].join(" ");
  throw new ScriptError(`${output}"${command}" failed (${cause})`);
}

/**
 * The full path of the first of these programs that is on the search path.
 * @param {string[]} names
 * @param {string} [searchPath]
 * @returns {string | undefined}
 */
export function findProgram(names, searchPath = process.env.PATH ?? "") {
  const folders = searchPath.split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} name a program from one of the npm dependencies */
export function npmProgram(name) {
  return join(ROOT, "node_modules", ".bin", name);
}

/**
 * Runs a script's body, and turns a ScriptError into a message and an exit code.
 * @param {() => void | Promise<void>} body
 */
export async function main(body) {
  try {
    if (process.platform === "win32") {
      throw new ScriptError(
        "Building lazygrad needs Linux or macOS. On Windows, use WSL (wsl --install), or install a tarball made by npm pack.",
      );
    }
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    say(error.message);
    process.exit(1);
  }
}
