// Embeds WebAssembly modules in the bundle. Embedded bytes need no path, so no bundler or server can lose them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findCMake } from "./cmake.mjs";
import { ROOT, run } from "./shell.mjs";

/** A leading NUL tells the bundler that a module is no file. */
const VIRTUAL = "\0wasm:";
const XZ_HEADER_BYTES = 12;

/** @param {string} name */
const readModule = (name) => readFileSync(join(ROOT, "build", "wasm", `${name}.wasm`));

/**
 * The bytes as LZMA2: an .xz file, less its own header and that of its one block. The unpacker ignores its footer.
 * @param {Uint8Array} bytes
 */
async function compress(bytes) {
  const cmake = await findCMake("cmake");
  const folder = mkdtempSync(join(tmpdir(), "lazygrad-"));
  try {
    writeFileSync(join(folder, "modules"), bytes);
    run(cmake, ["-DFILE=modules", "-P", join(ROOT, "cmake", "xz.cmake")], { cwd: folder, quiet: true });
    const block = readFileSync(join(folder, "modules.xz")).subarray(XZ_HEADER_BYTES);
    return block.subarray(4 * (block.readUint8(0) + 1));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Puts modules in the form that bindings/js/engine/embedded.ts describes and reads.
 * @param {Uint8Array[]} modules
 */
export async function pack(modules) {
  return {
    unpacker: [...readModule("unpack")],
    text: (await compress(Buffer.concat(modules))).toString("base64"),
    sizes: modules.map(({ length }) => length),
  };
}

/**
 * Makes `import embedded from "wasm:A+B"` give build/wasm/A.wasm and build/wasm/B.wasm.
 * @type {import("rolldown").Plugin}
 */
export const embedWasm = {
  name: "embed-wasm",
  resolveId: { filter: { id: /^wasm:/ }, handler: (id) => `\0${id}` },
  load: {
    filter: { id: new RegExp(`^${VIRTUAL}`) },
    async handler(id) {
      const embedded = await pack(id.slice(VIRTUAL.length).split("+").map(readModule));
      // An empty map keeps a second copy of the bytes out of the source map.
      return { code: `export default ${JSON.stringify(embedded)};`, map: { mappings: "" } };
    },
  },
};
