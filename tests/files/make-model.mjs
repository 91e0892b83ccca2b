// Writes ONNX models for the tests, by field number and apart from the package's own writer.
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import * as lg from "lazygrad";

export const DATA_TYPES = {
  float32: 1,
  int32: 6,
  int64: 7,
  bool: 9,
  string: 8,
  float16: 10,
  bfloat16: 16,
  float64: 11,
};

export const floats = (values, shape) => lg.tensor(values, { dtype: "float32", shape });
export const ints = (values, shape) => lg.tensor(values, { dtype: "int64", shape });
export const float = (value) => ({ float: value });

/** Fields are [number, value]: a whole number, a float(), text, bytes, or the fields of a message. */
export function message(fields) {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (value === undefined) continue;
    if (typeof value === "number" || typeof value === "bigint") writer.tag(number, 0).int64(BigInt(value));
    else if (typeof value === "string") writer.tag(number, 2).string(value);
    else if ("float" in value) writer.tag(number, 5).float(value.float);
    else writer.tag(number, 2).bytes(Array.isArray(value) ? message(value) : value);
  }
  return writer.finish();
}

const repeated = (number, values) => values.map((value) => [number, value]);

/** `value` is a tensor, or the fields of a TensorProto. */
export function tensorFields(value, name) {
  if (Array.isArray(value)) return [...value, [8, name]];
  return [
    ...repeated(1, value.shape),
    [2, DATA_TYPES[value.dtype]],
    [8, name],
    [9, new Uint8Array(value.data.buffer)],
  ];
}

function attributeValue(value) {
  if (typeof value === "number")
    return [
      [20, 2],
      [3, value],
    ];
  if (typeof value === "string")
    return [
      [20, 3],
      [4, value],
    ];
  if (Array.isArray(value) && typeof value[0] === "string") return [[20, 8], ...repeated(9, value)];
  if (Array.isArray(value) && typeof value[0] === "object") return [[20, 6], ...repeated(7, value)];
  if (Array.isArray(value)) return [[20, 7], ...repeated(8, value)];
  if (value instanceof lg.Tensor)
    return [
      [20, 4],
      [5, tensorFields(value)],
    ];
  return (
    value.fields ?? [
      [20, 1],
      [2, value],
    ]
  );
}

const attributes = (number, values) =>
  Object.entries(values).map(([name, value]) => [number, [[1, name], ...attributeValue(value)]]);
const opsets = (number, versions) =>
  Object.entries(versions).map(([domain, version]) => [
    number,
    [
      [1, domain],
      [2, version],
    ],
  ]);

/** `op` may start with a domain, as in "local.Double". */
export function node(op, inputs, outputs, settings = {}) {
  const dot = op.lastIndexOf(".");
  return [
    ...repeated(1, inputs),
    ...repeated(2, [outputs].flat()),
    [4, op.slice(dot + 1)],
    ...attributes(5, settings),
    [7, op.slice(0, Math.max(dot, 0))],
  ];
}

function valueInfo([name, { dtype = "float32", shape }]) {
  const dims = shape?.map((size, axis) => [1, [size === null ? [2, `${name}${axis}`] : [1, size]]]);
  return [
    [1, name],
    [
      2,
      [
        [
          1,
          [
            [1, DATA_TYPES[dtype]],
            [2, dims],
          ],
        ],
      ],
    ],
  ];
}

export function localFunction(name, inputs, outputs, nodes, { opset = 18, defaults = {} } = {}) {
  return [
    [1, name],
    ...repeated(4, inputs),
    ...repeated(5, outputs),
    ...repeated(7, nodes),
    ...opsets(9, { "": opset, local: 1 }),
    [10, "local"],
    ...attributes(11, defaults),
  ];
}

function graphFields({ nodes, inputs = {}, initializers = {}, outputs = ["y"], more = [] }) {
  return [
    ...repeated(1, nodes),
    [2, "test"],
    ...Object.entries(initializers).map(([name, value]) => [5, tensorFields(value, name)]),
    ...repeated(11, Object.entries(inputs).map(valueInfo)),
    ...outputs.map((output) => [12, Array.isArray(output) ? valueInfo(output) : [[1, output]]]),
    ...more,
  ];
}

/** An attribute that holds a graph, given as to makeModel. */
export const subgraph = (parts) => ({
  fields: [
    [20, 5],
    [6, graphFields(parts)],
  ],
});

/** `inputs` maps names to { shape, dtype }, and `initializers` names to tensors. An output is a name or such a pair. */
export function makeModel({ opset = 21, functions = [], producer, ...parts }) {
  const versions = opsets(8, { local: 1, "": opset });
  return message([[1, 10], [2, producer], ...repeated(25, functions), [7, graphFields(parts)], ...versions]);
}

/** A seeded source of whole numbers below a limit. */
export function dice(seed) {
  let state = 1 + seed * 104729;
  return (limit) => {
    state = (state * 48271) % 0x7fffffff;
    return Math.floor(state / 128) % limit;
  };
}

/** Seeded values with both signs, none of them zero. */
export function noise(shape, dtype = "float32", seed = 1) {
  const below = dice(seed + shape.length);
  const magnitude = () => (dtype.startsWith("float") ? 0.25 + below(2048) / 1024 : 1 + below(7));
  const draw = () => (dtype === "bool" ? below(2) === 1 : magnitude() * (below(2) ? 1 : -1));
  return lg.tensor(Array.from({ length: shape.reduce((a, b) => a * b, 1) }, draw), { shape, dtype });
}
