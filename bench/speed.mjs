// Times the workloads on one host, in interleaved rounds, once the libraries agree on the result.
import { onnxModel } from "./onnx-models.mjs";
import { figure, median, startTable } from "./report.mjs";
import { makeJob } from "./workloads.mjs";

/** @typedef {import("./workloads.mjs").Workload} Workload */
/** @typedef {{ name: string, send: import("./hosts/node.mjs").Send, version: string }} Entrant */
/** @typedef {{ peers: string[], threads: boolean, rounds: number }} Settings */
/** @typedef {{ times: Map<string, number>, memory: string }} Result */

const WARM_UP_MS = 300;
const ROUND_MS = 80;
const TOLERANCE = 1e-4;
const THREADED = "2 threads";

/** @type {(name: string, values: number[], ours: number[]) => void} */
function checkAgreement(name, values, ours) {
  const scale = Math.max(...ours.map(Math.abs));
  const at = ours.findIndex((value, i) => !(Math.abs(values[i] - value) <= TOLERANCE * scale));
  if (at >= 0) throw new Error(`${name} gives ${values[at]} where lazygrad gives ${ours[at]}`);
}

/**
 * Times are the median milliseconds of a call, for each entrant. A peer that cannot do the work is left out, with a note.
 * @type {(entrants: Entrant[], workload: Workload, settings: Settings, notes: Set<string>) => Promise<Result>}
 */
async function race(entrants, workload, { peers, rounds }, notes) {
  /** @type {(Entrant & { values: number[], times: number[] })[]} */
  const ready = [];
  for (const entrant of entrants) {
    const { name, send } = entrant;
    if ((name === "limit" && !workload.flops) || (name === THREADED && !workload.threaded)) continue;
    try {
      const readsFile = name === "onnxruntime" || workload.architecture;
      const file = readsFile && onnxModel(makeJob(workload));
      // A page can be sent only plain lists.
      const model = workload.architecture ? file : file && [...file];
      ready.push({ ...entrant, values: await send("prepare", { workload, model }), times: [] });
    } catch (error) {
      if (!peers.includes(name)) throw error;
      notes.add(`${name}: ${error.message.split("\n")[0]}`);
    }
  }
  for (const { name, values, send } of ready) {
    if (name !== "limit") checkAgreement(`${workload.name}: ${name}`, values, ready[0].values);
    // Twice, with a pause between in which the optimising compiler's code is taken up.
    await send("time", WARM_UP_MS);
    await send("time", WARM_UP_MS);
  }
  for (let round = 0; round < rounds; round++) {
    for (const turn of ready.keys()) {
      const { send, times } = ready[(round + turn) % ready.length];
      times.push(await send("time", ROUND_MS));
    }
  }
  const memory = await ready[0].send("memory");
  for (const { send } of ready) await send("dispose");
  return {
    times: new Map(ready.map(({ name, times }) => [name, median(times) / (workload.tokens ?? 1)])),
    memory,
  };
}

/** @type {(workload: Workload, result: Result, peers: string[], target?: number) => string[]} */
function rowOf({ name, flops }, { times, memory }, peers, target) {
  const [ours, limit, threaded] = ["lazygrad", "limit", THREADED].map((entrant) => times.get(entrant));
  const ratio = Math.min(...peers.map((peer) => times.get(peer) ?? Infinity)) / ours;
  const verdict = target ? `${ratio >= target ? "meets" : "MISSES"} ${target}` : "";
  return [
    name,
    figure(ours),
    ...peers.map((peer) => (times.has(peer) ? figure(times.get(peer)) : "cannot")),
    ...(peers.length === 0 ? [] : Number.isFinite(ratio) ? [figure(ratio), verdict] : ["", ""]),
    limit ? `${((100 * limit) / ours).toFixed(0)}% of ${(flops / limit / 1e6).toFixed(0)} GFLOP/s` : "",
    threaded ? `${(ours / threaded).toFixed(2)}x` : "",
    ...(memory ? [memory] : []),
  ];
}

/** @type {(hostName: string, workloads: Workload[], settings: Settings) => Promise<void>} */
export async function compareSpeed(hostName, workloads, settings) {
  const { peers } = settings;
  const host = await (await import(`./hosts/${hostName}.mjs`)).startHost();
  try {
    /** @type {Entrant[]} */
    const entrants = [];
    for (const name of ["lazygrad", ...peers, "limit"])
      entrants.push({ name, ...(await host.open(name, {})) });
    const versions = entrants.map(({ name, version }) => `${name} (${version})`).join(", ");
    if (settings.threads && workloads.some(({ threaded }) => threaded)) {
      entrants.push({ name: THREADED, ...(await host.open("lazygrad", { threads: 2 })) });
    }

    const print = startTable(`${host.name}: median ms a call on one thread, over ${settings.rounds} rounds`, [
      "work",
      "lazygrad",
      ...peers,
      ...(peers.length > 0 ? ["peer / ours", "target ratio"] : []),
      "share of the limit",
      THREADED,
      ...(workloads.some(({ architecture, gpt }) => architecture || gpt) ? ["memory"] : []),
    ]);
    const notes = new Set([versions]);
    for (const workload of workloads) {
      const result = await race(entrants, workload, settings, notes);
      // In a browser the aim is that no peer is ahead.
      print(rowOf(workload, result, peers, hostName === "node" ? workload.target : 1));
    }
    console.log(`\n${[...notes].map((note) => `- ${note}`).join("\n")}`);
  } finally {
    await host.close();
  }
}
