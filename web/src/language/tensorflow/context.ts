// What TensorFlow's functions share: turning values into nodes, and TensorFlow's own names for nodes.
import type * as lg from "lazygrad";
import {
  asTensor,
  type DType,
  dtypeOf,
  isFloat,
  naturalDtype,
  nodeOf,
  tensorOf,
} from "../library/convert.ts";
import { GraphValue } from "../library/graphs.ts";
import type { NodeValue } from "../library/node-value.ts";
import type { World } from "../library/world.ts";
import { fail } from "../problem.ts";
import { spend } from "../python/budget.ts";
import { raise } from "../python/errors.ts";
import { type Body, type Builtin, builtin } from "../python/functions.ts";
import { binary } from "../python/operators.ts";
import { sequenceOf, textOf, type Value } from "../python/values.ts";
import { StringConstant } from "./strings.ts";
import { DEFAULTS, plainSizes, TensorShape } from "./types.ts";

/**
 * Functions by signature. One that starts with TensorFlow's name for its node, as "Add add(x, y)", also takes `name`:
 * last, unless the signature has it.
 */
export type Table = Record<string, Body>;

export const holdsNodes = (value: Value): boolean =>
  sequenceOf(value)?.some(holdsNodes) ?? Boolean(nodeOf(value));

const isNarrow = (value: Value): boolean =>
  sequenceOf(value)?.every(isNarrow) ?? (typeof value !== "bigint" || BigInt.asIntN(32, value) === value);

/** The array that a value is, or that its first row is. */
const arrayIn = (value: Value): lg.Tensor | undefined => tensorOf(sequenceOf(value)?.[0] ?? value);

export const stated = (dtype: Value): DType | undefined => dtypeOf(DEFAULTS, dtype);

type Sizes = readonly (number | null)[];

export const mayAgree = (a: Sizes, b: Sizes): boolean =>
  a.length === b.length && a.every((size, i) => size === null || size === (b[i] ?? size));

class TfGraph extends GraphValue {
  readonly #tf: Context;

  constructor(tf: Context, graph: lg.Graph) {
    super(tf.world, graph);
    this.#tf = tf;
  }

  override attribute(name: string): Value | undefined {
    const finds = name === "get_tensor_by_name" || name === "get_operation_by_name";
    return finds
      ? builtin(`${name}(name)`, (text) => this.#tf.find(textOf(text), this.handle))
      : super.attribute(name);
  }
}

export class Context {
  readonly world: World;
  /** What `node.name` gives, less the ":0". The page draws a node under the name that it is assigned to. */
  readonly names = new Map<lg.Node, string>();
  readonly #taken = new Map<lg.Graph, Map<string, number>>();
  /** The graphs that the program has a hold of. */
  readonly heldGraphs = new Map<lg.Graph, Value>();
  /** Gathers for which a negative index is an error, where the engine would count it from the end. */
  readonly gathers = new Set<lg.Node>();
  madeLosses = false;
  /** The name scope, with its closing slash. */
  scope = "";

  constructor(world: World) {
    this.world = world;
  }

  /** Plain numbers as an array of the dtype that TensorFlow gives them. */
  numbers(value: Value, dtype?: DType): Value {
    if (typeof value === "string" || value instanceof StringConstant)
      fail("A string can only be a constant that is fetched here.");
    const natural = naturalDtype(value);
    if (dtype && isFloat(natural) && !isFloat(dtype) && sequenceOf(value)?.length !== 0)
      raise("TypeError", `Expected ${dtype}, got a float instead.`);
    const own =
      arrayIn(value)?.dtype ??
      (isFloat(natural) ? "float32" : natural === "int64" && isNarrow(value) ? "int32" : natural);
    return this.world.wrap(asTensor(this.world.engine, value, dtype ?? own));
  }

  /** The one object for a graph. */
  graphValue(graph: lg.Graph): Value {
    const value = this.heldGraphs.get(graph) ?? new TfGraph(this, graph);
    this.heldGraphs.set(graph, value);
    return value;
  }

  /** The node that TensorFlow calls "x:0", or "x". */
  find(name: string, graph = this.world.engine.graph): Value {
    spend(this.names.size / 4);
    const [node] =
      [...this.names].find(([each, own]) => each.graph === graph && own === name.replace(/:0$/, "")) ?? [];
    return node ? this.world.node(node) : fail(`No tensor is called ${name} here.`);
  }

  /** `convert_to_tensor`: a node as it is, and anything else as a constant. */
  tensor(value: Value, dtype?: DType): NodeValue {
    const { world } = this;
    if (nodeOf(value)) return value as NodeValue;
    if (holdsNodes(value)) return this.op("stack", [this.alike(sequenceOf(value) ?? [])]);
    const array = this.numbers(value, dtype);
    return world.op("Constant", array, tensorOf(array)?.dtype ?? null) as NodeValue;
  }

  /** Values as nodes of one dtype: that of the first node among them, or else of the first. */
  alike(values: Value[]): NodeValue[] {
    let dtype = values.map(nodeOf).find(Boolean)?.dtype ?? undefined;
    return values.map((value) => {
      const node = this.tensor(value, dtype);
      dtype ??= node.handle.dtype ?? undefined;
      return node;
    });
  }

  /** An op of the page that always builds a node. */
  op(name: string, inputs: Value[], ...settings: Value[]): NodeValue {
    const nodes =
      Array.isArray(inputs[0]) && ["stack", "concat"].includes(name) ? inputs : this.alike(inputs);
    return this.world.op(name, ...nodes, ...settings) as NodeValue;
  }

  /** A function of the package by its own name, on `inputs` as nodes. Its last setting may be an object of options. */
  call(name: string, inputs: Value[], ...settings: unknown[]): NodeValue {
    const nodes = inputs.map((input) => this.tensor(input).handle);
    return this.world.wrap(this.world.engine.call(name, ...nodes, ...settings)) as NodeValue;
  }

  /** Nodes for an op that, unlike most, does not broadcast. */
  sameShaped(values: Value[], op: string): NodeValue[] {
    const nodes = this.alike(values);
    const [first, ...others] = nodes.flatMap(({ handle }) => (handle.shape ? [handle.shape] : []));
    const odd = others.find((shape) => !mayAgree(first, shape));
    if (odd)
      raise(
        "ValueError",
        `Shapes ${new TensorShape(first).str()} and ${new TensorShape(odd).str()} must be equal for '${op}'`,
      );
    return nodes;
  }

  /** `x`, except that a run fails with `complaint` if `failed` is true. Only an index out of range can fail a run. */
  unless(failed: Value, x: Value, complaint: string): NodeValue {
    const place = this.op("cast", [failed], "int32");
    const checked = this.world.op("gather", this.op("expand_dims", [x], 0n), place) as NodeValue;
    this.world.engine.complaints.set(checked.handle, complaint);
    return checked;
  }

  rankOf(x: Value): number {
    return this.tensor(x).handle.shape?.length ?? fail("The rank of this tensor must be known here.");
  }

  /** `a + b` and its kin, as a node. */
  apply(operator: string, a: Value, b: Value): NodeValue {
    const [left, right] = this.alike([a, b]);
    return binary(operator, left, right) as NodeValue;
  }

  /** A name in the current scope that no node has yet. */
  unique(stem: string, prefix = this.scope): string {
    const { graph } = this.world.engine;
    const taken = this.#taken.get(graph) ?? new Map<string, number>();
    this.#taken.set(graph, taken);
    const key = (prefix + stem).toLowerCase();
    const count = taken.get(key) ?? 0;
    taken.set(key, count + 1);
    return count === 0 ? prefix + stem : this.unique(`${stem}_${count}`, prefix);
  }

  /** Names a new node as TensorFlow would. A name that the program states is the page's too. */
  christen(result: Value, usual: string, given: Value = null): Value {
    const node = nodeOf(result);
    if (node && given !== null) this.world.name(node, textOf(given));
    if (node) this.names.set(node, this.unique(given === null ? usual : textOf(given)));
    return result;
  }

  /** Runs `body` inside a name scope. */
  within<Result>(name: string, body: () => Result): Result {
    const outer = this.scope;
    this.scope = `${this.unique(name)}/`;
    try {
      return this.world.box(name, body);
    } finally {
      this.scope = outer;
    }
  }

  functions(table: Table): [string, Builtin][] {
    return Object.entries(table).map(([row, body]) => {
      const [, usual, written] = /^(?:([\w/]+) )?(\w+\(.*)$/.exec(row) ?? [];
      const signature = !usual || written.includes("name?") ? written : written.replace(/\)$/, ", name?)");
      const at = signature.match(/[\w?]+/g)?.indexOf("name?") ?? 0;
      const made = builtin(signature, (...given) => {
        const values = given.map(plainSizes);
        if (!usual) return body(...values);
        const mark = this.world.engine.births.size;
        const result = body(...values.toSpliced(at - 1, 1)) ?? null;
        const isNew = (this.world.engine.births.get(nodeOf(result) as lg.Node)?.order ?? -1) >= mark;
        return isNew ? this.christen(result, usual, values[at - 1]) : result;
      });
      return [made.name, made];
    });
  }
}
