// One run of a plan. Dispatches pile up in one command buffer, which is submitted only when a value is needed back:
// for most plans that is once, at the end.
import { ARRAY_TYPES } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import type { Stream } from "../graph/raw.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { complaintAbout, type Value } from "./engine-calls.ts";
import type { Bound, Gpu } from "./gpu.ts";
import type { Body, Command, Dispatch, Plan, Runner, Site } from "./plan/plan.ts";
import {
  forEachOffset,
  fromWords,
  isContiguous,
  type Place,
  STATUS,
  sizeOf,
  toWords,
  type View,
  wordsOf,
} from "./views.ts";
import { GRID_WIDTH } from "./wgsl/shader.ts";

/** The bytes from a view's lowest element to its highest, and the number of that lowest. */
function extentOf({ place, dtype, shape, strides, offset, matrix }: View): Place & { first: number } {
  if (!dtype || matrix !== undefined || sizeOf(shape) === 0) return { ...place, bytes: 0, first: 0 };
  const reach = (side: typeof Math.min) =>
    shape.reduce((sum, length, axis) => sum + side((length - 1) * strides[axis], 0), offset);
  const [first, size] = [reach(Math.min), 4 * wordsOf(dtype)];
  return {
    home: place.home,
    offset: place.offset + first * size,
    bytes: (reach(Math.max) - first + 1) * size,
    first,
  };
}

function tensorFrom(bytes: ArrayBuffer, first: number, view: View): Tensor {
  const { dtype, shape } = view;
  const stored = fromWords(dtype, bytes);
  if (isContiguous(view)) return makeTensor(stored, [...shape], dtype);
  const data = new ARRAY_TYPES[dtype](sizeOf(shape));
  forEachOffset(view, (at, index) => {
    data[index] = stored[at - first];
  });
  return makeTensor(data, [...shape], dtype);
}

export class Run implements Runner {
  /** How often each body has run. */
  readonly entries = new Map<Body, number>();
  dispatches = 0;
  submissions = 0;
  transferredBytes = 0;
  readonly #gpu: Gpu;
  readonly #plan: Plan;
  readonly #feeds: readonly Value[];
  readonly #streams: Map<number, Stream>;
  #bound = new Map<Dispatch, Bound>();
  #recording: { encoder: GPUCommandEncoder; pass: GPUComputePassEncoder } | undefined;

  constructor(gpu: Gpu, plan: Plan, feeds: readonly Value[], streams: Map<number, Stream>) {
    this.#gpu = gpu;
    this.#plan = plan;
    this.#feeds = feeds;
    this.#streams = streams;
  }

  /** The plan's variables must be on the GPU. A group's result is null. */
  async results(): Promise<(Value | null)[]> {
    const [gpu, plan] = [this.#gpu, this.#plan];
    for (const [node, words] of plan.constants) {
      if (!gpu.holds(node)) {
        await gpu.upload(node, words);
        this.transferredBytes += words.byteLength;
      }
      plan.constants.delete(node);
    }
    this.#bound = await gpu.load(plan);
    for (const [index, view] of plan.feeds.entries()) {
      if (view.place.home === "arena") this.write(view, this.#feeds[index] as Tensor);
    }
    for (const [index, place] of plan.streams) {
      const { key, counter } = this.stream(index);
      gpu.write(place, Uint32Array.of(...key, Number(counter & 0xffffffffn), Number(counter >> 32n)));
    }
    await this.enter(plan.bodies[0]);
    return this.read(plan.bodies[0].results);
  }

  async perform(commands: readonly Command[]): Promise<void> {
    for (const command of commands) {
      if (typeof command === "function") await command(this);
      else this.#dispatch(command);
    }
  }

  enter(body: Body): Promise<void> {
    this.entries.set(body, (this.entries.get(body) ?? 0) + 1);
    return this.perform(body.commands);
  }

  async read(views: readonly View[]): Promise<Value[]> {
    const extents = views.map(extentOf);
    const [status, ...copies] = await this.#download([STATUS, ...extents]);
    await this.#checkStatus(status);
    return views.map((view, index) => {
      const { dtype, matrix } = view;
      this.transferredBytes += copies[index].byteLength;
      if (matrix !== undefined) return typeof matrix === "number" ? this.#feeds[matrix] : matrix;
      return dtype && tensorFrom(copies[index], extents[index].first, view);
    });
  }

  write(view: View, { dtype, data }: Tensor): void {
    const words = toWords(dtype, data);
    this.#gpu.write(extentOf(view), words);
    this.transferredBytes += words.byteLength;
  }

  stream(index: number): Stream {
    return this.#streams.get(index) as Stream;
  }

  async fail(site: Site, error: unknown): Promise<never> {
    if (!(error instanceof LazygradError)) throw error;
    let { message } = error;
    for (let at: Site | undefined = site; at; at = at.owner) {
      // Nothing has been dispatched in earnest since the fault, so the clocks stand where they stood.
      const [clock] = at.clock ? await this.#download([at.clock.place]) : [];
      message = `${at.node.name}: ${clock ? `at step ${new Int32Array(clock)[0]}: ` : ""}${message}`;
    }
    const node = error.node ?? site.node;
    const origin = node.graph.origins?.describe(node.id) ?? "";
    throw new LazygradError(error.code, message + origin, {
      node,
      ...("cause" in error && { cause: error.cause }),
    });
  }

  #dispatch(dispatch: Dispatch): void {
    const { pipeline, bindGroup } = this.#bound.get(dispatch) as Bound;
    if (!this.#recording) {
      const encoder = this.#gpu.device.createCommandEncoder();
      this.#recording = { encoder, pass: encoder.beginComputePass() };
    }
    const { pass } = this.#recording;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(Math.min(dispatch.groups, GRID_WIDTH), Math.ceil(dispatch.groups / GRID_WIDTH));
    this.dispatches++;
  }

  #download(places: readonly Place[]): Promise<ArrayBuffer[]> {
    const recording = this.#recording;
    this.#recording = undefined;
    recording?.pass.end();
    this.submissions++;
    return this.#gpu.download(places, recording?.encoder, this.#plan);
  }

  async #checkStatus(status: ArrayBuffer): Promise<void> {
    const [number, position] = new Uint32Array(status);
    if (number === 0) return;
    this.#gpu.write(STATUS, new Uint32Array(4));
    const { site, bounds, dtype } = this.#plan.checks[number - 1];
    const [element] = fromWords(dtype, status.slice(8));
    await this.fail(site, complaintAbout(bounds, Number(element), position));
  }
}
