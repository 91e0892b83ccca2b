// A shader cannot throw. A check that finds a bad element writes it to the status instead, and every later dispatch
// begins by reading the status and giving up. The schedule changes no variable before its last check.
import type { Step } from "../../session/schedule.ts";
import { STATUS, sizeOf, wordsOf } from "../views.ts";
import { formula } from "../wgsl/formulas.ts";
import { THREADS } from "../wgsl/shader.ts";
import type { Job } from "./job.ts";

/** One workgroup does it all, so that its threads can agree on the first bad element. `number` counts from 1. */
export function check(job: Job, { least, most, excludesZero }: Step["bounds"], number: number): void {
  const [x] = job.inputs;
  const { dtype } = x;
  job.dispatch((shader) => {
    shader.declare("var<workgroup> first_bad: atomic<u32>; // with its bits flipped, so that 0 means none");
    const status = shader.array("status", STATUS, "u32", true);
    const read = shader.read("x", x);
    const demands = [
      formula("less_equal", dtype, shader.element("lowest", dtype, least), "value"),
      formula("less_equal", dtype, "value", shader.element("highest", dtype, most)),
      ...(excludesZero ? [formula("to_bool", dtype, "value")] : []),
    ];
    const main = `for (var i = thread; i < ${shader.uint("count", sizeOf(x.shape))}; i += ${THREADS}) {
        let value = ${read("i")};
        if (!(${demands.join(" && ")})) { atomicMax(&first_bad, ~i); }
      }
      workgroupBarrier();
      let i = ~atomicLoad(&first_bad);
      if (thread == 0 && i != 0xffffffff && ${status}[0] == 0) {
        let words = ${wordsOf(dtype) === 2 ? read("i") : `vec2u(bitcast<u32>(${read("i")}), 0)`};
        ${status}[0] = ${shader.uint("number", number)};
        ${status}[1] = i;
        ${status}[2] = words.x;
        ${status}[3] = words.y;
      }`;
    return { groups: 1, threads: THREADS, main };
  });
}
