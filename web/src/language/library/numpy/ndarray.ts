// NumPy's array and its scalars. An array is a layout over a buffer, so a write shows in each of its views.
import type * as lg from "lazygrad";
import { fail } from "../../problem.ts";
import { spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import { BoundMethod } from "../../python/functions.ts";
import { isTrue, PyObject, Tuple, type Value } from "../../python/values.ts";
import { asTensor, type DType, isFloat, makeTensor } from "../convert.ts";
import type { World } from "../world.ts";
import { DTypeValue, ITEM_BYTES } from "./dtypes.ts";
import { operations } from "./later.ts";
import {
  axisOrder,
  cellsOf,
  isInOrder,
  type Layout,
  permuted,
  rowMajor,
  type Shape,
  shapeText,
  sizeOf,
  stretched,
} from "./layout.ts";

export type Element = number | bigint;

interface Elements {
  [index: number]: Element;
  length: number;
  slice(): Elements;
}

interface Buffer {
  data: Elements;
  dtype: DType;
  /** A tensor never changes, so its numbers are copied before the first write. */
  borrowed: boolean;
  /** Counts the writes. */
  version: number;
  /** Told of each write, so that `w.value[0] = 1` reaches the variable. */
  changed?: () => void;
}

/** A scalar never changes. One that the page's own session fetched prints as a bare number. */
export type Form = "array" | "scalar" | "fetched";

/** What NumPy's arrays have and these lack. */
const UNBUILT =
  /^(base|byteswap|choose|compress|conj|conjugate|ctypes|data|device|dumps?|flags|imag|(arg)?partition|put|real|resize|setflags|strides|tobytes|tofile|view|mT|__\w+__)$/;

function picked(data: Elements, cells: Int32Array): Elements {
  const elements = new (data.constructor as new (length: number) => Elements)(cells.length);
  for (let i = 0; i < cells.length; i++) elements[i] = data[cells[i]];
  return elements;
}

export class NdArray extends PyObject {
  readonly #world: World;
  readonly #buffer: Buffer;
  readonly layout: Layout;
  readonly form: Form;
  #cached: { tensor: lg.Tensor; version: number } | undefined;
  /** For a view: makes its tensor with the engine's ops, which an export can write down. */
  #derive: (() => lg.Tensor | undefined) | undefined;
  readOnly = false;

  private constructor(world: World, buffer: Buffer, layout: Layout, form: Form) {
    super();
    spend(2);
    [this.#world, this.#buffer, this.layout, this.form] = [world, buffer, layout, form];
  }

  static of(world: World, tensor: lg.Tensor, form: Form = "scalar"): NdArray {
    const buffer = { data: tensor.data as Elements, dtype: tensor.dtype, borrowed: true, version: 0 };
    const array = new NdArray(world, buffer, rowMajor(tensor.shape), tensor.rank === 0 ? form : "array");
    array.#cached = { tensor, version: 0 };
    return array;
  }

  get typeName(): string {
    return `numpy.${this.form === "array" ? "ndarray" : this.dtype}`;
  }

  get dtype(): DType {
    return this.#buffer.dtype;
  }

  get shape(): Shape {
    return this.layout.shape;
  }

  get rank(): number {
    return this.shape.length;
  }

  get size(): number {
    return sizeOf(this.shape);
  }

  // @ts-expect-error The base only declares this field, so nothing hides the getter.
  override get handle(): lg.Tensor {
    const { version } = this.#buffer;
    if (this.#cached?.version !== version) {
      const derived = this.#world.engine.journal && this.#derive?.();
      this.#cached = { tensor: derived || this.read(cellsOf(this.layout), this.shape), version };
    }
    return this.#cached.tensor;
  }

  view(layout: Layout, derive: () => lg.Tensor | undefined): NdArray {
    const view = new NdArray(this.#world, this.#buffer, layout, "array");
    view.#derive = derive;
    view.readOnly = this.readOnly;
    // A scalar's numbers are never shared.
    return this.form === "array" ? view : NdArray.of(this.#world, view.handle);
  }

  /** This new array, laid out as its operands are. That decides whether a later `reshape` is a view or a copy. */
  laidLike(operands: Value[]): NdArray {
    if (operands.every((each) => !(each instanceof NdArray) || isInOrder(each.layout))) return this;
    const layouts = operands.flatMap((each) => (each instanceof NdArray ? [each.layout] : []));
    const order = axisOrder(this.shape, layouts);
    if (order.every((axis, i) => axis === i)) return this;
    const [stored, { data, dtype }] = [permuted(this.layout, order), this.#buffer];
    const buffer = { data: picked(data, cellsOf(stored)), dtype, borrowed: false, version: 0 };
    const back = order.map((_, axis) => order.indexOf(axis));
    const array = new NdArray(this.#world, buffer, permuted(rowMajor(stored.shape), back), "array");
    array.#cached = { tensor: this.handle, version: 0 };
    array.#derive = () => undefined;
    return array;
  }

  sharesWith(other: NdArray): boolean {
    if (this.#buffer !== other.#buffer) return false;
    const cells = new Set(cellsOf(this.layout));
    return cellsOf(other.layout).some((cell) => cells.has(cell));
  }

  onChange(changed: (tensor: lg.Tensor) => void): this {
    this.#buffer.changed = () => changed(this.handle);
    return this;
  }

  /** Python is about to see this array's numbers or sizes, which an export cannot follow. */
  noteReading(): void {
    this.#world.engine.journal?.noteReading(this.#cached?.tensor);
  }

  /** The elements in those cells of the buffer. */
  read(cells: Int32Array, shape: Shape): lg.Tensor {
    this.noteReading();
    const { data, dtype } = this.#buffer;
    return makeTensor(picked(data, cells), { shape, dtype });
  }

  /** Puts `value`, repeated to fill `shape`, in those cells of the buffer. */
  write(cells: Int32Array, shape: Shape, value: Value): void {
    const [buffer, source] = [this.#buffer, asTensor(this.#world.engine, value, this.dtype)];
    const spread =
      stretched(rowMajor(source.shape), shape) ??
      raise(
        "ValueError",
        `could not broadcast input array from shape ${shapeText(source.shape)} into shape ${shapeText(shape)}`,
      );
    this.#change(() => {
      this.noteReading();
      if (buffer.borrowed) spend(buffer.data.length / 100);
      const [data, from] = [buffer.borrowed ? buffer.data.slice() : buffer.data, cellsOf(spread)];
      for (let i = 0; i < cells.length; i++) data[cells[i]] = source.data[from[i]];
      [buffer.data, buffer.borrowed] = [data, false];
    });
  }

  /** Overwrites every element. */
  assign(value: Value): void {
    const tensor = asTensor(this.#world.engine, value, this.dtype);
    if (this.#derive || String(tensor.shape) !== String(this.shape)) {
      this.write(cellsOf(this.layout), this.shape, value);
      return;
    }
    this.#change(() => {
      [this.#buffer.data, this.#buffer.borrowed] = [tensor.data as Elements, true];
      this.#cached = { tensor, version: this.#buffer.version + 1 };
    });
  }

  #change(write: () => void): void {
    if (this.readOnly) raise("ValueError", "assignment destination is read-only");
    write();
    this.#buffer.version++;
    this.#buffer.changed?.();
  }

  /** The numbers in row-major order, for work that the engine has no op for. */
  elements(): Element[] {
    this.noteReading();
    spend(this.size / 10);
    return Array.from(this.handle.data as ArrayLike<Element>);
  }

  plain(element: Element): boolean | bigint | number {
    return this.dtype === "bool" ? Boolean(element) : isFloat(this.dtype) ? element : BigInt(element);
  }

  override type(): PyObject {
    return this.#world.numpy.classes[this.form === "array" ? "ndarray" : this.dtype];
  }

  override attribute(name: string): Value | undefined {
    const { numpy, methods } = this.#world;
    if (["shape", "size", "nbytes"].includes(name)) this.noteReading();
    switch (name) {
      case "shape":
        return new Tuple(this.shape.map(BigInt));
      case "ndim":
        return BigInt(this.rank);
      case "size":
        return BigInt(this.size);
      case "itemsize":
      case "nbytes":
        return BigInt(ITEM_BYTES[this.dtype] * (name === "nbytes" ? this.size : 1));
      case "dtype":
        return new DTypeValue(numpy.classes[this.dtype]);
      case "T":
      case "flat":
        return numpy.property(this, name);
      default: {
        const method = numpy.methods.get(name) ?? methods.get(name);
        return method && new BoundMethod(this, method);
      }
    }
  }

  override whyMissing(name: string): string | undefined {
    return UNBUILT.test(name) ? `This is an array, which has no ${name} here.` : undefined;
  }

  override getItem(key: Value): Value {
    return this.#world.numpy.getItem(this, key);
  }

  override setItem(key: Value, value: Value | undefined): boolean {
    if (value === undefined || this.form !== "array") return false;
    this.#world.numpy.setItem(this, key, value);
    return true;
  }

  override operate(operator: string, operands: Value[]): Value | undefined {
    return this.#world.numpy.operate(operator, operands);
  }

  override update(operator: string, operand: Value): Value | undefined {
    const result = this.form === "array" ? this.operate(operator, [this, operand]) : undefined;
    return result instanceof NdArray ? this.receive(result) : result;
  }

  /** Takes the result of `+=` or of a function with `out=`. */
  receive(result: NdArray): this {
    const kindOf = (dtype: DType) => "bif".indexOf(dtype[0]);
    if (kindOf(result.dtype) > kindOf(this.dtype))
      raise(
        "TypeError",
        `Cannot cast the output from dtype('${result.dtype}') to dtype('${this.dtype}') with casting rule 'same_kind'`,
      );
    if (String(result.shape) !== String(this.shape))
      raise(
        "ValueError",
        `non-broadcastable output operand with shape ${shapeText(this.shape)} doesn't match the broadcast shape ${shapeText(result.shape)}`,
      );
    this.assign(result);
    return this;
  }

  override length(): number | undefined {
    this.noteReading();
    return this.shape[0];
  }

  *#rows(): Generator<Value> {
    for (let row = 0; row < (this.length() ?? 0); row++) yield this.getItem(BigInt(row));
  }

  override items(): Iterable<Value> | undefined {
    return this.rank > 0 ? this.#rows() : undefined;
  }

  override contains(item: Value): boolean {
    const matches = this.operate("==", [this, item]);
    return matches instanceof NdArray && matches.elements().some(Boolean);
  }

  override scalar(): boolean | bigint | number {
    if (this.size !== 1) {
      const shown = `One number is needed here, not an array of shape [${this.shape.join(", ")}].`;
      raise("TypeError", "only 0-dimensional arrays can be converted to Python scalars", shown);
    }
    this.noteReading();
    return this.plain(this.#buffer.data[this.layout.offset]);
  }

  override hash(): Value {
    return this.form === "array" ? null : this.scalar();
  }

  override truth(): boolean {
    if (this.size === 0) fail("An empty array is neither true nor false. Test its size.");
    if (this.size === 1) return isTrue(this.scalar());
    return raise(
      "ValueError",
      "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()",
    );
  }

  override format(spec: string): string | undefined {
    const widens = spec === "" && this.rank === 0 && this.dtype === "float32" && this.form !== "fetched";
    return widens
      ? operations().scalarText(Number(this.scalar()), "float64", this.#world.numpy.printing)
      : undefined;
  }

  override str(): string {
    const { printing } = this.#world.numpy;
    return this.rank === 0
      ? operations().scalarText(this.scalar(), this.dtype, printing)
      : operations().arrayText(this.handle, "str", printing);
  }

  override repr(): string {
    const { printing } = this.#world.numpy;
    if (this.form === "array") return operations().arrayText(this.handle, "repr", printing);
    if (this.form === "fetched" || printing.legacy) return this.str();
    return this.dtype === "bool" ? `np.${this.str()}_` : `np.${this.dtype}(${this.str()})`;
  }
}
