// What an op is in JavaScript: one function, whose type also gives the types of its chained methods.
import { isCalledByCollection, isRecord, tooManyArguments } from "../base/arguments.ts";
import { signatureOf } from "../engine/signatures.ts";
import type { Node } from "../graph/graph.ts";
import type { Tensor, Value } from "../values/tensor.ts";

/** What an op takes: a node, or a value. */
export type Operand = Node | Value;

/** One piece of a value that is split over `totalShards` workers. */
export interface Shard<T extends Node | Tensor = Node | Tensor> {
  tensor: T;
  shardId: number;
  totalShards: number;
}

// true, false, or boolean for an argument that may or may not be a node. Shapes and ranges hold nodes two deep.
type Items<T> = T extends readonly (infer Item)[] ? Item : never;
// A `Start` is a tensor until a node is assigned to it.
type Settled<T> = [T] extends [Node] ? T : Exclude<T, Node & Tensor>;
type HasNode<T> = T extends Node
  ? true
  : [Extract<Settled<Items<T>> | Settled<Items<Items<T>>>, Node>] extends [never]
    ? false
    : true;
type Certain<Args extends readonly unknown[]> = {
  [K in keyof Args]: [HasNode<Settled<Args[K]>>] extends [true] ? true : never;
};
type Possible<Args extends readonly unknown[]> = { [K in keyof Args]: HasNode<Settled<Args[K]>> };

/**
 * A tensor from zeros() or another maker. A variable of this type may go on to hold the node that an op gives:
 * `let total = zeros([2]); total = total.add(node)`.
 */
export type Start = (Tensor & { readonly kind?: undefined }) | (Node & Tensor);

/**
 * Node, in a form that suits `Place`, the type of where it goes. That differs only for a `Start`.
 * The last branch is there to let TypeScript infer `Place`.
 */
export type NodeFor<Place> = 0 extends 1 & Place
  ? Node
  : [Extract<Place, Node & Tensor>] extends [never]
    ? Node
    : [Start] extends [Place]
      ? Node & Tensor
      : Node & Place;

/** A node if any argument is one, and a tensor if none is. */
export type Output<Args extends readonly unknown[], N = Node, T = Tensor> = true extends Certain<Args>[number]
  ? N
  : true extends Possible<Args>[number]
    ? Node | Tensor
    : T;

/** The forms that an op's result can have. */
export interface Forms<T extends Node | Tensor> {
  one: T;
  list: T[];
  shards: Shard<T>[];
  ranked: { values: T; indices: T };
  node: Node;
}
export type Form = keyof Forms<Node>;

/** Given any node, an op adds a node. Given only values, it computes a tensor at once. */
export interface Op<Rest extends unknown[] = [], F extends Form = "one"> {
  <Place>(x: Node, ...rest: Rest): Forms<NodeFor<Place>>[F];
  <X extends Operand, Args extends Rest, Place>(
    x: X,
    ...rest: Args
  ): Forms<Output<[X, ...Args], NodeFor<Place>>>[F];
}

export function kindOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Whether an op's second parameter is a setting, which `nodes.map(softmax)` must not give the index to. */
function hasSetting(name: string): boolean {
  return name === "leakyRelu" || name === "elu" || signatureOf(kindOf(name))?.inputs.length === 1;
}

/** Names `body`, and refuses more arguments than it has parameters, which must have no default values. */
export function op<Rest extends unknown[], F extends Form>(
  name: string,
  body: (x: Operand, ...rest: Rest) => unknown,
): Op<Rest, F> {
  const checked = (...args: [Operand, ...Rest]): unknown => {
    const extra =
      args.length > body.length ? args.slice(body.length).find((arg) => arg !== undefined) : undefined;
    if (extra === undefined) return body(...args);
    if (!isCalledByCollection(args)) {
      const advice = isRecord(extra) ? 'It has no more options; to name the node, add .named("...").' : "";
      throw tooManyArguments(name, body.length, args.length, advice);
    }
    return body(...((body.length === 2 && hasSetting(name) ? args.slice(0, -2) : args) as typeof args));
  };
  return Object.defineProperty(checked, "name", { value: name }) as Op<Rest, F>;
}
