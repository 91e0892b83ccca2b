// How a case describes its inputs. The numbers come from a seed, so the fixtures hold only results.

export const FLOATS = ["float32", "float64"];
export const NUMBERS = [...FLOATS, "int32", "int64"];
export const ALL = [...NUMBERS, "bool"];

/** Values from 0.25 to 2.25. A bare shape gives values from -2.25 to 2.25, none near zero. */
export const positive = (shape) => ({ shape, positive: true });
/** These very values, for ties, zeros and corners. */
export const exactly = (data, shape = [data.length]) => ({ shape, data });
/** Whole numbers below `count`, whatever the dtype of the other inputs. */
export const indices = (shape, count, dtype = "int32") => ({ shape, count, dtype });
export const flags = (shape) => ({ shape, dtype: "bool" });

export const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);

export function describeInput(input) {
  if (Array.isArray(input)) return `[${input}]`;
  return `${input.dtype ?? (input.positive ? "+" : "")}[${input.shape}]${input.data ? `=${input.data}` : ""}`;
}

/** `{ shape, dtype, data }`. Floats are multiples of 1/1024, so both float types hold the same numbers. */
export function makeInput(input, caseDtype, seed) {
  const { shape, data, count, dtype = caseDtype, positive } = Array.isArray(input) ? { shape: input } : input;
  let state = 1 + ((seed + 1) * 7919 + sizeOf(shape)) * 104729;
  const below = (limit) => {
    state = (state * 48271) % 0x7fffffff;
    return Math.floor(state / 128) % limit;
  };
  const draw = () => {
    if (count) return below(count);
    if (dtype === "bool") return below(2);
    const magnitude = FLOATS.includes(dtype) ? 0.25 + below(2048) / 1024 : 1 + below(7);
    return positive || below(2) ? magnitude : -magnitude;
  };
  return { shape, dtype, data: data ?? Array.from({ length: sizeOf(shape) }, draw) };
}

/** Rank 0, empty, shorter than a vector, and no multiple of the vector width. */
export const SHAPES = [[], [0, 3], [3], [5, 7]];

export const BROADCASTS = [
  [[], []],
  [[37], [37]],
  [[], [2, 3]],
  [[3, 5], [5]],
  [
    [3, 1],
    [1, 5],
  ],
  [
    [2, 1, 3],
    [4, 1],
  ],
  [
    [2, 0, 3],
    [1, 3],
  ],
];

/** A JavaScript argument as Python source. */
export const python = (value) =>
  JSON.stringify(value).replaceAll("null", "None").replaceAll("true", "True").replaceAll("false", "False");
