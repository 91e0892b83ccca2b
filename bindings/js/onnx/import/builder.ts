// Adds the nodes of an imported model, and works out the sizes and axes that its ops are given as inputs.
import {
  constant,
  type DType,
  defaultGraph,
  LazygradError,
  type Node,
  scan,
  type Tensor,
  tensor,
} from "../../index.ts";
import { addNode, building, EXTREMES, knownItems, type Settings } from "../../internal.ts";
import { formatError } from "../errors.ts";

/** Sizes and axes come from small tensors. This keeps a file from making the import compute large ones. */
export const MAX_ITEMS_BEHIND_A_SIZE = 65_536;

/** A number, or a scalar node that gives it when the run is planned. */
export type Size = number | Node;

type Operand = Node | number;

export function rankOf(node: Node): number {
  if (!node.shape) throw formatError(`the rank of "${node.name}" is unknown; give the model's inputs shapes`);
  return node.shape.length;
}

export function itemCount({ shape }: Node): number | undefined {
  return shape?.includes(null)
    ? undefined
    : shape?.reduce<number>((count, size) => count * (size as number), 1);
}

export function range(start: number, stop: number): number[] {
  return Array.from({ length: stop - start }, (_, i) => start + i);
}

export class Builder {
  /** The nodes added since this list was last emptied. */
  added: Node[] = [];
  /** The file's tensor, for initializers, constants and their identities. */
  readonly stored = new Map<Node, Tensor>();
  /** Transposes that turn a channels-last value into the model's layout, each with the one that turns it back. */
  readonly channelsLast = new Map<Node, Node>();
  /** For a node that cannot decide a shape: the input, variable or large tensor that its value needs. */
  private readonly obstacles = new Map<Node, Node>();
  private readonly large = new Set<Node>();
  /** Gives the items of a node that depends on an input, if they are known all the same. */
  assume: ((node: Node) => number[] | undefined) | undefined;
  /** The model's name for each input's node, whose own may differ. */
  private readonly inputNames = new Map<Node, string>();
  /** The last input whose values were needed, and were not known. */
  unpinned: string | undefined;

  /** Records a placeholder, or a constant or variable with its value. */
  source(node: Node, value?: Tensor): Node {
    this.added.push(node);
    if (value) this.stored.set(node, value);
    if (node.kind !== "constant") this.obstacles.set(node, node);
    return node;
  }

  input(name: string, node: Node): Node {
    this.inputNames.set(node, name);
    return this.source(node);
  }

  constant(value: Tensor): Node {
    return this.source(constant(value), value);
  }

  scalar(value: Size, dtype: DType): Node {
    if (typeof value !== "number") return this.cast(value, dtype);
    return this.constant(tensor(value, { dtype: "float64" }).cast(dtype));
  }

  extreme(dtype: DType, end: "lowest" | "highest"): Node {
    return this.constant(tensor(EXTREMES[dtype][end], { dtype }));
  }

  /** A number among the inputs takes the dtype of the last node there. */
  apply(kind: string, operands: Operand[], settings?: Settings): Node {
    const dtype = operands.findLast((operand) => typeof operand !== "number")?.dtype as DType;
    const inputs = operands.map((operand) =>
      typeof operand === "number" ? this.scalar(operand, dtype) : operand,
    );
    const node = addNode(kind, inputs, settings);
    this.added.push(node);

    const measures = kind === "shape_of" || kind === "size_of";
    const obstacle = measures ? undefined : inputs.map((input) => this.obstacles.get(input)).find(Boolean);
    if (obstacle) this.obstacles.set(node, obstacle);
    else if ((itemCount(node) ?? 0) > MAX_ITEMS_BEHIND_A_SIZE) {
      this.obstacles.set(node, node);
      this.large.add(node);
    }
    return node;
  }

  cast(node: Node, dtype: DType): Node {
    return node.dtype === dtype ? node : this.apply("cast", [node], { dtype });
  }

  add(x: Operand, y: Operand): Node {
    return this.apply("add", [x, y]);
  }

  subtract(x: Operand, y: Operand): Node {
    return this.apply("subtract", [x, y]);
  }

  multiply(x: Operand, y: Operand): Node {
    return this.apply("multiply", [x, y]);
  }

  divide(x: Operand, y: Operand): Node {
    return this.apply("divide", [x, y]);
  }

  where(condition: Node, x: Operand, y: Operand): Node {
    return this.apply("where", [condition, x, y]);
  }

  reshape(x: Node, shape: Size[]): Node {
    return this.apply("reshape", [x], { shape });
  }

  /** `axes` are those of the result. */
  expandDims(x: Node, axes: number[]): Node {
    return axes.length ? this.apply("expand_dims", [x], { axes }) : x;
  }

  slice(x: Node, axis: number, start: Size, stop: Size, step = 1): Node {
    return this.apply("slice", [x], { ranges: [axis, start, stop, step] });
  }

  gather(x: Node, indices: Operand, axis = 0): Node {
    return this.apply("gather", [x, typeof indices === "number" ? this.scalar(indices, "int32") : indices], {
      axis,
    });
  }

  /** Pads one axis. A negative amount crops. */
  pad(x: Node, axis: number, before: Size, after: Size, value: Operand = 0): Node {
    if (before === 0 && after === 0) return x;
    const amounts = range(0, rankOf(x)).flatMap((other) => (other === axis ? [before, after] : [0, 0]));
    return this.apply("pad", [x, value], { amounts });
  }

  full(shape: Size[], value: number, dtype: DType): Node {
    return this.apply("broadcast_to", [this.scalar(value, dtype)], { shape });
  }

  /** Records the parameters or the outputs of a loop or a cond. */
  track(nodes: Node[]): Node[] {
    for (const node of nodes) if (!this.obstacles.has(node)) this.source(node);
    return nodes;
  }

  /** Records a node of the caller's, which keeps its name. */
  borrow(name: string, node: Node): Node {
    this.inputNames.set(node, name);
    if (node.kind !== "constant") this.obstacles.set(node, node);
    return node;
  }

  /** If `first` fails, its nodes go and `second` is tried. Where that gives nothing, the first failure stands. */
  attempt(first: () => Node[], second: () => Node[] | undefined): Node[] {
    const { length } = this.added;
    try {
      return building(defaultGraph(), first);
    } catch (error) {
      this.added.length = length;
      const results = error instanceof LazygradError && error.code !== "limit" && second();
      if (!results) throw error;
      return results;
    }
  }

  /** As scan(), on lists. `step` gives the next states and then the values to stack, and so does the result. */
  scan(states: Node[], sequences: Node[], step: (states: Node[], items: Node[]) => Node[], reverse = false) {
    const body = (before: Node[], items: Node[]) => {
      const results = step(this.track(before), this.track(items));
      return [results.slice(0, states.length), results.slice(states.length)] as const;
    };
    return this.track(scan(body, states, sequences, { reverse }).flat());
  }

  /** ONNX gives single values as rank 0, or as one item. */
  asScalar(node: Node): Node {
    return node.shape?.length === 0 ? node : this.apply("reshape", [node], { shape: [] });
  }

  /** The size of an axis. */
  dim(node: Node, axis: number): Size {
    return (
      node.shape?.at(axis) ?? this.cast(this.apply("size_of", [node], { all: false, axes: [axis] }), "int64")
    );
  }

  dims(node: Node): Size[] {
    return range(0, rankOf(node)).map((axis) => this.dim(node, axis));
  }

  /** The items of a node that must be known now, such as axes. */
  fixed(node: Node): number[] {
    const items = this.items(node);
    if (items.some(Number.isNaN))
      throw formatError(`"${node.name}" must be constant, but depends on unknown sizes`);
    return items;
  }

  /** Whether a node's value follows from shapes and constants, and so is known when a run is planned. */
  isPlanned(node: Node): boolean {
    return !this.obstacles.has(node) && itemCount(node) !== undefined;
  }

  needsRun(node: Node): boolean {
    return this.obstacles.has(node);
  }

  /** The one item of a node, if it is known now. */
  known(node: Node): number | undefined {
    const size = this.isPlanned(node) ? this.size(node) : this.assume?.(node)?.[0];
    return typeof size === "number" ? size : undefined;
  }

  /** The items of a node that decides a shape. */
  sizes(node: Node): Size[] {
    return this.items(node).map((item, i, { length }) => {
      if (!Number.isNaN(item)) return item;
      return length === 1
        ? this.asScalar(node)
        : this.apply("gather", [node, this.scalar(i, "int32")], { axis: 0 });
    });
  }

  size(node: Node): Size {
    const sizes = this.sizes(node);
    if (sizes.length !== 1) throw formatError(`"${node.name}" must be one number, but has ${sizes.length}`);
    return sizes[0];
  }

  /** With NaN for those that only a run decides. */
  private items(node: Node): number[] {
    const obstacle = this.obstacles.get(node);
    const input = obstacle && this.inputNames.get(obstacle);
    if (input) {
      const assumed = this.assume?.(node);
      if (assumed) return assumed;
      this.unpinned = input;
      const name = JSON.stringify(input);
      throw formatError(
        `the input ${name} decides a shape or a mode; pin it with { constants: { ${name}: value } }`,
      );
    }
    if (obstacle?.kind === "variable") throw formatError(`the variable "${obstacle.name}" decides a shape`);
    if (obstacle && !this.large.has(obstacle))
      throw formatError(`"${node.name}" decides a shape, but only a run gives its value`);
    const count = itemCount(node);
    if (count === undefined) throw formatError(`"${node.name}" decides a shape, but its length is unknown`);
    if (obstacle || count > MAX_ITEMS_BEHIND_A_SIZE) {
      throw new LazygradError("limit", `a shape is computed from over ${MAX_ITEMS_BEHIND_A_SIZE} items`);
    }
    return knownItems(node, count);
  }
}
