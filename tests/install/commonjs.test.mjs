// The package in a CommonJS project: under require(), Jest and TypeScript.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { npmProgram } from "../../scripts/lib/shell.mjs";
import { assertTrained, createProject, pack, runIn } from "./project.mjs";

const project = createProject("--offline", "--ignore-scripts", pack().tarball);
const read = (file) => readFileSync(join(project, file), "utf8");
const write = (file, text) => writeFileSync(join(project, file), text);

write("package.json", "{}");
write("train.js", transformSync(read("train.js"), { format: "cjs" }).code);
const TRAIN = `require("./train.js").train(
  { lg: require("lazygrad"), onnx: require("lazygrad/onnx"), data: require("lazygrad/data"), nn: require("lazygrad/nn") },
  { threads: 2 })`;

// Only a Node that has the flag can require() an ES module.
const WITHOUT_ESM = "--no-experimental-require-module";
const requiresEsm = process.features.require_module === true;

test("require() works in a Node that cannot require an ES module", () => {
  const flags = requiresEsm ? [WITHOUT_ESM] : [];
  const program = `${TRAIN}.then((result) => console.log(JSON.stringify(result)))`;
  const result = JSON.parse(runIn(project, process.execPath, ...flags, "-e", program));
  assertTrained(result);
  assert.equal(result.threads, 2);
});

test("in a Node that can, require() and import give one engine", () => {
  const program = `import("lazygrad").then(({ Graph }) => console.log(Graph === require("lazygrad").Graph))`;
  assert.equal(runIn(project, process.execPath, "-e", program).trim(), String(requiresEsm));
});

for (const environment of ["node", "jsdom"]) {
  test(`Jest needs no set-up in its ${environment} environment`, () => {
    write(
      "model.test.js",
      `const lg = require("lazygrad");
      test("trains", async () => require("fs").writeFileSync("${environment}.json", JSON.stringify(await ${TRAIN})), 600000);
      test("reads and writes bytes", () => {
        expect(require("lazygrad/data").parseCsv(Buffer.from("größe\\n1")).columns).toEqual(["größe"]);
        const w = lg.variable([1, 2], { name: "größe" });
        const saved = lg.saveWeights([w]);
        w.value = [0, 0];
        lg.loadWeights([w], saved);
        expect(w.value.data).toEqual(new Float32Array([1, 2]));
        expect(() => w.add([1, 2, 3])).toThrow(lg.LazygradError);
      });`,
    );
    const jest = join(import.meta.dirname, "node_modules", ".bin", "jest");
    runIn(
      project,
      jest,
      `--env=${environment}`,
      "--no-watchman",
      `--cacheDirectory=${join(project, "cache")}`,
    );
    assertTrained(JSON.parse(read(`${environment}.json`)));
  });
}

test("strict CommonJS TypeScript compiles and runs", () => {
  write(
    "main.ts",
    `import * as lg from "lazygrad";
    import { parseCsv } from "lazygrad/data";
    console.log(Math.max(...lg.add(Number(parseCsv("x\\n2").rows[0][0]), [1, 2]).data));`,
  );
  runIn(project, npmProgram("tsc"), "--strict", "--module", "node16", "main.ts", "typed.ts");
  assert.match(read("main.js"), /require\("lazygrad"\)/);
  assert.equal(runIn(project, process.execPath, "main.js").trim(), "4");
});
