// A lock between processes, so that two checkouts never install into the shared cache at once.
import { readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "./shell.mjs";

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/**
 * A symbolic link is made in one atomic step, and its target can carry the holder's process id.
 * @param {string} path
 */
function tryToLock(path) {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    return false;
  }
}

/** @param {string} path */
function isAbandoned(path) {
  try {
    process.kill(Number(readlinkSync(path)), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Runs `body` while holding the lock. A lock whose holder has died is taken over.
 * @param {string} path
 * @param {() => void | Promise<void>} body
 */
export async function withLock(path, body) {
  for (let attempt = 0; !tryToLock(path); attempt++) {
    if (isAbandoned(path)) {
      // Clearing is itself locked, or a slow waiter could remove the lock that a quick one just took.
      await withLock(`${path}.clearing`, () => {
        if (isAbandoned(path)) rmSync(path);
      });
    } else {
      if (attempt === 0) say(`Waiting for another build, which holds ${path}`);
      await sleep(500);
    }
  }
  try {
    await body();
  } finally {
    rmSync(path, { force: true });
  }
}
