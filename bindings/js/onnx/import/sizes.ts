// Arithmetic on sizes: done at once on numbers, and by nodes on sizes that only a run decides.
import type { Builder, Size } from "./builder.ts";

const RULES = {
  add: (a: number, b: number) => a + b,
  subtract: (a: number, b: number) => a - b,
  multiply: (a: number, b: number) => a * b,
  floor_divide: (a: number, b: number) => Math.floor(a / b),
  maximum: Math.max,
  minimum: Math.min,
};

export function calculate(builder: Builder, kind: keyof typeof RULES, a: Size, b: Size): Size {
  if (typeof a === "number" && typeof b === "number") return RULES[kind](a, b);
  if (kind === "multiply" && (a === 1 || b === 1)) return a === 1 ? b : a;
  return builder.apply(kind, [builder.scalar(a, "int64"), builder.scalar(b, "int64")]);
}

export function product(builder: Builder, sizes: Size[]): Size {
  return sizes.reduce((a, b) => calculate(builder, "multiply", a, b), 1);
}

export function divideUp(builder: Builder, size: Size, divisor: number): Size {
  return calculate(builder, "floor_divide", calculate(builder, "add", size, divisor - 1), divisor);
}

/** `size`, unless it is `special`. */
export function replace(builder: Builder, size: Size, special: number, instead: () => Size): Size {
  if (typeof size === "number") return size === special ? instead() : size;
  const isSpecial = builder.apply("equal", [size, special]);
  return builder.apply("where", [isSpecial, builder.scalar(instead(), "int64"), builder.cast(size, "int64")]);
}

/** Whether two sizes are sure to be equal in every run. */
export function areSame(builder: Builder, a: Size, b: Size): boolean {
  if (typeof a === "number" || typeof b === "number") return a === b;
  // The engine knows which unknown sizes are equal, and shows it by working out the -1.
  return builder.reshape(builder.full([a], 0, "bool"), [b, -1]).shape?.[1] === 1;
}
