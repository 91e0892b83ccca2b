// npm run fuzz [-- LIBFUZZER OPTIONS or INPUT FILES]: fuzzes the C API under ASan and UBSan.
// With no arguments it is the short, seeded run that CI makes.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { buildNative, sanitized } from "./lib/cmake.mjs";
import { findProgram, main, run, ScriptError, say } from "./lib/shell.mjs";

const SHORT_RUN = ["-seed=1", "-runs=20000"];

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
  const corpus = join(folder, "corpus");
  mkdirSync(corpus, { recursive: true });
  const inputs = given.every((argument) => argument.startsWith("-")) ? [corpus] : [];
  const limits = ["-max_len=1024", "-len_control=0", "-use_cmp=0", "-entropic=0", "-timeout=30"];
  const options = [...limits, `-artifact_prefix=${folder}/`, "-verbosity=0", "-print_final_stats=1"];
  run(join(folder, "api_fuzzer"), [...options, ...(given.length > 0 ? [...given, ...inputs] : SHORT_RUN)]);
});
