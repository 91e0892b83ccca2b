// The methods that compute a new value, from add() to map(), are added by ops/methods.ts.
import { checkCount, checkInternal, INTERNAL } from "../base/arguments.ts";
import { type DType, type Elements, elementAt, type Scalar, type TensorData } from "../base/dtype.ts";
import { LazygradError, showShape } from "../base/errors.ts";
import { formatTensor } from "./format.ts";
import type { Shape } from "./shape.ts";

/** An element, or lists of them nested as deep as the rank. */
export type Nested<T = Scalar> = T | Nested<T>[];
/** Anything that can be read as a tensor. */
export type Value = Scalar | Tensor | (ArrayBufferView & ArrayLike<number | bigint>) | readonly Value[];

/** An array of numbers with a shape. It owns them: nobody frees it, and no later call changes it. */
export class Tensor {
  /** The size of each axis. */
  readonly shape: Shape;
  /** The type of the elements. */
  readonly dtype: DType;
  /** The elements in row-major order. */
  readonly data: Elements;

  /** @internal Takes `data` and `shape` as its own. */
  constructor(key: typeof INTERNAL, data: TensorData, shape: Shape, dtype: DType) {
    checkInternal(key, "Make a tensor with tensor(values, { shape, dtype }).");
    this.shape = shape;
    this.dtype = dtype;
    this.data = data as Elements;
  }

  /** Where the elements are. */
  get device(): "cpu" {
    return "cpu";
  }

  /** The number of axes. */
  get rank(): number {
    return this.shape.length;
  }

  /** The number of elements. */
  get size(): number {
    let size = 1;
    for (let axis = 0; axis < this.shape.length; axis++) size *= this.shape[axis];
    return size;
  }

  /** The bytes that the elements take. */
  get nbytes(): number {
    return this.data.byteLength;
  }

  /** The only element. For int64 write `item<bigint>()`, and for bool `item<boolean>()`. */
  item<T extends Scalar = number>(): NoInfer<T> {
    checkCount("item", arguments, 0);
    if (this.data.length !== 1) {
      const got = `this one has shape ${showShape(this.shape)}`;
      throw new LazygradError(
        "shape",
        `item() needs a tensor of one element, but ${got}. Use toArray() or data.`,
      );
    }
    return elementAt(this, 0) as T;
  }

  /** The elements as nested lists, or the element itself at rank 0. */
  toArray<T extends Nested = Nested<number>>(): T {
    checkCount("toArray", arguments, 0);
    let next = 0;
    const build = (axis: number): Nested => {
      if (axis === this.rank) return elementAt(this, next++);
      const items: Nested[] = [];
      for (let index = 0; index < this.shape[axis]; index++) items.push(build(axis + 1));
      return items;
    };
    return build(0) as T;
  }

  /** The dtype, the shape and the elements, with the middle of long axes left out. */
  toString(): string {
    checkCount("toString", arguments, 0);
    return formatTensor(this);
  }

  /** @internal */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toString();
    const advice = "Call item() for its value, or use ops such as add() and less().";
    throw new LazygradError("argument", `A tensor is not a number. ${advice}`);
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Tensor";
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

/** Wraps `data` without a copy or a check. */
export function makeTensor(data: TensorData, shape: Shape, dtype: DType): Tensor {
  return new Tensor(INTERNAL, data, Object.freeze(shape), dtype);
}
