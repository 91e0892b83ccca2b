// npm run fuzz [-- LIBFUZZER OPTIONS or INPUT FILES]: fuzzes the C API under ASan and UBSan.
// With no arguments it is the short, seeded run that CI makes.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildNative, sanitized } from "./lib/cmake.mjs";
import { findProgram, main, run, ScriptError, say } from "./lib/shell.mjs";

const INPUT_BYTES = 1024;
const SEED_INPUTS = 3000;
const SHORT_RUN = ["-seed=1", "-runs=8000"];
const OPTIONS = [
  `-max_len=${INPUT_BYTES}`,
  "-timeout=30",
  "-use_cmp=0",
  "-entropic=0",
  "-verbosity=0",
  "-print_final_stats=1",
];

/**
 * Left to itself, libFuzzer starts from short runs of equal bytes, which make few different ops.
 * @param {string} corpus
 */
function writeSeedInputs(corpus) {
  mkdirSync(corpus, { recursive: true });
  for (let i = 0; i < SEED_INPUTS; i++) {
    const noise = createHash("shake128", { outputLength: INPUT_BYTES }).update(String(i)).digest();
    writeFileSync(join(corpus, `seed-${i}`), noise);
  }
}

await main(async () => {
  const clang = findProgram(["clang-14", "clang"]);
  if (!clang)
    throw new ScriptError("libFuzzer needs Clang (on Debian: sudo apt install clang libclang-rt-dev).");
  say("Building the fuzzer");
  const checks = sanitized("address,undefined,float-cast-overflow");
  const settings = { ...checks, CMAKE_C_COMPILER: clang, LAZYGRAD_FUZZER: "ON" };
  const folder = await buildNative("fuzz", settings, ["api_fuzzer"]);

  const given = process.argv.slice(2);
  // Long runs build on what earlier ones found; the short run starts afresh, so that it repeats.
  const corpus = join(folder, given.length > 0 ? "corpus" : "short-corpus");
  if (given.length === 0) rmSync(corpus, { recursive: true, force: true });
  writeSeedInputs(corpus);
  const inputs = given.every((argument) => argument.startsWith("-")) ? [corpus] : [];
  const options = [...OPTIONS, `-artifact_prefix=${folder}/`, ...(given.length > 0 ? given : SHORT_RUN)];
  run(join(folder, "api_fuzzer"), [...options, ...inputs]);
});
