// The benchmark's command line: npm run bench -- --help
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { COSTS, compareCosts } from "./costs.mjs";
import { FOOTPRINTS } from "./footprint.mjs";
import { compareOnGpu } from "./gpu/compare.mjs";
import { GPU_WORKLOADS } from "./gpu/workloads.mjs";
import { compareSpeed } from "./speed.mjs";
import { MODELS, WORKLOADS } from "./workloads.mjs";

const PEERS = ["tfjs", "onnxruntime", "jax"];
const HOSTS = ["node", "chromium"];
const USAGE = `usage: npm run bench -- [options] [pattern ...]

Runs the rows whose name matches a pattern (a regular expression), or all of them.
The rows "models", "scaling", "memory", "startup" and "costs" always run in Node; "costs.*pow" picks among the last.
The rows "gpu" run in Chromium, and only a pattern with "gpu" in it picks among them.

  --host NAME   ${HOSTS.join(" or ")}; both unless given
  --peer NAME   ${PEERS.join(", ")}; all unless given; may be repeated
  --alone       no peers
  --no-threads  leave out the runs on two threads
  --rounds N    9 unless given
  --quick       --host node --alone --no-threads --rounds 5`;

/** @type {(problem: string) => never} */
function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readCommandLine() {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const list = /** @type {const} */ ({ type: "string", multiple: true });
  const options = {
    host: list,
    peer: list,
    rounds: { type: "string" },
    alone: flag,
    "no-threads": flag,
    quick: flag,
    help: flag,
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return { ...values, pattern: new RegExp(positionals.join("|"), "i") };
  } catch (error) {
    return refuse(error.message);
  }
}

const { host, peer, alone, quick, rounds, help, pattern, "no-threads": noThreads } = readCommandLine();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
const hosts = host ?? (quick ? ["node"] : HOSTS);
const settings = {
  peers: peer ?? (alone || quick ? [] : PEERS),
  threads: !noThreads && !quick,
  rounds: Number(rounds ?? (quick ? 5 : 9)),
};
for (const name of hosts) if (!HOSTS.includes(name)) refuse(`There is no host "${name}".`);
for (const name of settings.peers) if (!PEERS.includes(name)) refuse(`There is no peer "${name}".`);
if (!Number.isInteger(settings.rounds) || settings.rounds < 1)
  refuse("--rounds needs a whole number from 1.");

const workloads = WORKLOADS.filter(({ name }) => pattern.test(name));
const models = MODELS.filter(({ name }) => pattern.test(`models: ${name}`));
const footprints = Object.keys(FOOTPRINTS).filter((name) => pattern.test(name));
const costs = COSTS.filter(({ name }) => pattern.test(`costs: ${name}`));
const wantsGpu = /gpu/i.test(pattern.source) || (pattern.test("") && hosts.includes("chromium"));
const gpuRows = GPU_WORKLOADS.filter(({ name }) => wantsGpu && pattern.test(`gpu: ${name}`));
if (workloads.length + gpuRows.length + models.length + footprints.length + costs.length === 0)
  refuse(`No row matches ${pattern}.`);

console.log(`${cpus()[0]?.model}, ${cpus().length} logical cores, ${process.platform} ${process.arch}`);
if (workloads.length > 0) for (const name of hosts) await compareSpeed(name, workloads, settings);
if (models.length > 0) {
  const peers = settings.peers.filter((name) => name === "onnxruntime");
  await compareSpeed("node", models, { ...settings, peers });
}
for (const name of footprints) await FOOTPRINTS[name](settings);
if (costs.length > 0) compareCosts(costs, settings);
if (gpuRows.length > 0) await compareOnGpu(gpuRows, settings);
