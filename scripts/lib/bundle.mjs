// Bundles bindings/js into dist/, with the WebAssembly modules embedded.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embedWasm } from "./embed.mjs";
import { NOTICES_FILE, thirdPartyNotices } from "./notices.mjs";
import { npmProgram, ROOT, run, ScriptError, say } from "./shell.mjs";

const DIST = join(ROOT, "dist");
const ENTRIES = {
  index: "bindings/js/index.ts",
  onnx: "bindings/js/onnx/index.ts",
  data: "bindings/js/data/index.ts",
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

/** Writes dist/*.js. */
export async function bundlePackage() {
  say("Bundling the package into dist/");
  rmSync(DIST, { recursive: true, force: true });
  const { metafile } = await bundleEntries().catch(() => {
    throw new ScriptError("The package could not be bundled.");
  });
  writeFileSync(join(DIST, NOTICES_FILE), thirdPartyNotices(Object.keys(metafile.inputs)));
}

/** Writes dist/types. */
export function emitDeclarations() {
  say("Writing the type declarations");
  run(npmProgram("tsc"), ["-p", "bindings/js"]);
}
