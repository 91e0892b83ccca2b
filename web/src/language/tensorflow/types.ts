// TensorFlow's dtypes and static shapes, as Python objects.

import { type Defaults, DTYPES, type DType, dtypeNamed, isFloat } from "../library/convert.ts";
import { raise } from "../python/errors.ts";
import { builtin } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { binary } from "../python/operators.ts";
import { listOf, PyObject, sequenceOf, type Value } from "../python/values.ts";

export const DEFAULTS: Defaults = { float: "float32", int: "int32" };

class TfDType extends PyObject {
  readonly typeName = "DType";
  readonly #name: DType;

  /** A variable's dtype prints as `float32_ref`. */
  readonly #suffix: string;

  constructor(name: DType, suffix = "") {
    super();
    [this.#name, this.#suffix] = [name, suffix];
  }

  override attribute(name: string): Value | undefined {
    // `__name__` is what a dtype is read by, where one is given as an argument.
    if (name === "__name__") return this.#name;
    return name === "name"
      ? this.#name + this.#suffix
      : name === "base_dtype"
        ? TF_DTYPES.get(this.#name)
        : name === "is_floating"
          ? isFloat(this.#name)
          : undefined;
  }

  override whyMissing(name: string): string {
    return `A dtype has no ${name} here.`;
  }

  override operate(operator: string, [a, b]: Value[]): Value | undefined {
    const nameOf = (side: Value) =>
      dtypeNamed(side, DEFAULTS) + (side instanceof TfDType ? side.#suffix : "");
    return operator === "==" ? nameOf(a) === nameOf(b) : undefined;
  }

  override str(): string {
    return `<dtype: '${this.#name}${this.#suffix}'>`;
  }

  override repr(): string {
    return `tf.${this.#name}${this.#suffix}`;
  }
}

export const TF_DTYPES = new Map(DTYPES.map((name) => [name, new TfDType(name)]));
export const VARIABLE_DTYPES = new Map(DTYPES.map((name) => [name, new TfDType(name, "_ref")]));

type Size = bigint | null;

class Dimension extends PyObject {
  readonly typeName = "Dimension";
  readonly size: Size;

  constructor(size: Size) {
    super();
    this.size = size;
  }

  override attribute(name: string): Value | undefined {
    return name === "value" ? this.size : undefined;
  }

  override scalar(): bigint | undefined {
    return this.size ?? undefined;
  }

  override operate(operator: string, operands: Value[]): Value | undefined {
    const [a, b] = operands.map(plainSizes);
    if (b === undefined || [a, b].some((each) => each !== null && typeof each !== "bigint")) return undefined;
    const result = a === null || b === null ? null : binary(operator, a, b);
    return /[<>=]/.test(operator)
      ? result
      : typeof result === "number"
        ? undefined
        : new Dimension(result as Size);
  }

  override str(): string {
    return String(this.size ?? "?");
  }

  override repr(): string {
    return `Dimension(${this.size ?? "None"})`;
  }
}

export class TensorShape extends PyObject {
  readonly typeName = "TensorShape";
  /** Null where the rank is not known. */
  readonly sizes: Size[] | null;

  constructor(sizes: readonly (number | Size)[] | null) {
    super();
    this.sizes = sizes?.map((size) => (size === null ? null : BigInt(size))) ?? null;
  }

  get #known(): Size[] {
    return this.sizes ?? raise("ValueError", "This is not defined on an unknown TensorShape.");
  }

  override attribute(name: string): Value | undefined {
    if (name === "as_list") return builtin("as_list()", () => [...this.#known]);
    if (name === "num_elements")
      return builtin("num_elements()", () =>
        this.sizes?.reduce((a, b) => (a === null || b === null ? null : a * b), 1n),
      );
    if (name === "dims") return this.sizes && listOf(this);
    return name === "ndims" || name === "rank" ? this.sizes && BigInt(this.sizes.length) : undefined;
  }

  override whyMissing(name: string): string {
    return `A TensorShape has no ${name} here.`;
  }

  override items(): Value[] {
    return this.#known.map((size) => new Dimension(size));
  }

  override length(): number {
    return this.#known.length;
  }

  override getItem(key: Value): Value {
    const picked = getItem(this.#known, key);
    return Array.isArray(picked) ? new TensorShape(picked as Size[]) : new Dimension(picked as Size);
  }

  override operate(operator: string, operands: Value[]): Value | undefined {
    const [a, b] = operands.map((each) => sequenceOf(plainSizes(each)) ?? null);
    return operator === "==" ? binary("==", a, b) : undefined;
  }

  override str(): string {
    return this.sizes
      ? `(${this.sizes.map((size) => size ?? "?").join(", ")}${this.sizes.length === 1 ? "," : ""})`
      : "<unknown>";
  }

  override repr(): string {
    return `TensorShape(${this.sizes ? `[${this.sizes.map((size) => new Dimension(size).repr()).join(", ")}]` : "None"})`;
  }
}

/** Shapes and their dimensions as lists and ints, wherever they stand in an argument. */
export function plainSizes(value: Value): Value {
  if (value instanceof Dimension) return value.size;
  if (value instanceof TensorShape) return value.sizes;
  const items = sequenceOf(value);
  return items?.some((item) => item instanceof Dimension) ? items.map(plainSizes) : value;
}
