// A model's inputs: their declared types, and the values and nodes that the caller gives for them.
import { type DType, LazygradError, type Node, type Tensor, tensor, type Value } from "../../index.ts";
import { show, showShape } from "../../internal.ts";
import { fitsShape } from "../../values/shape.ts";
import { reading, Unsupported } from "../errors.ts";
import type { GraphProto, ValueInfoProto } from "../proto/messages.ts";
import { readDType, readSize } from "../proto/tensors.ts";
import { storedNames } from "./steps.ts";

type Pins = ReadonlyMap<string, Tensor>;

/** What the caller asks of an import. */
export interface Request {
  pins: Pins;
  /** The caller's nodes, by the inputs that they stand for. */
  nodes: ReadonlyMap<string, Node>;
  /** Which weights to train. Absent for none. */
  trains: ((name: string) => unknown) | undefined;
}

export function declaredType({ type }: ValueInfoProto): { dtype: DType; shape: (number | null)[] | null } {
  if (!type?.tensor) throw new Unsupported("a type that is not a tensor");
  // Some exporters write an unknown size as -1.
  const shape = type.tensor.shape?.dims.map(({ value }) =>
    value === undefined || value < 0n ? null : readSize(value),
  );
  return { dtype: readDType(type.tensor.dataType), shape: shape ?? null };
}

function pin(input: ValueInfoProto, values: Value): Tensor {
  const { dtype, shape } = reading(`the input "${input.name}"`, () => declaredType(input));
  const place = `The constant for ${show(input.name)}`;
  let value: Tensor;
  try {
    value = tensor(values, { dtype });
  } catch (error) {
    throw error instanceof LazygradError
      ? new LazygradError(error.code, `${place}: ${error.message}`)
      : error;
  }
  if (fitsShape(value.shape, shape)) return value;
  throw new LazygradError(
    "feed",
    `${place} has the shape ${showShape(value.shape)}, but the input is ${showShape(shape)}.`,
  );
}

function inputNamed({ inputs }: GraphProto, name: string, purpose: string): ValueInfoProto {
  const input = inputs.find((candidate) => candidate.name === name);
  if (input) return input;
  const names = inputs.slice(0, 20).map((candidate) => `"${candidate.name}"`);
  throw new LazygradError(
    "argument",
    `The model has no input ${show(name)} to ${purpose}. It has ${names.join(", ") || "none"}.`,
  );
}

export function readPins(graph: GraphProto, constants: Record<string, Value>): Pins {
  return new Map(
    Object.entries(constants).map(([name, values]) => [name, pin(inputNamed(graph, name, "pin"), values)]),
  );
}

function checkStandIn(input: ValueInfoProto, node: Node): Node {
  const { dtype, shape } = reading(`the input "${input.name}"`, () => declaredType(input));
  const place = `The node for the input ${show(input.name)}`;
  if (node.dtype !== dtype)
    throw new LazygradError("dtype", `${place} is ${node.dtype}, but must be ${dtype}; use cast().`, {
      node,
    });
  const own = node.shape;
  const differs = (size: number | null, axis: number) => size !== null && size !== (own?.[axis] ?? size);
  if (!own || !shape || (own.length === shape.length && !shape.some(differs))) return node;
  const message = `${place} has the shape ${showShape(own)}, but the input is ${showShape(shape)}.`;
  throw new LazygradError("shape", message, { node });
}

/** A list is in the order of the inputs that would otherwise be placeholders. */
export function readStandIns(graph: GraphProto, given: readonly Node[] | Record<string, Node>, pins: Pins) {
  const stored = new Set(storedNames(graph));
  const open = graph.inputs.filter(({ name }) => !stored.has(name) && !pins.has(name));
  if (Array.isArray(given) && given.length !== open.length) {
    const message = `The option inputs has ${given.length} nodes, but the model takes ${open.length}.`;
    throw new LazygradError("argument", message);
  }
  const pairs = Object.entries(given).map(([key, node], i) => {
    const input = Array.isArray(given) ? open[i] : inputNamed(graph, key, "connect");
    if (pins.has(input.name))
      throw new LazygradError("argument", `The input ${show(input.name)} is in both constants and inputs.`);
    return [input.name, checkStandIn(input, node)] as const;
  });
  return new Map(pairs);
}
