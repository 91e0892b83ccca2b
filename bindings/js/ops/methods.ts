// Makes each op a chained method, whose receiver is the op's first argument.
import { checkCount, checkFunction } from "../base/arguments.ts";
import type { Scalar } from "../base/dtype.ts";
import { Node } from "../graph/graph.ts";
import { type ElementFunction, mapElements } from "../values/flatten.ts";
import { denseToSparse, SparseTensor } from "../values/sparse.ts";
import { Tensor } from "../values/tensor.ts";
import * as chainable from "./chainable.ts";
import { concat, stack } from "./lists.ts";
import type { Forms, NodeFor, Op, Operand, Output } from "./op.ts";
import { einsum, sparseMatmul } from "./products.ts";

type Ops = typeof chainable & {
  /** Short for subtract(). */
  sub: typeof chainable.subtract;
  /** Short for multiply(). */
  mul: typeof chainable.multiply;
  /** Short for divide(). */
  div: typeof chainable.divide;
  /** Short for negative(). */
  neg: typeof chainable.negative;
};

// Both have the same type parameters, or TypeScript could call no method of a `Node | Tensor`.
type OnNode<O> =
  O extends Op<infer Rest, infer F>
    ? <_Args extends Rest, Place>(...rest: Rest) => Forms<NodeFor<Place>>[F]
    : never;
type OnTensor<O> =
  O extends Op<infer Rest, infer F>
    ? <Args extends Rest, Place>(...rest: Args) => Forms<Output<Args, NodeFor<Place>>>[F]
    : never;

interface Joins<Self> {
  /** Joins this and `others` end to end along `axis` (default 0). */
  concat<O extends Operand | readonly Operand[]>(others: O, axis?: number): Output<[Self, O]>;
  /** Joins this and `others` along a new axis (default 0). */
  stack<O extends Operand | readonly Operand[]>(others: O, axis?: number): Output<[Self, O]>;
  /** A sum of products, whose first operand is this. */
  einsum<L extends Operand[]>(equation: string, ...others: L): Output<[Self, ...L]>;
}

export interface SparseMethods<Self = SparseTensor> {
  /** This sparse matrix times a dense vector or matrix. */
  sparseMatmul<D extends Operand>(dense: D): Output<[Self, D]>;
}

export type NodeMethods = { readonly [Name in keyof Ops]: OnNode<Ops[Name]> } & Joins<Node> &
  SparseMethods<Node>;
export type TensorMethods = { readonly [Name in keyof Ops]: OnTensor<Ops[Name]> } & Joins<Tensor>;

declare module "../graph/graph.ts" {
  interface Node extends NodeMethods {}
}
declare module "../values/sparse.ts" {
  interface SparseTensor extends SparseMethods {}
}
declare module "../values/tensor.ts" {
  interface Tensor extends TensorMethods {
    /** A new tensor of this shape and dtype, from `fn` of each element and its row-major index. */
    map<T extends Scalar = number>(fn: (element: T, index: number) => Scalar): Tensor;
    /** The non-zero elements of a matrix, as a sparse one. */
    toSparse(): SparseTensor;
  }
}

function addMethods(types: { prototype: object }[], functions: Record<string, unknown>): void {
  for (const [name, fn] of Object.entries(functions)) {
    function method(this: unknown, ...rest: unknown[]): unknown {
      return (fn as (...args: unknown[]) => unknown)(this, ...rest);
    }
    for (const { prototype } of types) {
      Object.defineProperty(prototype, name, { value: method, writable: true, configurable: true });
    }
  }
}

/** `others` is a list of operands if it holds nodes or tensors, and otherwise one operand. */
function joining(join: typeof concat): (first: Operand, others: Operand, axis?: number) => unknown {
  return (first, ...rest) => {
    checkCount(`The method ${join.name}`, rest, 2);
    const [others, axis] = rest;
    const several =
      Array.isArray(others) && others.some((item) => item instanceof Node || item instanceof Tensor);
    return join(several ? [first, ...others] : [first, others], axis);
  };
}

const { subtract: sub, multiply: mul, divide: div, negative: neg } = chainable;
addMethods([Node, Tensor], {
  ...chainable,
  sub,
  mul,
  div,
  neg,
  concat: joining(concat),
  stack: joining(stack),
  einsum: (first: Operand, equation: string, ...others: Operand[]) => einsum(equation, first, ...others),
});
addMethods([Node, SparseTensor], { sparseMatmul });
addMethods([Tensor], {
  map(tensor: Tensor, ...rest: [ElementFunction]) {
    checkCount("map", rest, 1);
    return mapElements(tensor, checkFunction(rest[0], "The argument of map"));
  },
  toSparse(tensor: Tensor, ...rest: []) {
    checkCount("toSparse", rest, 0);
    return denseToSparse(tensor);
  },
});
