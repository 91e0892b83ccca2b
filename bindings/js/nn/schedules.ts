// Learning rates that change from step to step. Each is a node that counts the runs that need it.
import { checkCount, checkInteger, checkName, checkNumber, checkOptions } from "../base/arguments.ts";
import { defaultGraph, type Node, nameScope, pow, variable, where } from "../index.ts";
import { onlyInTraining } from "./inference.ts";

export interface ScheduleOptions {
  /** The first steps, over which the rate climbs in a straight line to its full value. 0 by default. */
  warmup?: number;
  /** The scope of the variable `step`, which counts the runs. "schedule" by default. */
  name?: string;
}

export interface DecayOptions extends ScheduleOptions {
  /** How many steps there are in all, the warm-up included. */
  steps: number;
  /** The rate from then on. 0 by default. */
  end?: number;
}

/** `after` gives the rate from the number of steps since the warm-up. */
function schedule(owner: string, rate: number, given: ScheduleOptions, after: (steps: Node) => Node): Node {
  checkNumber(rate, `The rate of ${owner}`, 0);
  const warmup = checkInteger(given.warmup ?? 0, `The warmup of ${owner}`, 0);
  return nameScope(checkName(given.name ?? "schedule", `The name of ${owner}`), () => {
    const counter = variable(0, { name: "step", dtype: "int32", trainable: false });
    const step = counter.assignAdd(onlyInTraining("advance", 1, "int32")).cast(defaultGraph().dtype); // from 1
    const later = after(step.sub(warmup + 1));
    return (warmup > 0 ? where(step.lessEqual(warmup), step.mul(rate / warmup), later) : later).named("rate");
  });
}

/** `curve` falls from 1 to 0 as its argument rises from 0 to 1. */
function decay(owner: string, rate: number, options: DecayOptions, curve: (done: Node) => Node): Node {
  const given = checkOptions(options, ["steps", "warmup", "end", "name"], owner);
  const warmup = checkInteger(given.warmup ?? 0, `The warmup of ${owner}`, 0);
  const length =
    checkInteger(given.steps, `The steps of ${owner}, which include its warm-up,`, Math.max(warmup, 1)) -
    warmup;
  const end = checkNumber(given.end ?? 0, `The end of ${owner}`, 0);
  return schedule(owner, rate, given, (steps) =>
    curve(where(steps.less(length), steps.div(Math.max(length, 1)), 1))
      .mul(rate - end)
      .add(end),
  );
}

/** A rate that falls along half a cosine. */
export function cosineSchedule(rate: number, options: DecayOptions): Node {
  checkCount("nn.cosineSchedule", arguments, 2);
  return decay("nn.cosineSchedule", rate, options, (done) => done.mul(Math.PI).cos().add(1).div(2));
}

/** A rate that falls in a straight line. */
export function linearSchedule(rate: number, options: DecayOptions): Node {
  checkCount("nn.linearSchedule", arguments, 2);
  return decay("nn.linearSchedule", rate, options, (done) => done.neg().add(1));
}

/** A rate that is multiplied by `factor` (default 0.1) after each `every` steps. */
export function stepSchedule(
  rate: number,
  options: ScheduleOptions & { every: number; factor?: number },
): Node {
  checkCount("nn.stepSchedule", arguments, 2);
  const given = checkOptions(options, ["every", "factor", "warmup", "name"], "nn.stepSchedule");
  const every = checkInteger(given.every, "The option every of nn.stepSchedule", 1);
  const factor = checkNumber(given.factor ?? 0.1, "The factor of nn.stepSchedule", 0);
  return schedule("nn.stepSchedule", rate, given, (steps) => pow(factor, steps.floorDivide(every)).mul(rate));
}
