import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * Bundles a module for the browser, resolving its imports from bench/.
 * @type {(contents: string, options?: import("esbuild").BuildOptions) => Promise<Uint8Array>}
 */
export async function bundle(contents, options = {}) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    format: "esm",
    write: false,
    logLevel: "error",
    // The package's default build also holds WebGPU; this is its smaller one for the CPU.
    alias: { "onnxruntime-web": "onnxruntime-web/wasm" },
    absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
    external: ["fs", "path"],
    ...options,
  });
  return outputFiles[0].contents;
}
