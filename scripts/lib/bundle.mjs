// Bundles bindings/js into dist/, with the WebAssembly modules embedded.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embedWasm } from "./embed.mjs";
import { NOTICES_FILE, thirdPartyNotices } from "./notices.mjs";
import { npmProgram, ROOT, run, ScriptError, say } from "./shell.mjs";

const DIST = join(ROOT, "dist");
const COMMONJS = join(DIST, "cjs");
// Jest's jsdom hides these two globals, which the package and its protobuf library need.
const COMMONJS_PRELUDE = `"use strict";
globalThis.TextDecoder ??= require("node:util").TextDecoder;
globalThis.TextEncoder ??= require("node:util").TextEncoder;`;
const ENTRIES = {
  index: "bindings/js/index.ts",
  onnx: "bindings/js/onnx/index.ts",
  data: "bindings/js/data/index.ts",
  // For this package alone, as "#schedule".
  schedule: "bindings/js/session/schedule.ts",
};

function bundleEntries() {
  // The entries share chunks, and so one engine and one default graph.
  return build({
    absWorkingDir: ROOT,
    entryPoints: ENTRIES,
    outdir: DIST,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "browser",
    target: "es2022",
    external: ["node:*"],
    // Names and line breaks stay, so that stack traces and the console remain readable.
    minifySyntax: true,
    plugins: [embedWasm],
    metafile: true,
  });
}

/**
 * The same files as CommonJS, for Jest and for a Node that cannot require() an ES module. They are converted one
 * by one, so that they too share one engine.
 * @param {string[]} files
 */
async function convertToCommonJs(files) {
  await build({
    absWorkingDir: ROOT,
    entryPoints: files,
    outbase: DIST,
    outdir: COMMONJS,
    format: "cjs",
    platform: "node",
    supported: { "dynamic-import": false },
    banner: { js: COMMONJS_PRELUDE },
  });
  writeFileSync(join(COMMONJS, "package.json"), JSON.stringify({ type: "commonjs" }));
}

/** Writes dist/*.js and dist/cjs. */
export async function bundlePackage() {
  say("Bundling the package into dist/");
  rmSync(DIST, { recursive: true, force: true });
  const { metafile } = await bundleEntries().catch(() => {
    throw new ScriptError("The package could not be bundled.");
  });
  await convertToCommonJs(Object.keys(metafile.outputs));
  writeFileSync(join(DIST, NOTICES_FILE), thirdPartyNotices(Object.keys(metafile.inputs)));
}

/** Writes dist/types. */
export function emitDeclarations() {
  say("Writing the type declarations");
  run(npmProgram("tsc"), ["-p", "bindings/js"]);
  // TypeScript takes declarations for CommonJS by the package.json above them.
  cpSync(join(DIST, "types"), join(COMMONJS, "types"), { recursive: true });
}
