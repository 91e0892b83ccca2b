// Each library gets a process of its own: they would otherwise share a garbage collector and globals.
import { fork } from "node:child_process";

/** @typedef {(command: string, argument?: unknown) => Promise<any>} Send */
/**
 * @typedef {object} Host
 * @property {string} name
 * @property {(library: string, settings: { threads?: number }) => Promise<{ send: Send, version: string }>} open
 * @property {() => Promise<void>} close
 */

/** @returns {Promise<Host>} */
export async function startHost() {
  /** @type {import("node:child_process").ChildProcess[]} */
  const children = [];
  return {
    name: `Node ${process.versions.node}`,
    async open(library, settings) {
      const child = fork(new URL("node-child.mjs", import.meta.url), [library], {
        serialization: "advanced",
      });
      children.push(child);
      /** @type {Send} */
      const send = (command, argument) =>
        new Promise((resolve, reject) => {
          const onExit = () => reject(new Error(`the process of ${library} ended`));
          child.once("exit", onExit).once("message", ({ value, error }) => {
            child.off("exit", onExit);
            if (error === undefined) resolve(value);
            else reject(new Error(error));
          });
          child.send({ command, argument });
        });
      return { send, version: await send("start", settings) };
    },
    async close() {
      for (const child of children) child.kill();
    },
  };
}
