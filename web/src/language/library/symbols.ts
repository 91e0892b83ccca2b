// Arrays and nodes as Python objects: their operators, attributes and indexing.

import type * as lg from "lazygrad";
import { findOp, OPERATOR_OPS } from "../catalogue.ts";
import { fail } from "../problem.ts";
import { spend } from "../python/budget.ts";
import { round } from "../python/conversions.ts";
import { Dict } from "../python/dicts.ts";
import { BoundMethod } from "../python/functions.ts";
import { isNumeric, isTrue, PyObject, sequenceOf, Tuple, type Value } from "../python/values.ts";
import { arrayText } from "./array-text.ts";
import { asTensor, isFloat, nodeOf, type Plain, tensorOf, toPlain } from "./convert.ts";
import { indexInto, withItems } from "./indexing.ts";
import { builtin } from "./spellings.ts";
import type { World } from "./world.ts";

const NO_VALUE = "has no value until a session runs it";

/** What arrays and nodes have in common. */
abstract class Symbolic extends PyObject {
  protected readonly world: World;
  abstract override readonly handle: lg.Node | lg.Tensor;

  constructor(world: World) {
    super();
    this.world = world;
  }

  protected get shape(): readonly (number | null)[] | null {
    this.world.engine.journal?.noteReading(this.handle);
    return this.handle.shape;
  }

  override attribute(name: string): Value | undefined {
    const { world } = this;
    switch (name) {
      case "shape":
        return this.shape && new Tuple(this.shape.map((size) => world.wrap(size)));
      case "ndim":
        return world.wrap(this.handle.shape?.length);
      case "size":
        return this.shape?.every((size) => size !== null)
          ? this.shape.reduce((n, size) => n * BigInt(size), 1n)
          : null;
      case "dtype":
        return this.handle.dtype;
      case "T":
        return world.op("transpose", this);
      case "astype":
        return builtin("astype(dtype)", (dtype) => world.op("cast", this, dtype));
      case "flatten":
      case "ravel":
        return builtin(`${name}()`, () => world.op("reshape", this, [-1n]));
      default: {
        const method = findOp(name)?.family === "sources" ? undefined : world.methods.get(name);
        return method && new BoundMethod(this, method);
      }
    }
  }

  override operate(operator: string, [a = null, b]: Value[]): Value | undefined {
    const { world } = this;
    if (b === undefined)
      return operator === "+"
        ? a
        : world.op(operator === "-" ? "negative" : operator === "~" ? "logical_not" : operator, a);
    const usable = (value: Value) => isNumeric(value) || value instanceof Symbolic || sequenceOf(value);
    const name = OPERATOR_OPS.get(operator);
    if (!name || !usable(a) || !usable(b)) return undefined;
    const node = nodeOf(a) ?? nodeOf(b);
    if (operator !== "-" || !node) return world.op(name, a, b);
    // The course's library has no subtract: a - b is add(a, negative(b)), and counts must agree with it.
    const stated = node.dtype === world.engine.settings.dtype ? null : node.dtype;
    if (!isFloat(node.dtype) && isFloat(tensorOf(a)?.dtype ?? tensorOf(b)?.dtype))
      return world.op(name, a, b);
    const [left, right] = [a, b].map((side) => (nodeOf(side) ? side : world.op("Constant", side, stated)));
    return world.op("add", left ?? null, world.op("negative", right ?? null));
  }

  override getItem(key: Value): Value {
    return indexInto(this.world, this, this.handle.shape, key);
  }

  override length(): number {
    return (
      this.shape?.[0] ??
      fail(`This ${this.typeName} has no known length: its shape is [${this.shape ?? "unknown"}].`)
    );
  }

  override *items(): Generator<Value> {
    for (let row = 0; row < this.length(); row++) yield this.getItem(BigInt(row));
  }
}

export class NdArray extends Symbolic {
  readonly typeName = "array";
  override handle: lg.Tensor;
  /** Told of each change, so that `w.value[0] = 1` reaches the variable. */
  readonly #changed: ((tensor: lg.Tensor) => void) | undefined;

  constructor(world: World, tensor: lg.Tensor, changed?: (tensor: lg.Tensor) => void) {
    super(world);
    this.handle = tensor;
    this.#changed = changed;
  }

  replace(tensor: lg.Tensor): void {
    this.handle = tensor;
    this.#changed?.(tensor);
  }

  #toPython(plain: Plain): Value {
    if (Array.isArray(plain)) return plain.map((item) => this.#toPython(item));
    const { dtype } = this.handle;
    return dtype === "bool" ? Boolean(plain) : isFloat(dtype) ? plain : BigInt(plain);
  }

  toList(): Value {
    this.world.engine.journal?.noteReading(this.handle);
    spend(this.handle.size);
    return this.#toPython(this.handle.toArray() as Plain);
  }

  override attribute(name: string): Value | undefined {
    if (name === "item") return builtin("item()", () => this.scalar());
    if (name === "__round__") return builtin("__round__(ndigits?)", (digits) => round(this.scalar(), digits));
    if (name === "tolist") return builtin("tolist()", () => this.toList());
    if (name === "copy") return builtin("copy()", () => new NdArray(this.world, this.handle));
    return super.attribute(name);
  }

  override setItem(key: Value, value: Value | undefined): boolean {
    if (value === undefined) return false;
    this.world.engine.journal?.noteReading(this.handle);
    this.replace(withItems(this.world, this.handle, key, value));
    return true;
  }

  override update(operator: string, operand: Value): Value | undefined {
    const result = this.operate(operator, [this, operand]) ?? null;
    const tensor = tensorOf(result);
    const fits = tensor && tensor.rank > 0 && String(tensor.shape) === String(this.handle.shape);
    if (!fits || isFloat(tensor.dtype) !== isFloat(this.handle.dtype)) return result ?? undefined;
    this.replace(asTensor(this.world.engine, result, this.handle.dtype));
    return this;
  }

  override hash(): Value {
    return this.handle.rank === 0 ? this.scalar() : null;
  }

  override scalar(): boolean | bigint | number {
    const { size, shape } = this.handle;
    if (size !== 1) fail(`One number is needed here, not an array of shape [${shape.join(", ")}].`);
    this.world.engine.journal?.noteReading(this.handle);
    return this.#toPython(this.handle.item()) as boolean | bigint | number;
  }

  override truth(): boolean {
    if (this.handle.size !== 1)
      fail("An array of several values is neither true nor false. Use .any() or .all().");
    return isTrue(this.scalar());
  }

  override str(): string {
    return arrayText(this.handle, "str");
  }

  override repr(): string {
    return arrayText(this.handle, "repr");
  }
}

export class NodeValue extends Symbolic {
  readonly typeName = "node";
  override readonly equalsOnlyItself = true;
  override readonly handle: lg.Node;
  /** For a node made by a subclass of Operation: the object with that class's fields and methods. */
  instance: PyObject | undefined;

  constructor(world: World, node: lg.Node) {
    super(world);
    this.handle = node;
  }

  override attribute(name: string): Value | undefined {
    const { world, handle: node } = this;
    switch (name) {
      case "name":
      case "kind":
      case "inputs":
      case "consumers":
      case "trainable":
        return world.wrap(node[name]);
      case "control_inputs":
        return world.wrap(node.controlInputs);
      case "gradient_of":
        return world.wrap(node.gradientOf);
      case "value":
        return this.#value();
      case "eval":
      case "run":
        return builtin(`${name}(feeds?, session?)`, (feeds) => world.evaluate(this, feeds ?? new Dict()));
      default:
        return this.instance?.attribute?.(name) ?? super.attribute(name);
    }
  }

  override type(): PyObject | undefined {
    return this.instance?.type?.();
  }

  #value(): Value | undefined {
    const { world, handle: node } = this;
    if (node.kind === "constant") return world.wrap(world.engine.read(node));
    if (node.kind !== "variable") return undefined;
    return new NdArray(world, world.engine.read(node), (tensor) => world.engine.write(node, tensor));
  }

  override setAttribute(name: string, value: Value | undefined): boolean {
    if (value === undefined) return false;
    const { world, handle: node } = this;
    if (name === "name" && typeof value === "string") world.name(node, value);
    else if (name !== "value" || node.kind !== "variable") return false;
    else
      world.engine.write(node, tensorOf(value) ? asTensor(world.engine, value, node.dtype) : toPlain(value));
    return true;
  }

  override scalar(wanted?: string): undefined {
    if (wanted === "float" || wanted === "int")
      fail("A number is needed here, not a node. Get its value from Session().run, or use an op on it.");
  }

  override whyMissing(name: string): string | undefined {
    const node = this.handle.name;
    return ["value", "item", "numpy", "grad", "backward"].includes(name)
      ? `${node} ${NO_VALUE}: use Session().run(${node}). Its gradients are nodes too, made by gradients(...).`
      : undefined;
  }

  override truth(): boolean {
    return fail(
      `${this.handle.name} ${NO_VALUE}, so it is neither true nor false. To choose in the graph, use where.`,
    );
  }

  override repr(): string {
    return `<${this.handle.kind} ${this.handle.name}>`;
  }
}
