// Configures and builds the C sources, each variant in its own folder under build/.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { findProgram, ROOT, run, ScriptError, say } from "./shell.mjs";
import { findToolchain } from "./toolchain.mjs";

export const JOBS = String(availableParallelism());

/**
 * Configures build/NAME unless it was already configured by the very same command.
 * @param {string} name
 * @param {string[]} command
 * @param {{ PATH: string }} env
 */
function configure(name, command, env) {
  const folder = join(ROOT, "build", name);
  const ninja = findProgram(["ninja"], env.PATH);
  const generator = ninja ? ["-GNinja", `-DCMAKE_MAKE_PROGRAM=${ninja}`] : [];
  const [program = "", ...args] = [...command, "-S", ROOT, "-B", folder, ...generator];
  const record = join(folder, "configured-with.txt");
  const description = [program, ...args].join("\n");
  if (!existsSync(record) || readFileSync(record, "utf8") !== description) {
    rmSync(folder, { recursive: true, force: true });
    run(program, args, { env, quiet: true });
    writeFileSync(record, description);
  }
  return folder;
}

/** Builds build/wasm/*.wasm. */
export async function buildWasm() {
  const env = await findToolchain();
  say("Compiling the engine to WebAssembly (the first time, the C library too)");
  const emcmake = findProgram(["emcmake"], env.PATH) ?? "emcmake";
  // The pinned compiler's warnings are known; those of any other must not stop a user's install.
  const strict = env.EM_CONFIG !== undefined || Boolean(process.env.CI);
  const folder = configure("wasm", [emcmake, "cmake", `-DLAZYGRAD_WERROR=${strict}`], env);
  run("cmake", ["--build", folder, "--parallel", JOBS], { env });
}

/**
 * CMake for native builds: the system's, else the one that comes with the toolchain. The toolchain's
 * folder stays off PATH, where its linker would shadow the system's.
 * @param {"cmake" | "ctest"} name
 */
export async function findCMake(name) {
  return findProgram([name]) ?? findProgram([name], (await findToolchain()).PATH) ?? name;
}

/**
 * Builds native targets in build/NAME, and returns that folder.
 * @param {string} name
 * @param {Record<string, string>} settings CMake cache variables
 * @param {string[]} [targets] all of them by default
 */
export async function buildNative(name, settings, targets = []) {
  if (!process.env.CC && !findProgram(["cc", "gcc", "clang"])) {
    throw new ScriptError(
      "No C compiler. Install one (apt install build-essential, xcode-select --install).",
    );
  }
  const cmake = await findCMake("cmake");
  const definitions = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  const folder = configure(name, [cmake, ...definitions], { PATH: process.env.PATH ?? "" });
  run(cmake, ["--build", folder, "--parallel", JOBS, ...targets.flatMap((target) => ["--target", target])]);
  return folder;
}

/**
 * Settings for a native build with tests, assertions and the given sanitizers.
 * @param {string} sanitizers
 */
export function sanitized(sanitizers) {
  return {
    CMAKE_BUILD_TYPE: "Debug",
    CMAKE_C_FLAGS_DEBUG: "-O1 -g",
    LAZYGRAD_SANITIZE: sanitizers,
    LAZYGRAD_TESTS: "ON",
    LAZYGRAD_WERROR: "ON",
  };
}
