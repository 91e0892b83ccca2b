// Bundles bindings/js into dist/, with the WebAssembly modules embedded.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { npmProgram, ROOT, run, ScriptError, say } from "./shell.mjs";

const DIST = join(ROOT, "dist");
const ENTRIES = {
  index: "bindings/js/index.ts",
  onnx: "bindings/js/onnx/index.ts",
  data: "bindings/js/data/index.ts",
};

/**
 * Makes `import base64 from "wasm:NAME"` give build/wasm/NAME.wasm. Embedded bytes need no path, so
 * no bundler or server can lose them.
 * @type {import("esbuild").Plugin}
 */
const embedWasm = {
  name: "embed-wasm",
  setup(bundler) {
    bundler.onResolve({ filter: /^wasm:/ }, ({ path }) => ({ path: path.slice(5), namespace: "wasm" }));
    bundler.onLoad({ filter: /./, namespace: "wasm" }, ({ path }) => ({
      contents: readFileSync(join(ROOT, "build", "wasm", `${path}.wasm`)),
      loader: "base64",
    }));
  },
};

/**
 * The licences of the npm packages whose code went into the bundle.
 * @param {string[]} inputs
 */
function thirdPartyNotices(inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
    const texts = readdirSync(join(ROOT, folder))
      .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
      .map((file) => readFileSync(join(ROOT, folder, file), "utf8"));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return ["These files include code from the packages below.", ...notices].join(`\n${"-".repeat(80)}\n`);
}

/** @param {string[]} names */
async function bundleEntries(names) {
  const entryPoints = Object.fromEntries(Object.entries(ENTRIES).filter(([name]) => names.includes(name)));
  // The entries share chunks, and so one engine and one default graph.
  return build({
    absWorkingDir: ROOT,
    entryPoints,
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
  for (const stale of ["chunks", "index.js", "onnx.js", "data.js"]) {
    rmSync(join(DIST, stale), { recursive: true, force: true });
  }
  const present = Object.entries(ENTRIES).flatMap(([name, path]) =>
    existsSync(join(ROOT, path)) ? name : [],
  );
  if (present.length === 0) return;
  const { metafile } = await bundleEntries(present)
    .catch(() => bundleEntries(present.filter((name) => name !== "onnx")))
    .catch(() => {
      throw new ScriptError("The package could not be bundled.");
    });
  writeFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(Object.keys(metafile.inputs)));
}

/** Writes dist/types. */
export function emitDeclarations() {
  say("Writing the type declarations");
  rmSync(join(DIST, "types"), { recursive: true, force: true });
  try {
    run(npmProgram("tsc"), ["-p", "bindings/js"]);
  } catch {
    say("The bindings have type errors.");
  }
}
