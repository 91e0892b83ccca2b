// All that one session owns on a device: its buffers, and the bind groups that tie them to pipelines.
import { LazygradError } from "../base/errors.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { pipelineFor } from "./pipelines.ts";
import type { Dispatch, Plan } from "./plan/plan.ts";
import { type Home, type Place, STATUS } from "./views.ts";

// The flags of GPUBufferUsage and GPUMapMode, which are not globals in Node.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const FOR_SHADERS = STORAGE | UNIFORM | COPY_SRC | COPY_DST;

/** A dispatch that is ready to be encoded. */
export interface Bound {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
}

export class Gpu {
  readonly device: GPUDevice;
  /** Why it can no longer be used. */
  #end: { code: "deleted" | "device"; message: string } | undefined;
  readonly #buffers = new Set<GPUBuffer>();
  #arena: GPUBuffer | undefined;
  #status: GPUBuffer | undefined;
  /** The only kind of buffer that JavaScript can read. It is missing while it is in use. */
  #readback: GPUBuffer | undefined;
  readonly #tables = new Map<Plan, GPUBuffer>();
  /** They refer to the arena, and go when that is replaced. */
  readonly #bound = new Map<Plan, Map<Dispatch, Bound>>();
  /** The buffers of variables and large constants. They go with their graph, even one that is only dropped. */
  readonly #ofNodes = new WeakMap<Node, GPUBuffer>();
  readonly #ofGraphs = new WeakMap<Graph, GPUBuffer[]>();
  readonly #droppedGraphs = new FinalizationRegistry<GPUBuffer[]>((buffers) => this.#freeAll(buffers));

  constructor(device: GPUDevice) {
    this.device = device;
    // A closure would keep this alive for as long as the device.
    void device.lost.then(Gpu.#onLoss.bind(undefined, new WeakRef(this)));
  }

  static #onLoss(weak: WeakRef<Gpu>, { message }: GPUDeviceLostInfo): void {
    const gpu = weak.deref();
    if (gpu) gpu.#lose(message);
  }

  get isOpen(): boolean {
    return !this.#end;
  }

  /** Throws if the session was deleted or its device lost. */
  checkOpen(): void {
    if (this.#end) throw new LazygradError(this.#end.code, this.#end.message);
  }

  holds(node: Node): boolean {
    return this.#ofNodes.has(node);
  }

  bufferOf(home: Home, plan?: Plan): GPUBuffer {
    if (typeof home === "object") return this.#ofNodes.get(home) as GPUBuffer;
    return (
      home === "arena" ? this.#arena : home === "status" ? this.#status : this.#tables.get(plan as Plan)
    ) as GPUBuffer;
  }

  write({ home, offset }: Place, words: Uint32Array): void {
    this.checkOpen();
    if (words.length > 0)
      this.device.queue.writeBuffer(this.bufferOf(home), offset, words as Uint32Array<ArrayBuffer>);
  }

  /** Fills a variable's or a large constant's own buffer, which it makes first if need be. */
  async upload(node: Node, words: Uint32Array): Promise<void> {
    const { graph } = node;
    if (!this.holds(node)) {
      const buffer = await this.#allocate(words.byteLength, FOR_SHADERS);
      const siblings = this.#ofGraphs.get(graph) ?? [];
      if (siblings.push(buffer) === 1) this.#droppedGraphs.register(graph, siblings);
      this.#ofGraphs.set(graph, siblings);
      this.#ofNodes.set(node, buffer);
    }
    this.write({ home: node, offset: 0, bytes: words.byteLength }, words);
  }

  /** Makes what a plan needs, unless it is there already. Its variables and large constants must be. */
  async load(plan: Plan): Promise<Map<Dispatch, Bound>> {
    const known = this.#bound.get(plan);
    if (known) return known;
    const pipelines = await this.#watched(() =>
      Promise.all(plan.dispatches.map((item) => pipelineFor(this.device, item))),
    );
    this.#status ??= await this.#allocate(STATUS.bytes, FOR_SHADERS);
    if ((this.#arena?.size ?? 0) < plan.arenaBytes) {
      this.#free(this.#arena);
      this.#arena = undefined;
      this.#bound.clear();
      this.#arena = await this.#allocate(plan.arenaBytes, FOR_SHADERS);
    }
    if (!this.#tables.has(plan)) {
      const table = new Uint32Array(plan.tableBytes / 4);
      for (const { offset, words } of plan.table) table.set(words, offset / 4);
      const buffer = await this.#allocate(plan.tableBytes, FOR_SHADERS);
      this.device.queue.writeBuffer(buffer, 0, table);
      this.#tables.set(plan, buffer);
    }
    const bind = (dispatch: Dispatch, index: number): [Dispatch, Bound] => {
      const { pipeline, layout } = pipelines[index];
      const entries = dispatch.bindings.map(({ place: { home, offset, bytes } }, binding) => ({
        binding,
        resource: { buffer: this.bufferOf(home, plan), offset, size: bytes },
      }));
      return [dispatch, { pipeline, bindGroup: this.device.createBindGroup({ layout, entries }) }];
    };
    const bound = await this.#watched(() => new Map(plan.dispatches.map(bind)));
    this.#bound.set(plan, bound);
    return bound;
  }

  /** Submits what `encoder` holds, with copies of these places behind it, and waits for their bytes. */
  async download(places: readonly Place[], encoder?: GPUCommandEncoder, plan?: Plan): Promise<ArrayBuffer[]> {
    const starts = [0];
    for (const { bytes } of places) {
      const end = starts[starts.length - 1] + bytes;
      if (end > this.device.limits.maxBufferSize) break;
      starts.push(end);
    }
    const total = starts.pop() as number;
    let readback = this.#readback;
    this.#readback = undefined;
    if (!readback || readback.size < total) {
      this.#free(readback);
      readback = await this.#allocate(total, MAP_READ | COPY_DST);
    }
    const to = readback;
    try {
      await this.#watched(() => {
        const commands = encoder ?? this.device.createCommandEncoder();
        for (const [index, start] of starts.entries()) {
          const { home, offset, bytes } = places[index];
          if (bytes > 0) commands.copyBufferToBuffer(this.bufferOf(home, plan), offset, to, start, bytes);
        }
        this.device.queue.submit([commands.finish()]);
        return to.mapAsync(MAP_READ, 0, total);
      });
    } catch (error) {
      this.#free(to);
      throw error;
    }
    const mapped = to.getMappedRange(0, total);
    const copies = starts.map((start, index) => mapped.slice(start, start + places[index].bytes));
    to.unmap();
    this.#free(this.#readback);
    this.#readback = to;
    const rest = places.slice(starts.length);
    return rest.length > 0 ? [...copies, ...(await this.download(rest, undefined, plan))] : copies;
  }

  unload(plan: Plan): void {
    this.#free(this.#tables.get(plan));
    this.#tables.delete(plan);
    this.#bound.delete(plan);
    if (this.#tables.size > 0) return;
    this.#free(this.#arena);
    this.#arena = undefined;
  }

  forget(graph: Graph): void {
    this.#freeAll(this.#ofGraphs.get(graph) ?? []);
  }

  delete(): void {
    this.#close("deleted", "This session was deleted. Make a new one.");
  }

  #lose(reason: string): void {
    const message = `The GPU device was lost (${reason.trim()}). Variables have the values that they had at the last sync(). Make a new session.`;
    if (this.isOpen) this.#close("device", message);
  }

  #close(code: "deleted" | "device", message: string): void {
    this.#end = { code, message };
    for (const buffer of this.#buffers) this.#free(buffer);
    this.#tables.clear();
    this.#bound.clear();
  }

  #free(buffer: GPUBuffer | undefined): void {
    if (buffer && this.#buffers.delete(buffer)) buffer.destroy();
  }

  #freeAll(buffers: GPUBuffer[]): void {
    for (const buffer of buffers.splice(0)) this.#free(buffer);
  }

  async #allocate(size: number, usage: number): Promise<GPUBuffer> {
    let buffer: GPUBuffer | undefined;
    try {
      return await this.#watched(() => {
        buffer = this.device.createBuffer({ size, usage });
        this.#buffers.add(buffer);
        return buffer;
      }, ` for a buffer of ${size} bytes`);
    } catch (error) {
      this.#free(buffer);
      throw error;
    }
  }

  /** WebGPU's calls do not throw: their errors turn up later, in a scope. Unwatched, they would give stale results. */
  async #watched<T>(calls: () => T | Promise<T>, purpose = ""): Promise<T> {
    this.checkOpen();
    const { device } = this;
    device.pushErrorScope("validation");
    device.pushErrorScope("out-of-memory");
    const outcome = (async () => calls())();
    const [result, ...scopes] = await Promise.allSettled([
      outcome,
      device.popErrorScope(),
      device.popErrorScope(),
    ]);
    const [noMemory, invalid] = scopes.map((scope) => (scope.status === "fulfilled" ? scope.value : null));
    // A loss can abort a wait before it is announced.
    if (result.status === "rejected" && result.reason?.name === "AbortError")
      this.#lose(result.reason.message);
    this.checkOpen();
    if (noMemory)
      throw new LazygradError("memory", `The GPU has no memory left${purpose}.`, { cause: noMemory });
    if (result.status === "fulfilled" && !invalid) return result.value;
    const cause = invalid ?? (result as PromiseRejectedResult).reason;
    throw new LazygradError("device", `The GPU refused the work: ${cause.message}`, { cause });
  }
}
