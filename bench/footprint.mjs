// What is not a time per call: scaling with the graph, memory over a long run, start-up and download size.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle } from "./bundle.mjs";
import { figure, median, startTable } from "./report.mjs";

/** @typedef {import("./speed.mjs").Settings} Settings */

/** What a page imports to use each library, and the WebAssembly file that it then fetches. */
const DOWNLOADS = {
  lazygrad: { modules: ["../dist/index.js"] },
  tfjs: {
    modules: ["@tensorflow/tfjs-core", "@tensorflow/tfjs-backend-wasm"],
    wasm: "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm",
  },
  onnxruntime: { modules: ["onnxruntime-web"], wasm: "onnxruntime-web/dist/ort-wasm-simd-threaded.wasm" },
  jax: { modules: ["@jax-js/jax"] },
};

/** @type {(name: string, argument?: string) => any} */
function probe(name, argument = "") {
  const script = fileURLToPath(new URL(`probes/${name}.mjs`, import.meta.url));
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", script, argument], { encoding: "utf8" }));
}

/** @type {(name: string, argumentList: string[], rounds: number) => Record<string, number>[][]} */
function probeInTurns(name, argumentList, rounds) {
  const readings = Array.from({ length: rounds }, () =>
    argumentList.map((argument) => probe(name, argument)),
  );
  return argumentList.map((_, i) => readings.map((round) => round[i]));
}

/** @type {(library: string) => Promise<number>} */
async function gzippedBytes(library) {
  const { modules, wasm } = DOWNLOADS[library];
  const entry = modules.map((name, i) => `export * as module${i} from "${name}";`).join("\n");
  // Code that a library loads only on request, such as a GPU backend or threads, is not counted.
  /** @type {import("esbuild").Plugin} */
  const withoutLazyParts = {
    name: "without-lazy-parts",
    setup: (build) =>
      build.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : null)),
  };
  // Ours counts as it ships, which is with readable names.
  const files = [await bundle(entry, { minify: library !== "lazygrad", plugins: [withoutLazyParts] })];
  if (wasm) files.push(readFileSync(new URL(`node_modules/${wasm}`, import.meta.url)));
  return files.reduce((total, file) => total + gzipSync(file, { level: 9 }).length, 0);
}

/** @type {Record<string, (settings: Settings) => void | Promise<void>>} */
export const FOOTPRINTS = {
  scaling({ rounds }) {
    const print = startTable("Build, differentiate and plan a chain", [
      "median",
      "10,000 nodes",
      "100,000 nodes",
      "ratio",
    ]);
    const sizes = probeInTurns("large-graph", ["10000", "100000"], rounds);
    for (const [label, field, unit] of [
      ["ms", "ms", 1],
      ["MB held, engine and JavaScript", "bytes", 1e6],
    ]) {
      const [small, large] = sizes.map((readings) =>
        median(readings.map((reading) => reading[field] / unit)),
      );
      print([label, figure(small), figure(large), figure(large / small)]);
    }
  },

  memory() {
    const print = startTable("Memory while training a small MLP", [
      "KB in use",
      "1,000 steps",
      "100,000 steps",
    ]);
    const readings = probe("long-training");
    print(["engine", ...readings.map(({ engine }) => figure(engine / 1000))]);
    print(["JavaScript heap", ...readings.map(({ script }) => figure(script / 1000))]);
  },

  async startup({ peers, rounds }) {
    const libraries = ["lazygrad", ...peers];
    const print = startTable("Start-up", ["cost", ...libraries]);
    const times = probeInTurns("first-result", libraries, rounds).map((runs) =>
      median(runs.map(({ ms }) => ms)),
    );
    print(["import to first result in Node, median ms", ...times.map(figure)]);
    const sizes = await Promise.all(libraries.map(gzippedBytes));
    print(["gzipped with wasm, peers minified, KB", ...sizes.map((bytes) => figure(bytes / 1000))]);
  },
};
