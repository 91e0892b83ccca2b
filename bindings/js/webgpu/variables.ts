// Who has the newest value of each variable of a graph.
//
// A run is called now and carried out later, while the program goes on and may write variables in between. So each
// write from the CPU starts a new history of its variable. A run takes note of the histories when it is called, and
// works with those when its turn comes: it never sees a later write, and never undoes one.
import { LazygradError, show } from "../base/errors.ts";
import { NODE_INFO } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { staging } from "../engine/staging.ts";
import type { DeviceCopies, Graph, Node, Storage } from "../graph/graph.ts";
import type { Shape } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { readTensor, stageTensor } from "../values/transfer.ts";
import type { Gpu } from "./gpu.ts";
import { bytesOf, fromWords, toWords } from "./views.ts";

const MOST_REQUESTS_KEPT = 64;
const ASSIGNMENTS = ["assign", "assign_add", "assign_sub"];

/** A variable's life since the CPU last wrote it. */
class History {
  /** The sessions whose buffers have its newest value. */
  holders = new Set<Gpu>();
  isChangedOnGpu = false;
  /** The runs that have been called and have not ended. */
  readonly waiting = new Set<{ gpu: Gpu; writes: boolean }>();
  /** The CPU's value, for those runs, in case the program writes over it first. */
  saved: Tensor | undefined;

  /** A session that was deleted, or lost its device, has taken its changes with it. */
  get holder(): Gpu | undefined {
    return [...this.holders].find((gpu) => gpu.isOpen);
  }

  get isAhead(): boolean {
    return this.isChangedOnGpu && this.holder !== undefined;
  }
}

/** What one run may do with its variables. */
export interface Claim {
  /** Brings the GPU's copies up to date, and gives the bytes that this moved. */
  upload(): Promise<number>;
  release(hasSucceeded: boolean): void;
}

const valueOnCpu = (variable: Node) =>
  variable.describe((info) => readTensor(info + NODE_INFO.value) as Tensor);

const bytesOnGpu = ({ dtype, shape }: Node): number => bytesOf(dtype, shape as Shape);

async function download(gpu: Gpu, variables: readonly Node[]): Promise<Tensor[]> {
  const copies = await gpu.download(variables.map((home) => ({ home, offset: 0, bytes: bytesOnGpu(home) })));
  return variables.map(({ dtype, shape }, index) =>
    makeTensor(fromWords(dtype, copies[index]), shape as Shape, dtype),
  );
}

/** The variables whose old values a run on the CPU reads, and those that it assigns. */
function variablesUsed(fetches: readonly Node[], fed: readonly Node[]): { read: Node[]; written: Node[] } {
  const [needed, cut] = [new Set(fetches), new Set(fed)];
  const use = { read: [] as Node[], written: [] as Node[] };
  for (const node of needed) {
    if (cut.has(node)) continue;
    if (node.kind === "variable") use.read.push(node);
    const assigns = ASSIGNMENTS.includes(node.kind) && !node.custom;
    if (assigns) use.written.push(node.inputs[0]);
    if (assigns && node.kind !== "assign") use.read.push(node.inputs[0]);
    for (const input of [...node.inputs.slice(Number(assigns)), ...node.controlInputs]) needed.add(input);
  }
  return use;
}

export class Variables implements DeviceCopies {
  /** What each session does when the graph is deleted. */
  readonly onDelete = new Map<Gpu, () => void>();
  readonly #histories = new Map<Node, History>();
  readonly #uses = new Map<string, ReturnType<typeof variablesUsed> & { fetches: readonly Node[] }>();

  static of(graph: Graph): Variables {
    graph.copies ??= new Variables();
    return graph.copies as Variables;
  }

  beforeRead(variable: Node): void {
    const history = this.#histories.get(variable);
    if (!history?.isAhead && ![...(history?.waiting ?? [])].some(({ gpu, writes }) => writes && gpu.isOpen))
      return;
    const message = `The GPU has a newer value of ${show(variable.name)}. Bring it back first, with await session.sync().`;
    throw new LazygradError("device", message, { node: variable });
  }

  beforeRun(fetches: readonly Node[], fed: readonly Node[]): readonly Node[] {
    if (this.#histories.size === 0) return [];
    const key = [fetches, fed].map((nodes) => nodes.map(({ id }) => id)).join(";");
    let use = this.#uses.get(key);
    if (!use?.fetches.every((node, index) => node === fetches[index])) {
      if (this.#uses.size === MOST_REQUESTS_KEPT) this.#uses.clear();
      use = { ...variablesUsed(fetches, fed), fetches };
      this.#uses.set(key, use);
    }
    for (const variable of use.read) this.beforeRead(variable);
    return use.written;
  }

  afterWrite(variable?: Node): void {
    if (variable) this.#histories.delete(variable);
    else this.#histories.clear();
  }

  storageOf(variable: Node): Partial<Storage> | undefined {
    if (!this.#histories.get(variable)?.holder) return undefined;
    return { device: "webgpu", nbytes: bytesOnGpu(variable), alignment: 64 };
  }

  delete(): void {
    for (const cleanUp of this.onDelete.values()) cleanUp();
    this.onDelete.clear();
    this.#histories.clear();
    this.#uses.clear();
  }

  /** Call it when the run is called, with each variable that it uses and whether it changes it. */
  claim(gpu: Gpu, variables: ReadonlyMap<Node, boolean>): Claim {
    const claims = Array.from(variables, ([variable, writes]) => {
      const history = this.#histories.get(variable) ?? new History();
      if (!history.isAhead && !history.holders.has(gpu)) history.saved ??= valueOnCpu(variable);
      return { variable, history, gpu, writes };
    });
    for (const claim of claims) {
      this.#histories.set(claim.variable, claim.history);
      claim.history.waiting.add(claim);
    }
    return {
      async upload() {
        let bytes = 0;
        for (const { variable, history } of claims) {
          if (history.holders.has(gpu)) continue;
          const other = history.isAhead ? history.holder : undefined;
          const [value] = other ? await download(other, [variable]) : [history.saved ?? valueOnCpu(variable)];
          await gpu.upload(variable, toWords(value.dtype, value.data));
          history.isChangedOnGpu = other !== undefined;
          history.holders.add(gpu);
          bytes += bytesOnGpu(variable) * (other ? 2 : 1);
        }
        return bytes;
      },
      release(hasSucceeded) {
        for (const claim of claims) {
          const { history, writes } = claim;
          history.waiting.delete(claim);
          if (history.waiting.size === 0) history.saved = undefined;
          if (hasSucceeded && writes)
            Object.assign(history, { holders: new Set([gpu]), isChangedOnGpu: true, saved: undefined });
        }
      },
    };
  }

  /** Call it when sync() is called. It gives the work to do when the runs before that have ended. */
  prepareSync(): () => Promise<void> {
    const histories = [...this.#histories];
    return async () => {
      const isWanted = (variable: Node, history: History) =>
        history.isAhead && this.#histories.get(variable) === history;
      for (const gpu of new Set(histories.map(([, history]) => history.holder))) {
        const held = histories.filter(
          ([variable, history]) => history.holder === gpu && isWanted(variable, history),
        );
        if (!gpu || held.length === 0) continue;
        const values = await download(
          gpu,
          held.map(([variable]) => variable),
        );
        for (const [index, [variable, history]] of held.entries()) {
          if (!isWanted(variable, history)) continue;
          const { graph, id, dtype } = variable;
          staging(() =>
            checkStatus(
              engine().lg_set_variable(graph.pointer, id, stageTensor(values[index], dtype, "A variable")),
              graph,
            ),
          );
          history.isChangedOnGpu = false;
          if (history.waiting.size > 0) history.saved = values[index];
        }
      }
    };
  }
}
