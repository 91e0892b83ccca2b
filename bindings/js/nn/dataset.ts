// The rows that fit() feeds, checked once and then handed out in batches.
import { LazygradError, show, showShape } from "../base/errors.ts";
import { needsFirst } from "../base/needs-first.ts";
import { type BatchOptions, batches } from "../data/batches.ts";
import { type Feeds, type Graph, type Node, Tensor, tensor, type Value } from "../index.ts";
import { defaultOf } from "../internal.ts";
import { flattenFeeds } from "../session/feeds.ts";

export interface Batch {
  feeds: [Node, Tensor][];
  rows: number;
}

export class Dataset {
  /** How many batches a pass has. */
  readonly length: number;
  readonly #nodes: readonly Node[];
  readonly #tensors: Tensor[];
  readonly #size: number;
  readonly #what: string;

  /** `what` names the data in messages. */
  constructor(graph: Graph, data: Feeds | undefined, what: string, size: number, dropLast: boolean) {
    const { nodes, values } = flattenFeeds(graph, data);
    this.#nodes = nodes;
    this.#size = size;
    this.#what = what;
    this.#tensors = values.map((value, i) =>
      value instanceof Tensor ? value : tensor(value as Value, { dtype: nodes[i].dtype }),
    );
    const counts = this.#tensors.map(({ shape }) => shape[0]);
    const [rows] = counts;
    if (!rows || counts.some((count) => count !== rows)) {
      const got =
        nodes.map(({ name }, i) => `${counts[i] ?? "none"} for ${show(name)}`).join(", ") || "no values";
      throw new LazygradError(
        "feed",
        `${what} needs the same number of rows, 1 or more, for each node, but has ${got}.`,
      );
    }
    this.length = dropLast ? Math.floor(rows / size) : Math.ceil(rows / size);
    if (this.length === 0) {
      throw new LazygradError("feed", `${what} has ${rows} rows, so dropLast leaves no batch of ${size}.`);
    }
    // Otherwise these would come to light only at the end of an epoch.
    for (const [i, node] of nodes.entries()) {
      const { shape } = this.#tensors[i];
      const fits = (size: number | null, axis: number) => axis === 0 || size === null || size === shape[axis];
      if (!node.shape || (node.shape.length === shape.length && node.shape.every(fits))) continue;
      const message = `${what} has ${showShape(shape)} for ${show(node.name)}, which takes ${showShape(node.shape)}.`;
      throw new LazygradError("feed", message, { node });
    }
    for (const taken of [Math.min(size, rows), dropLast ? size : rows % size || size]) {
      const node = nodes.find(({ shape }) => (shape?.[0] ?? taken) !== taken);
      if (!node) continue;
      const advice = "Make its first size null, or give that batchSize and dropLast: true.";
      const message = `${what} has a batch of ${taken}, but ${show(node.name)} takes ${node.shape?.[0]} rows. ${advice}`;
      throw new LazygradError("feed", message, { node });
    }
  }

  get hasFixedBatch(): boolean {
    return this.#nodes.some(({ shape }) => typeof shape?.[0] === "number");
  }

  /** Refuses it if `fetches` need a placeholder that neither it nor `others` feed. */
  checkServes(fetches: readonly Node[], others: readonly Node[]): void {
    const fed = new Set([...this.#nodes, ...others]);
    const needed = needsFirst(fetches, (node) =>
      fed.has(node) ? [] : [...node.inputs, ...node.controlInputs],
    );
    const node = needed.find((need) => need.kind === "placeholder" && !fed.has(need) && !defaultOf(need));
    if (node) throw new LazygradError("feed", `${this.#what} has no rows for ${show(node.name)}.`, { node });
  }

  *pass(order?: BatchOptions): Generator<Batch> {
    let left = this.length;
    for (const batch of batches(this.#tensors, { ...order, size: this.#size })) {
      if (left-- === 0) return;
      yield { feeds: batch.map((value, i) => [this.#nodes[i], value]), rows: batch[0].shape[0] };
    }
  }
}
