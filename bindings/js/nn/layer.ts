// What all layers share: variables made at the first call, their names, and the mode that inner layers inherit.
import { checkBoolean, checkCount, checkName, checkOptions, isCallback } from "../base/arguments.ts";
import type { DType } from "../base/dtype.ts";
import { building } from "../graph/building.ts";
import { defaultGraph, Node, nameScope, type Operand, type Tensor, variable } from "../index.ts";
import { asNode } from "./operands.ts";

export interface LayerOptions {
  /** The scope of its variables' names. By default its kind, such as "dense", and then "dense_1". */
  name?: string;
}

export interface CallOptions {
  /** Whether dropout drops and batch norm uses the batch. By default as in the layer that calls this one, or false. */
  training?: boolean;
}

/** A function that adds nodes. Its first call makes its variables, and later calls share them. */
export interface Layer<Options = CallOptions> {
  (x: Operand, options?: Options): Node;
  /** Its variables and those of the layers inside it, oldest first. Empty before the first call. */
  readonly variables: Node[];
}

/** What a layer's body is given. */
export interface Call<Options> {
  x: Node;
  options: Partial<Options>;
  training: boolean;
  /** The layer's variable of this name. `start` gives its first value, and is called once. */
  own(name: string, start: () => Tensor, trainable?: boolean): Node;
}

/** The calls in progress, outermost first. */
const open: { variables: Set<Node>; training: boolean }[] = [];

/** The dtype of plain numbers, for the layers that do not read them as floats. */
export const plainDtypes = new WeakMap<object, DType>();

// A call that throws takes its nodes with it, variables included.
const exists = (node: Node): boolean => node.place >= 0;

/**
 * The state behind one layer. Its calls take `callOptions` besides `training`, and read plain numbers as
 * `plainDtype`, or else as floats like its variables.
 */
export class Module<Options extends CallOptions> {
  readonly #own = new Map<string, Node>();
  readonly #variables = new Set<Node>();
  readonly #name: string;
  readonly #kind: string;
  readonly #plainDtype: DType | undefined;
  readonly #callOptions: (keyof Options & string)[];
  #lastOfFirstCall: Node | undefined;

  constructor(
    kind: string,
    { name }: LayerOptions,
    callOptions: (keyof Options & string)[] = [],
    plainDtype?: DType,
  ) {
    this.#plainDtype = plainDtype;
    this.#kind = `nn.${kind}`;
    this.#name = checkName(name ?? kind, `The name of nn.${kind}`);
    this.#callOptions = ["training", ...callOptions];
  }

  get variables(): Node[] {
    return [...this.#variables].filter(exists);
  }

  /** Runs `body` for a call that had these arguments. */
  call<Result>(args: unknown[], body: (call: Call<Options>) => Result): Result {
    const isMapped = isCallback(this.#kind, args);
    if (!isMapped) checkCount(`A layer from ${this.#kind}`, args, 2);
    const given = isMapped ? undefined : (args[1] as Options);
    const options = checkOptions(given, this.#callOptions, `A call of ${this.#kind}`);
    const training = checkBoolean(options.training ?? open.at(-1)?.training ?? false, "The option training");
    const [input, [first]] = [args[0] as Operand, this.variables];
    const graph = input instanceof Node ? input.graph : (first?.graph ?? defaultGraph());
    // Later calls take no number from the layers after this one, whose names would otherwise depend on them.
    const isRepeat = this.#lastOfFirstCall?.graph === graph && exists(this.#lastOfFirstCall);
    const own: Call<Options>["own"] = (...wanted) => this.#variable(...wanted);
    open.push({ variables: this.#variables, training });
    try {
      return graph.asDefault(() =>
        building(graph, () =>
          nameScope(isRepeat ? `${this.#name}_again` : this.#name, () => {
            const x = asNode(input, this.#plainDtype ?? first?.dtype);
            const result = body({ x, options, training, own });
            if (!isRepeat) this.#lastOfFirstCall = graph.nodeAt(graph.size - 1);
            return result;
          }),
        ),
      );
    } finally {
      open.pop();
    }
  }

  /** The layer whose calls run `body`. */
  layer(body: (call: Call<Options>) => Node): Layer<Options> {
    const layer = (...args: unknown[]) => this.call(args, body);
    if (this.#plainDtype) plainDtypes.set(layer, this.#plainDtype);
    return Object.defineProperty(layer, "variables", { get: () => this.variables }) as Layer<Options>;
  }

  #variable(name: string, start: () => Tensor, trainable = true): Node {
    let node = this.#own.get(name);
    if (!node || !exists(node)) node = variable(start(), { name, trainable });
    this.#own.set(name, node);
    for (const { variables } of open) variables.add(node);
    return node;
  }
}
