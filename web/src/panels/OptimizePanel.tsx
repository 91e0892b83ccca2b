import type { JSX } from "preact";
import { PASSES, type Pass } from "../document/types";
import { formatCount, formatScaled, plural } from "../model/format";
import type { Cost, CostView } from "../model/views";
import { look } from "../state/documents";
import { runIsSecret } from "../state/fetches";
import { doc, observation } from "../state/store";
import { Check } from "../widgets/fields";
import { DeviceChoice } from "./DeviceChoice";
import { KernelList } from "./KernelList";

const DESCRIPTIONS: Record<Pass, [title: string, effect: string]> = {
  fold: ["Constant folding", "Work out constant parts once."],
  cse: ["Common subexpressions (CSE)", "Compute a repeated expression once."],
  simplify: ["Simplification", "Drop steps that change nothing."],
};

const bytes = (count: number) => formatScaled(count, 1024, [" B", " KiB", " MiB", " GiB"]);

const MEASURES: [title: string, key: keyof Cost, format: (amount: number) => string][] = [
  ["Nodes", "nodes", formatCount],
  ["Kernels", "kernels", formatCount],
  ["FLOPs", "flops", (count) => formatScaled(count, 1000, ["", " k", " M", " G"])],
  ["Peak bytes", "peakBytes", bytes],
  ["Bytes sent", "communicatedBytes", bytes],
];

function Costs({ costs }: { costs: CostView }): JSX.Element {
  const { gpu, gpuFailure } = costs;
  const columns = [costs.written, costs.rewritten, costs.compiled];
  const measures = MEASURES.filter(
    ([, key]) => key !== "communicatedBytes" || columns.some((cost) => cost[key] > 0),
  );
  return (
    <>
      <table class="costs">
        <thead>
          <tr>
            <td />
            <th scope="col">As written</th>
            <th scope="col">With passes</th>
            <th scope="col">{gpu ? "On the GPU" : "Compiled"}</th>
          </tr>
        </thead>
        <tbody>
          {measures.map(([title, key, format]) => (
            <tr key={key}>
              <th scope="row">{title}</th>
              {columns.map((cost, index) => (
                <td key={index}>{format(cost[key])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {Boolean(observation.value?.run.bodyRuns.size) && (
        <p class="muted small">
          Nodes and FLOPs count a body each time it ran. Kernels count it once, even if it did not run.
        </p>
      )}
      {gpu && (
        <p class="muted small" data-readout="transfers">
          On the GPU, each run moves <b>{bytes(gpu.transferredBytes)}</b> there and back, launches{" "}
          {plural(gpu.dispatches, "shader")} and waits for {plural(gpu.submissions, "answer")}. Variables stay
          there.
        </p>
      )}
      {gpuFailure && <p class="callout">{gpuFailure}</p>}
      <KernelList costs={costs} />
    </>
  );
}

export function OptimizePanel(): JSX.Element {
  const { passes } = doc.value.settings;
  const seen = runIsSecret.value ? null : observation.value;
  const removedBy = (pass: Pass) =>
    [...(seen?.run.fates.values() ?? [])].filter((fate) => fate.pass === pass && fate.removed).length;
  return (
    <>
      <div class="passes">
        {PASSES.map((pass) => (
          <div key={pass} class="row spread top">
            <Check
              checked={passes.includes(pass)}
              onChange={(on) =>
                look({ passes: PASSES.filter((other) => (other === pass ? on : passes.includes(other))) })
              }
            >
              <b>{DESCRIPTIONS[pass][0]}</b>
              <small class="muted">{DESCRIPTIONS[pass][1]}</small>
            </Check>
            {seen && passes.includes(pass) && <span class="badge">−{removedBy(pass)}</span>}
          </div>
        ))}
      </div>
      <DeviceChoice />
      {seen?.costs ? (
        <Costs costs={seen.costs} />
      ) : (
        <p class="empty">
          {runIsSecret.value
            ? "Answer the question to see what this run costs."
            : "Fetch a node to see what its run costs."}
        </p>
      )}
    </>
  );
}
