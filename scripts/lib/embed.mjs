// Embeds WebAssembly modules in the bundle. Embedded bytes need no path, so no bundler or server can lose them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.mjs";

const FIRST_CHARACTER = 35;
const BASE = 90;
/** A leading NUL tells the bundler that a module is no file. */
const VIRTUAL = "\0wasm:";

/**
 * Spells bytes in the form that bindings/js/engine/embedded.ts describes and reads.
 * @param {Uint8Array} bytes
 * @returns {{ ranking: number[], text: string }}
 */
export function pack(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const ranking = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  /** @type {string[]} */
  const spellings = [];
  for (const [rank, byte] of ranking.entries()) {
    const digits = rank < BASE ? [rank] : [BASE + Math.floor(rank / BASE) - 1, rank % BASE];
    spellings[byte] = String.fromCharCode(...digits.map((digit) => FIRST_CHARACTER + digit));
  }
  return { ranking, text: Array.from(bytes, (byte) => spellings[byte]).join("") };
}

/**
 * Makes `import embedded from "wasm:NAME"` give build/wasm/NAME.wasm.
 * @type {import("rolldown").Plugin}
 */
export const embedWasm = {
  name: "embed-wasm",
  resolveId: { filter: { id: /^wasm:/ }, handler: (id) => `\0${id}` },
  load: {
    filter: { id: new RegExp(`^${VIRTUAL}`) },
    handler(id) {
      const bytes = readFileSync(join(ROOT, "build", "wasm", `${id.slice(VIRTUAL.length)}.wasm`));
      // An empty map keeps a second copy of the bytes out of the source map.
      return { code: `export default ${JSON.stringify(pack(bytes))};`, map: { mappings: "" } };
    },
  },
};
