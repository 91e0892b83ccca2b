// A model's inputs: their declared types, and the values that the caller pins them to.
import { type DType, LazygradError, type Tensor, tensor, type Value } from "../../index.ts";
import { show, showShape } from "../../internal.ts";
import { fitsShape } from "../../values/shape.ts";
import { reading, Unsupported } from "../errors.ts";
import type { GraphProto, ValueInfoProto } from "../proto/messages.ts";
import { readDType, readSize } from "../proto/tensors.ts";

export type Pins = ReadonlyMap<string, Tensor>;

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

export function readPins({ inputs }: GraphProto, constants: Record<string, Value>): Pins {
  const pins = Object.entries(constants).map(([name, values]) => {
    const input = inputs.find((candidate) => candidate.name === name);
    if (input) return [name, pin(input, values)] as const;
    const names = inputs.slice(0, 20).map((candidate) => `"${candidate.name}"`);
    throw new LazygradError(
      "argument",
      `The model has no input ${show(name)} to pin. It has ${names.join(", ") || "none"}.`,
    );
  });
  return new Map(pins);
}
