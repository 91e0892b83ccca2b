// The standard ONNX nodes that compute one of our nodes.
import { type DType, type Node, type Tensor, tensor } from "../../index.ts";
import { placeOfAttribute, type Stream } from "../../internal.ts";
import {
  ATTRIBUTE,
  type AttributeProto,
  AttributeType,
  GRAPH,
  NODE,
  type NodeProto,
} from "../proto/messages.ts";
import { DATA_TYPES, writeTensor } from "../proto/tensors.ts";
import { create, encode } from "../proto/wire.ts";

/** The name of an ONNX value. */
export type Value = string;
/** A number, or a value that holds it as an int64 vector of one item. */
export type Size = number | Value;
export type Rule = (body: Body) => Value;
export type Rules = Record<string, Rule>;
/** A kind with several outputs gives a value for each. */
export type AnyRule = (body: Body) => Value | Value[];
type Attribute = number | number[] | string | { float: number } | { graph: Uint8Array };

function attributeProto(name: string, value: Attribute): AttributeProto {
  const typed = (type: keyof typeof AttributeType, fields: Partial<AttributeProto>) =>
    create(ATTRIBUTE, { name, type: AttributeType[type], ...fields });
  if (typeof value === "number") return typed("int", { int: BigInt(value) });
  if (typeof value === "string") return typed("string", { string: new TextEncoder().encode(value) });
  if (Array.isArray(value)) return typed("ints", { ints: value.map(BigInt) });
  return typed("graph" in value ? "graph" : "float", value);
}

export function constantNode(output: Value, value: Tensor): NodeProto {
  const attribute = create(ATTRIBUTE, {
    name: "value",
    type: AttributeType.tensor,
    tensor: writeTensor(value),
  });
  return create(NODE, { opType: "Constant", outputs: [output], attributes: [attribute] });
}

function toInt64(value: number): bigint {
  if (Math.abs(value) < 2 ** 63) return BigInt(value);
  return value > 0 ? 2n ** 63n - 1n : -(2n ** 63n);
}

const ARITHMETIC = {
  Add: (a: number, b: number) => a + b,
  Sub: (a: number, b: number) => a - b,
  Mul: (a: number, b: number) => a * b,
  Div: (a: number, b: number) => Math.trunc(a / b),
  Max: Math.max,
  Min: Math.min,
};

export class Body {
  readonly nodes: NodeProto[];
  /** One value for each of the node's inputs. */
  readonly inputs: Value[];
  /** Turns the name that a value would have into the one it gets. */
  rename = (wanted: string): Value => wanted;
  private readonly sources: Node[];
  private readonly constants: Map<string, Value>;

  constructor(
    readonly node: Node,
    private readonly attributes: readonly number[],
    /** Of a random node. */
    readonly stream?: Stream,
    within?: { whole: Body; inputs: Value[] },
  ) {
    this.sources = node.inputs;
    this.inputs = within?.inputs ?? this.sources.map((_, i) => `input${i}`);
    this.nodes = within?.whole.nodes ?? [];
    this.constants = within?.whole.constants ?? new Map();
  }

  /** The body of one of a composite's parts, which adds its nodes to this one. */
  forPart(part: Node, attributes: readonly number[], inputs: Value[]): Body {
    return new Body(part, attributes, undefined, { whole: this, inputs });
  }

  get dtype(): DType {
    return this.node.dtype as DType;
  }

  dtypeOf(input: number): DType {
    return this.sources[input].dtype as DType;
  }

  op(opType: string, inputs: Value[], attributes: Record<string, Attribute> = {}): Value {
    return this.opWithOutputs(1, opType, inputs, attributes)[0];
  }

  opWithOutputs(
    count: number,
    opType: string,
    inputs: Value[],
    attributes: Record<string, Attribute>,
  ): Value[] {
    const outputs = Array.from({ length: count }, (_, i) =>
      this.rename(`value${this.nodes.length}${i ? `_${i}` : ""}`),
    );
    const protos = Object.entries(attributes).map(([name, value]) => attributeProto(name, value));
    this.nodes.push(create(NODE, { opType, inputs, outputs, attributes: protos }));
    return outputs;
  }

  /** A Loop of `count` turns, each of which replaces one value. `turn` adds its nodes to the body that it is given. */
  loop(
    count: Size,
    start: Value,
    dtype: DType,
    turn: (inner: Body, index: Value, state: Value) => Value,
  ): Value {
    const turns = this.reshape(this.ints([count]), []);
    const inner = new Body(this.node, this.attributes);
    const name = `loop${this.nodes.length}`;
    inner.rename = (wanted) => this.rename(`${name}_${wanted}`);
    const [index, going, state] = ["index", "going", "state"].map(inner.rename);
    const typed = (value: Value, type: DType, shape?: { dims: [] }) => ({
      name: value,
      type: { tensor: { dataType: DATA_TYPES[type], shape } },
      metadata: [],
    });
    const scalar = (value: Value, type: DType) => typed(value, type, { dims: [] });
    const inputs = [scalar(index, "int64"), scalar(going, "bool"), typed(state, dtype)];
    const outputs = [scalar(inner.op("Identity", [going]), "bool"), typed(turn(inner, index, state), dtype)];
    const graph = encode(GRAPH, create(GRAPH, { name, nodes: inner.nodes, inputs, outputs }));
    return this.op("Loop", [turns, this.scalar(1, "bool"), start], { body: { graph } });
  }

  private constant(key: string, make: () => Tensor): Value {
    const output = this.constants.get(key) ?? this.rename(`value${this.nodes.length}`);
    if (!this.constants.has(key)) this.nodes.push(constantNode(output, make()));
    this.constants.set(key, output);
    return output;
  }

  tensor(value: Tensor): Value {
    return this.constant(`tensor ${this.nodes.length}`, () => value);
  }

  scalar(value: number, dtype = this.dtype): Value {
    return this.constant(`${dtype} ${value}`, () =>
      tensor(dtype === "bool" ? value !== 0 : value, { dtype }),
    );
  }

  vector(values: readonly number[], dtype = this.dtype): Value {
    const items = () => (dtype === "int64" ? BigInt64Array.from(values, toInt64) : Float64Array.from(values));
    return this.constant(`${dtype} [${values}]`, () => tensor(items(), { dtype }));
  }

  /** An int64 vector. A value among the sizes may be a longer vector. */
  ints(sizes: readonly Size[]): Value {
    if (sizes.every((size) => typeof size === "number")) return this.vector(sizes, "int64");
    const parts = sizes.map((size) => (typeof size === "number" ? this.ints([size]) : size));
    return parts.length === 1 ? parts[0] : this.op("Concat", parts, { axis: 0 });
  }

  cast(value: Value, dtype: DType): Value {
    return this.op("Cast", [value], { to: DATA_TYPES[dtype] });
  }

  shape(value: Value): Value {
    return this.op("Shape", [value]);
  }

  /** `shape` must hold no -1 if it may hold a 0. */
  reshape(value: Value, shape: readonly Size[]): Value {
    const mayHoldZero = shape.some((size) => size === 0 || typeof size !== "number");
    return this.op("Reshape", [value, this.ints(shape)], mayHoldZero ? { allowzero: 1 } : {});
  }

  unsqueeze(value: Value, ...axes: number[]): Value {
    return this.op("Unsqueeze", [value, this.ints(axes)]);
  }

  /** With a negative axis, `value` must have the rank of input 0: onnxruntime ignores one on an empty tensor. */
  reduce(opType: string, value: Value, axes: readonly number[], keepdims = 1): Value {
    const rank = () => this.sources[0].shape?.length ?? this.shape(this.shape(value));
    const fromFront = axes.map((axis) => (axis < 0 ? this.calculate("Add", rank(), axis) : axis));
    return this.op(opType, [value, this.ints(fromFront)], { keepdims });
  }

  /** The size of an axis of an input. */
  dim(input: number, axis: number): Size {
    return (
      this.sources[input].shape?.at(axis) ??
      this.op("Gather", [this.shape(this.inputs[input]), this.ints([axis])])
    );
  }

  calculate(opType: keyof typeof ARITHMETIC, a: Size, b: Size): Size {
    if (typeof a === "number" && typeof b === "number") return ARITHMETIC[opType](a, b);
    return this.op(opType, [this.ints([a]), this.ints([b])]);
  }

  /** 0, 1, ... up to `stop`, as int64. */
  countTo(stop: Size): Value {
    const limit = typeof stop === "number" ? this.scalar(stop, "int64") : this.reshape(stop, []);
    return this.op("Range", [this.scalar(0, "int64"), limit, this.scalar(1, "int64")]);
  }

  /** An attribute that is one number, or 0 or 1 for a boolean. */
  number(name: string): number {
    return this.attributes[placeOfAttribute(this.node.kind, name)];
  }

  /** An attribute that is a list. */
  list(name: string): number[] {
    return this.attributes.slice(placeOfAttribute(this.node.kind, name));
  }

  /** As number(), for a sized kind: where an input fills the attribute, it gives that input as a vector. */
  size(name: string, dtype: DType = "int64"): Size {
    return this.sizeAt(placeOfAttribute(this.node.kind, name), dtype);
  }

  /** As list(), likewise. */
  sizes(name: string): Size[] {
    const first = placeOfAttribute(this.node.kind, name);
    return this.list(name).map((_, i) => this.sizeAt(first + i, "int64"));
  }

  /** The last inputs fill the NaNs among the attributes, in order. */
  private sizeAt(place: number, dtype: DType): Size {
    if (!Number.isNaN(this.attributes[place])) return this.attributes[place];
    const input = this.inputs[this.inputs.length - this.attributes.slice(place).filter(Number.isNaN).length];
    return this.reshape(this.cast(input, dtype), [-1]);
  }

  /** Deals sizes into `count` int64 vectors, as cards are dealt. */
  deal(sizes: Size[], count: number): Value[] {
    const hands = Array.from({ length: count }, (_, hand) => hand);
    if (sizes.every((size) => typeof size === "number")) {
      return hands.map((hand) => this.ints(sizes.filter((_, i) => i % count === hand)));
    }
    const table = this.reshape(this.ints(sizes), [-1, count]);
    return hands.map((hand) => this.op("Gather", [table, this.scalar(hand, "int64")], { axis: 1 }));
  }
}
