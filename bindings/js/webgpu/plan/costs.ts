// What a plan costs, given how often each of its bodies runs.
import { bodiesOf, costOf, type RunReport } from "../../session/report.ts";
import type { Body, Plan } from "./plan.ts";

/** The sum over a plan's bodies of something that each has for each time it runs. */
export function totalOf(
  { bodies }: Plan,
  runsOf: (body: Body) => number,
  amount: (body: Body) => number,
): number {
  return bodies.reduce((sum, body) => sum + runsOf(body) * amount(body), 0);
}

export function reportOn(plan: Plan, runsOf: (body: Body) => number): Omit<RunReport, "ms"> {
  const { graph } = plan;
  const idsOf = ({ evaluated }: Body) => evaluated.map(({ place }) => place);
  const [own, ...bodies] = plan.bodies;
  const facts = {
    ids: Int32Array.from(idsOf(own)),
    bodies: bodies.map((body) => ({
      owner: body.owner?.place as number,
      ids: idsOf(body),
      runs: runsOf(body),
      results: 0,
    })),
    kernels: plan.kernels.length,
    flops: totalOf(plan, runsOf, ({ flops }) => flops),
    peakBytes: plan.arenaBytes,
    communicatedBytes: totalOf(
      plan,
      ({ expectedRuns }) => expectedRuns,
      (body) => body.communicatedBytes,
    ),
    resultTypes: [],
  };
  return { ...costOf(facts, graph), kernels: facts.kernels, bodies: bodiesOf(facts, graph) };
}
