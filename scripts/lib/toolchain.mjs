// Finds Emscripten: a recent one on PATH, else a pinned one that is installed once in the user's cache.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { withLock } from "./lock.mjs";
import { findProgram, run, ScriptError, say } from "./shell.mjs";

const EMSCRIPTEN_VERSION = "4.0.9";
const OLDEST_EMSCRIPTEN_MAJOR = 4;
const BINARYEN_VERSION = "123.0.0";
const OLDEST_BINARYEN = 121;

/**
 * @typedef {object} Installation
 * @property {string[]} folders where its programs are
 * @property {Record<string, string>} variables what emcc needs in its environment
 */

/** @returns {string} */
function cacheFolder() {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "lazygrad");
}

/** Whether the emcc on PATH is recent, and has an optimiser that understands its options. */
function hasRecentEmcc() {
  if (!findProgram(["emcc"])) return false;
  try {
    const major = Number.parseInt(run("emcc", ["-dumpversion"], { quiet: true }), 10);
    const binaryen = run("em-config", ["BINARYEN_ROOT"], { quiet: true }).trim();
    const optimiser = run(join(binaryen, "bin", "wasm-opt"), ["--version"], { quiet: true });
    return major >= OLDEST_EMSCRIPTEN_MAJOR && Number(/\d+/.exec(optimiser)?.[0]) >= OLDEST_BINARYEN;
  } catch {
    return false;
  }
}

/**
 * @param {string} conda micromamba, mamba or conda
 * @param {string} home
 * @returns {Installation}
 */
function installWithConda(conda, home) {
  const prefix = join(home, "conda");
  const packages = [`emscripten=${EMSCRIPTEN_VERSION}`, "nodejs>=22", "cmake", "ninja"];
  run(conda, ["create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);

  // conda-forge pairs this Emscripten with a Binaryen too old for its optimised links.
  const npmOptions = ["--prefix", home, "--global=false", "--dry-run=false", "--no-audit", "--no-fund"];
  run("npm", ["install", ...npmOptions, `binaryen@${BINARYEN_VERSION}`], { cwd: home, quiet: true });

  const bin = join(prefix, "bin");
  const config = join(home, "emscripten-config.py");
  const settings = {
    LLVM_ROOT: bin,
    BINARYEN_ROOT: join(home, "node_modules", "binaryen"),
    NODE_JS: join(bin, "node"),
    CACHE: join(home, "system-libraries"),
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  writeFileSync(config, lines.join(""));
  return { folders: [bin], variables: { EM_CONFIG: config } };
}

/**
 * @param {string} home
 * @returns {Installation}
 */
function installWithEmsdk(home) {
  const needed = ["git", "python3", "tar", "cmake", ...(process.platform === "linux" ? ["xz"] : [])];
  const missing = needed.filter((program) => !findProgram([program]));
  if (missing.length > 0) {
    throw new ScriptError(`Building with emsdk needs programs that are not on PATH: ${missing.join(", ")}.`);
  }
  const emsdk = join(home, "emsdk");
  const repository = "https://github.com/emscripten-core/emsdk.git";
  run("git", ["clone", "-q", "--depth=1", `--branch=${EMSCRIPTEN_VERSION}`, repository, emsdk]);
  for (const step of ["install", "activate"]) run(join(emsdk, "emsdk"), [step, EMSCRIPTEN_VERSION]);
  const bundled = ["node", "python"]
    .map((tool) => join(emsdk, tool))
    .filter(existsSync)
    .flatMap((tool) => readdirSync(tool).map((version) => join(tool, version, "bin")));
  return {
    folders: [join(emsdk, "upstream", "emscripten"), ...bundled],
    variables: { EM_CONFIG: join(emsdk, ".emscripten") },
  };
}

/**
 * Tries each way of installing in turn, each time in an empty folder.
 * @param {string} home
 * @returns {Installation}
 */
function install(home) {
  const conda = findProgram(["micromamba", "mamba", "conda"]);
  const ways = [
    ...(conda ? [{ name: conda, attempt: () => installWithConda(conda, home) }] : []),
    { name: "the official emsdk", attempt: () => installWithEmsdk(home) },
  ];
  let lastFailure = "";
  for (const { name, attempt } of ways) {
    if (lastFailure) say(lastFailure);
    say(`Installing Emscripten ${EMSCRIPTEN_VERSION} in ${home} with ${name}. This happens once.`);
    rmSync(home, { recursive: true, force: true });
    mkdirSync(home, { recursive: true });
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      lastFailure = error.message;
    }
  }
  throw new ScriptError(
    `${lastFailure}\nEmscripten could not be installed. Put emcc ${OLDEST_EMSCRIPTEN_MAJOR} or later on PATH ` +
      "(https://emscripten.org/docs/getting_started/downloads.html), or install micromamba, mamba or " +
      "conda, or what emsdk needs (apt install git python3 cmake xz-utils). Then run this command again.",
  );
}

/** @returns {Promise<Installation>} */
async function pinnedInstallation() {
  const home = join(cacheFolder(), `emscripten-${EMSCRIPTEN_VERSION}`);
  // Written last, so an interrupted install is started again.
  const record = join(home, "installed.json");
  if (!existsSync(record)) {
    mkdirSync(dirname(home), { recursive: true });
    await withLock(`${home}.lock`, () => {
      if (!existsSync(record)) writeFileSync(record, JSON.stringify(install(home)));
    });
  }
  return JSON.parse(readFileSync(record, "utf8"));
}

/**
 * The environment variables under which emcc, emcmake and cmake run.
 * @returns {Promise<{ PATH: string } & Record<string, string>>}
 */
export async function findToolchain() {
  const { folders, variables } = hasRecentEmcc()
    ? { folders: [], variables: {} }
    : await pinnedInstallation();
  const PATH = [...folders, process.env.PATH].join(delimiter);
  if (!findProgram(["cmake"], PATH)) {
    throw new ScriptError(
      "CMake is missing. Install it (apt install cmake, brew install cmake) and try again.",
    );
  }
  return { ...variables, PATH };
}
