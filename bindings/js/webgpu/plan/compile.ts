// From a request to a plan. The engine's planner fuses, orders and lays out the steps for a description of the GPU,
// and each step then becomes dispatches, or a visit to the CPU.
import { RUN_CHECK_NUMERICS } from "../../engine/abi.ts";
import { signatureOf } from "../../engine/signatures.ts";
import { type Graph, type Node, SOURCE_KINDS } from "../../graph/graph.ts";
import { type Schedule, type Step, scheduleOf, type Target } from "../../session/schedule.ts";
import { SparseTensor } from "../../values/sparse.ts";
import type { Value } from "../engine-calls.ts";
import { check } from "../kernels/check.ts";
import type { Job } from "../kernels/job.ts";
import { copy } from "../kernels/moves.ts";
import { canShareDispatch, hasFormulas, runPrograms } from "../kernels/program.ts";
import { KERNELS, kernelFor } from "../kernels/table.ts";
import type { GpuKernel } from "../reports.ts";
import { ALIGNMENT, bytesOf, viewOf } from "../views.ts";
import { addControl, type BodyCompiler } from "./control.ts";
import { Frame, MOST_TABLE_CONSTANT_BYTES, type Settings, TooManyBindings, tooLarge } from "./frame.ts";
import { onCpu } from "./host.ts";
import type { Body, Plan, Site } from "./plan.ts";

export interface Request {
  graph: Graph;
  fetches: readonly Node[];
  fed: readonly Node[];
  values: readonly Value[];
}

/** Most inputs of a long program are single numbers, which need no binding. So the first attempt is hopeful. */
const HOPEFUL_PROGRAM_INPUTS = 24;
/** With no more queries than this, as when decoding with a cache, a thread for each would leave the GPU idle. */
const FEW_QUERIES = 4;
const CALLS_BACK = ["custom", "cond", "scan", "while_loop"];

/** A composite without a kernel becomes its parts. Any other op is accepted, since the CPU can stand in. */
function abilitiesFor(kind: string): ReturnType<Target["kernel"]> {
  const signature = signatureOf(kind);
  const isPrimitive = signature?.form === "primitive" && !signature.flags.includes("unlisted");
  return KERNELS[kind] ?? (isPrimitive || CALLS_BACK.includes(kind) ? {} : undefined);
}

function everyStep({ steps }: Schedule): Step[] {
  return steps.flatMap((step) => [step, ...step.bodies.flatMap((body) => (body ? everyStep(body) : []))]);
}

function schedule(request: Request, settings: Settings, mostProgramInputs: number): Schedule {
  const { graph, fetches, fed, values } = request;
  const scheduleWith = (kernel: Target["kernel"]) =>
    scheduleOf(
      fetches,
      fed.map((node, index) => [node, values[index]]),
      {
        graph,
        effort: settings.optimize ? "fast" : "plain",
        flags: settings.checkNumerics ? RUN_CHECK_NUMERICS : 0,
        target: {
          kernel,
          alignment: ALIGNMENT,
          mostSlots: 64,
          mostProgramInputs,
          overwritesInputs: true,
          boolBytes: 4,
          holds: ({ node, bytes }) => bytes > MOST_TABLE_CONSTANT_BYTES && settings.holds(node),
        },
      },
    );
  const first = scheduleWith(abilitiesFor);
  const attentions = everyStep(first).filter(
    ({ kind, action }) => action === "kernel" && kind.startsWith("attention"),
  );
  const isDecoding = attentions.every(
    ({ kind, inputs }) => kind === "attention" && (inputs[0].shape.at(-2) as number) <= FEW_QUERIES,
  );
  if (attentions.length === 0 || !isDecoding) return first;
  return scheduleWith((kind) => (kind === "attention" ? undefined : abilitiesFor(kind)));
}

/** As the CPU's explain() gives it. */
function describe(step: Step, { result }: Job): Omit<GpuKernel, "device" | "shaders"> {
  const { action, nodes, kind, flops } = step;
  const name =
    action === "program" && nodes.length > 1
      ? "elementwise"
      : SOURCE_KINDS.includes(kind)
        ? "copy"
        : step.node.kind;
  const { home, offset, bytes } = result.place;
  const place = typeof home === "object" ? "variable" : "arena";
  return { name, nodes, flops, buffer: { place, offset, bytes: home === "table" ? 0 : bytes } };
}

function addCheck(step: Step, job: Job, site: Site, { plan, commands }: Frame): void {
  const { dtype } = job.inputs[0];
  if (dtype === "float64") commands.push(onCpu(step, job, site));
  else check(job, step.bounds, plan.checks.push({ site, bounds: step.bounds, dtype }));
}

/** Adds the commands of any step but a check or a program for the GPU, and returns where it runs. */
function addWork(step: Step, job: Job, site: Site, frame: Frame, body: Body): GpuKernel["device"] {
  if (step.bodies.length > 0) {
    const compileBody: BodyCompiler = (inner, feeds, owner, times) => {
      const innerFrame = new Frame(frame.plan, frame.settings, inner, frame, owner);
      innerFrame.feeds = feeds;
      return addBody(inner, innerFrame, times * body.expectedRuns);
    };
    return addControl({ step, job, frame, site, compileBody }) ? "webgpu" : "cpu";
  }
  const kernel = step.action === "kernel" ? kernelFor(job) : undefined;
  if (step.action === "copy") copy(job, job.inputs[0], job.result);
  else if (kernel) kernel(job);
  else frame.commands.push(onCpu(step, job, site, frame.clock));
  return step.action === "copy" || kernel ? "webgpu" : "cpu";
}

function addSteps(steps: readonly Step[], frame: Frame, body: Body): void {
  const { plan, settings, top } = frame;
  // Programs wait here for as long as the next can share their dispatch, and so their list of shaders.
  let waiting: Job[] = [];
  const dispatchWaiting = () => {
    if (waiting.length > 0) runPrograms(waiting);
    waiting = [];
  };
  for (const step of steps) {
    const job = frame.job(step);
    const site = { node: step.node, owner: frame.owner };
    const isGpuProgram = step.action === "program" && hasFormulas(job);
    const mostBindings = settings.limits.maxStorageBuffersPerShaderStage;
    if (!isGpuProgram || !settings.optimize || !canShareDispatch(waiting, job, mostBindings))
      dispatchWaiting();
    if (isGpuProgram) waiting.push(job);
    if (step.action === "check") {
      addCheck(step, job, site, frame);
      continue;
    }
    const device = isGpuProgram ? "webgpu" : addWork(step, job, site, frame, body);
    plan.kernels.push({ ...describe(step, job), device, shaders: (waiting[0] ?? job).shaders });
    body.flops += step.flops;
    frame.top = top;
  }
  dispatchWaiting();
}

function addBody(schedule: Schedule, frame: Frame, expectedRuns: number): Body {
  const { evaluated, counts, communicatedBytes } = schedule;
  const { commands } = frame;
  const results = schedule.results.map((result) => frame.view(result));
  const body = {
    evaluated,
    counts,
    communicatedBytes,
    commands,
    results,
    expectedRuns,
    flops: 0,
    owner: frame.owner?.node,
  };
  frame.plan.bodies.push(body);
  addSteps(schedule.steps, frame, body);
  for (const { variable, buffer, value } of schedule.commits) {
    const to = frame.output({ ...value, buffer, offset: 0 });
    copy({ dispatch: (write) => frame.dispatch(variable, write) }, frame.view(value), to);
  }
  return body;
}

function planFrom(schedule: Schedule, { graph, values }: Request, settings: Settings): Plan {
  const plan: Plan = {
    graph,
    bodies: [],
    dispatches: [],
    kernels: [],
    checks: [],
    feeds: [],
    streams: new Map(),
    variables: new Map(),
    constants: new Map(),
    table: [],
    tableBytes: ALIGNMENT,
    arenaBytes: 0,
  };
  const frame = new Frame(plan, settings, schedule);
  const read = new Set(
    schedule.buffers
      .filter(({ home, lastStep }) => home === "feed" && lastStep >= 0)
      .map(({ index }) => index),
  );
  frame.feeds = plan.feeds = values.map((value, index) => {
    const { dtype, shape } = value;
    if (value instanceof SparseTensor) return { ...viewOf(frame.push(0), dtype, shape), matrix: index };
    return viewOf(frame.push(read.has(index) ? bytesOf(dtype, shape) : 0), dtype, shape);
  });
  for (const index of schedule.streams) plan.streams.set(index, frame.push(16));
  addBody(schedule, frame, 1);
  const bytes = Math.max(plan.arenaBytes, plan.tableBytes);
  const { maxBufferSize } = settings.limits;
  if (bytes > maxBufferSize) throw tooLarge("This run", bytes, maxBufferSize);
  return plan;
}

export function compile(request: Request, settings: Settings): Plan {
  const { limits } = settings;
  try {
    return planFrom(schedule(request, settings, HOPEFUL_PROGRAM_INPUTS), request, settings);
  } catch (error) {
    if (!(error instanceof TooManyBindings)) throw error;
    // Behind a product, a program shares the bindings with two factors.
    return planFrom(
      schedule(request, settings, limits.maxStorageBuffersPerShaderStage - 2),
      request,
      settings,
    );
  }
}
