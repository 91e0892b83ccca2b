// Gives places on the GPU to the buffers of one schedule, and adds dispatches for its steps.
//
// The arena is used as a stack. A schedule's buffers come first, at the offsets that the planner chose. Above them is
// room for whichever step is running: its scratch memory, or the frame of its body.
import { ARRAY_TYPES, type DType } from "../../base/dtype.ts";
import { LazygradError, show } from "../../base/errors.ts";
import type { Node } from "../../graph/graph.ts";
import type { Buffer, Operand, Schedule, Step } from "../../session/schedule.ts";
import type { Job } from "../kernels/job.ts";
import { ALIGNMENT, type Place, roundUp, STATUS, toWords, type View, viewOf, wordsOf } from "../views.ts";
import { type Binding, type Launch, Shader } from "../wgsl/shader.ts";
import type { Command, Plan, Site } from "./plan.ts";

export interface Settings {
  optimize: boolean;
  checkNumerics: boolean;
  limits: GPUSupportedLimits;
  /** Whether a large constant is on the GPU already. */
  holds(constant: Node): boolean;
}

/**
 * SMALL_VALUE_BYTES of src/schedule. A smaller constant may be folded from one plan's shapes. A larger one is the same
 * in every plan that has its node, and so gets a buffer that they share.
 */
export const MOST_TABLE_CONSTANT_BYTES = 4096;

/** WebGPU cannot bind an empty range, so empty values stand at the start of the table, which is left blank. */
const NOTHING: Place = { home: "table", offset: 0, bytes: 16 };

/** A step has more operands than a shader can bind. The plan is then made again, with shorter programs. */
export class TooManyBindings extends LazygradError {}

export function tooLarge(what: string, bytes: number, limit: number, node?: Node): LazygradError {
  const message = `${what} needs a GPU buffer of ${bytes} bytes, and this device's limit is ${limit}.`;
  return new LazygradError("limit", message, { node });
}

export class Frame {
  readonly plan: Plan;
  readonly settings: Settings;
  /** The step whose body this is. */
  readonly owner: Site | undefined;
  /** Of the innermost loop around it. */
  readonly clock: View | undefined;
  feeds: View[] = [];
  /** Where job() adds dispatches. */
  commands: Command[] = [];
  /** The arena is free from here on. */
  top: number;
  readonly #base: number;
  readonly #constants = new Map<Buffer, Pick<View, "place" | "literal">>();

  constructor(plan: Plan, settings: Settings, schedule: Schedule, outer?: Frame, owner?: Site) {
    this.plan = plan;
    this.settings = settings;
    this.owner = owner;
    this.clock = owner?.clock ?? outer?.clock;
    this.#base = this.top = outer?.top ?? 0;
    this.push(schedule.arenaBytes);
  }

  push(bytes: number): Place {
    const offset = this.top;
    this.top += roundUp(bytes, ALIGNMENT);
    this.plan.arenaBytes = Math.max(this.plan.arenaBytes, this.top);
    return bytes ? { home: "arena", offset, bytes } : NOTHING;
  }

  view({ buffer, dtype, shape, strides, offset }: Operand): View {
    const type = { dtype: dtype as DType, shape, strides, offset, origin: buffer?.node };
    if (buffer?.home === "feed") {
      const feed = this.feeds[buffer.index];
      return { ...feed, ...type, offset: feed.offset + offset, origin: undefined };
    }
    if (!buffer?.bytes) return { ...type, place: NOTHING, matrix: buffer?.matrix };
    const { home, node } = buffer;
    if (home === "arena")
      return { ...type, place: { home, offset: this.#base + buffer.offset, bytes: buffer.bytes } };
    const bytes = buffer.bytes * (dtype === "bool" ? 4 : 1);
    const own = { ...type, place: { home: node, offset: 0, bytes } };
    if (bytes > this.settings.limits.maxBufferSize)
      throw tooLarge(show(node.name), bytes, this.settings.limits.maxBufferSize, node);
    if (home === "variable") {
      if (!this.plan.variables.has(node)) this.plan.variables.set(node, false);
      return own;
    }
    const words = () => toWords(type.dtype, new ARRAY_TYPES[type.dtype]((buffer.data as Uint8Array).buffer));
    if (buffer.bytes > MOST_TABLE_CONSTANT_BYTES) {
      if (buffer.data && !this.plan.constants.has(node)) this.plan.constants.set(node, words());
      return own;
    }
    const known = this.#constants.get(buffer) ?? this.#addConstant(type.dtype, words());
    this.#constants.set(buffer, known);
    return { ...type, ...known };
  }

  /** The same, for a value that a step writes. */
  output(operand: Operand): View {
    const view = this.view(operand);
    if (typeof view.place.home === "object") this.plan.variables.set(view.place.home, true);
    return view;
  }

  job(step: Step): Job {
    const { kind, node, attributes, instructions, stream } = step;
    const shaders: string[] = [];
    return {
      kind,
      node,
      attributes,
      instructions,
      inputs: step.inputs.map((input) => this.view(input)),
      outputs: step.outputs.map((output) => this.output(output)),
      programInputs: step.programInputs.map((input) => this.view(input)),
      result: step.result ? this.output(step.result) : viewOf(NOTHING, "bool", [0]),
      stream: stream === null ? undefined : this.plan.streams.get(stream),
      clock: this.clock?.place,
      shaders,
      dispatch: (write) => shaders.push(...this.dispatch(node, write)),
      scratch: (bytes) => this.push(bytes),
      constant: ({ dtype, shape, data }) => ({
        ...viewOf(NOTHING, dtype, shape),
        ...this.#addConstant(dtype, toWords(dtype, data)),
      }),
    };
  }

  /** Gives the WGSL of the dispatch, unless that had no threads and was left out. */
  dispatch(node: Node, write: (shader: Shader) => Launch): string[] {
    const shader = new Shader();
    const launch = write(shader);
    if (launch.groups === 0) return [];
    const { wgsl, arrays, isGuarded } = shader.finish(launch);
    const { maxStorageBufferBindingSize: mostBytes, maxStorageBuffersPerShaderStage: mostArrays } =
      this.settings.limits;
    if (arrays.length > mostArrays) {
      const message = `${show(node.name)} needs ${arrays.length} GPU buffers at once, and this device's limit is ${mostArrays}.`;
      throw new TooManyBindings("limit", message, { node });
    }
    const largest = Math.max(...arrays.map(({ place }) => place.bytes));
    if (largest > mostBytes) throw tooLarge(show(node.name), largest, mostBytes, node);
    const uniforms = [this.#addToTable(Uint32Array.from(shader.parameters)), ...(isGuarded ? [STATUS] : [])];
    const bindings = [...uniforms.map((place): Binding => ({ place, type: "uniform" })), ...arrays];
    const dispatch = { wgsl, bindings, groups: launch.groups };
    this.commands.push(dispatch);
    this.plan.dispatches.push(dispatch);
    return [wgsl];
  }

  #addConstant(dtype: DType, words: Uint32Array): Pick<View, "place" | "literal"> {
    if (words.length === 0) return { place: NOTHING };
    const isSingle = words.length === wordsOf(dtype);
    return { place: this.#addToTable(words), literal: isSingle ? words : undefined };
  }

  #addToTable(words: Uint32Array): Place {
    const offset = this.plan.tableBytes;
    this.plan.table.push({ offset, words });
    this.plan.tableBytes += roundUp(words.byteLength, ALIGNMENT);
    return { home: "table", offset, bytes: roundUp(words.byteLength, 16) };
  }
}
