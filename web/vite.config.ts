import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";

const WORKER_URL = "?worker&url";
const NO_TRANSITIONS = fileURLToPath(new URL("src/graph/no-transitions.ts", import.meta.url));

/**
 * Vite bundles each worker apart, so the Python parser would be downloaded twice. As chunks of the page's own
 * build, workers share it with the editor.
 */
function workersAsChunks(): Plugin {
  return {
    name: "workers-as-chunks",
    apply: "build",
    enforce: "pre",
    async resolveId(source, importer) {
      if (!source.endsWith(WORKER_URL)) return null;
      const worker = await this.resolve(source.slice(0, -WORKER_URL.length), importer);
      return worker && `\0worker:${worker.id}`;
    },
    load(id) {
      if (!id.startsWith("\0worker:")) return null;
      // A strict signature keeps lazy chunks from importing the entry, which Safari would run a second time.
      const chunk = this.emitFile({
        type: "chunk",
        id: id.slice("\0worker:".length),
        preserveSignature: "strict",
      });
      return `export default import.meta.ROLLUP_FILE_URL_${chunk};`;
    },
  };
}

interface Modules {
  getModuleInfo(id: string): { importers: string[] } | null;
}

/** What every program needs compresses better as one file than cut up by which downloaded module shares it. */
function interpreterChunk(id: string, modules: Modules): string | null {
  if (!/language\/(python|library)\//.test(id)) return null;
  const users = new Set([id]);
  for (const user of users)
    for (const importer of modules.getModuleInfo(user)?.importers ?? []) users.add(importer);
  return [...users].some((user) => user.endsWith("language/run.ts")) ? "interpreter" : null;
}

export default defineConfig({
  // Relative addresses let the built files work from any sub-path.
  base: "./",
  resolve: { alias: { "d3-transition": NO_TRANSITIONS, "d3-interpolate": NO_TRANSITIONS } },
  build: {
    target: "es2022",
    // Python's modules are fetched on first use, however small.
    assetsInlineLimit: (file) => (file.endsWith(".py") ? false : undefined),
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: interpreterChunk, debugName: "interpreter", includeDependenciesRecursively: false },
          ],
        },
      },
      // So that the language's two lists of exports do not pull all that they name into the first load.
      treeshake: {
        moduleSideEffects: [
          { test: /language\/(index\.ts|editor\.ts|editing\/|export\/)/, sideEffects: false },
        ],
      },
    },
    // Preloading from a script goes through the document, and a worker has none.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files, { hostType }) => (hostType === "html" ? files : []),
    },
  },
  plugins: [workersAsChunks()],
});
