// Converts between tensors and ONNX's TensorProto.
import { bytesOf, tensorFromBytes } from "../../files/bytes.ts";
import { widen } from "../../files/widen.ts";
import {
  type DType,
  LazygradError,
  type SparseTensor,
  sparseTensor,
  type Tensor,
  tensor,
} from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { type SparseTensorProto, TENSOR, type TensorProto } from "./messages.ts";
import { create } from "./wire.ts";

export const DATA_TYPES: Record<DType, number> = { float32: 1, int32: 6, int64: 7, bool: 9, float64: 11 };
const OTHER_DATA_TYPES: Record<number, string> = {
  2: "uint8",
  3: "int8",
  4: "uint16",
  5: "int16",
  8: "string",
  12: "uint32",
  13: "uint64",
};
/** The types that are read as float32, with their codes in safetensors. */
const HALVES: Record<number, string | undefined> = { 10: "F16", 16: "BF16" };
const MAX_SIZE = 2n ** 31n - 1n;

export function isFloatType(dataType: number): boolean {
  return dataType in HALVES || dataType === DATA_TYPES.float32 || dataType === DATA_TYPES.float64;
}

export function readDType(dataType: number): DType {
  if (HALVES[dataType]) return "float32";
  const dtype = (Object.keys(DATA_TYPES) as DType[]).find((name) => DATA_TYPES[name] === dataType);
  if (!dtype) throw new Unsupported(`the data type ${OTHER_DATA_TYPES[dataType] ?? dataType}`);
  return dtype;
}

export function readSize(size: bigint): number {
  if (size < 0n) throw formatError(`a tensor has the size ${size}`);
  if (size > MAX_SIZE) throw new LazygradError("limit", `a tensor has the size ${size}, over ${MAX_SIZE}`);
  return Number(size);
}

function listedValues(proto: TensorProto, dtype: DType): Tensor["data"] {
  if (dtype === "float32") return Float32Array.from(proto.floatData);
  if (dtype === "float64") return Float64Array.from(proto.doubleData);
  if (dtype === "int64") return BigInt64Array.from(proto.int64Data);
  if (dtype === "int32") return Int32Array.from(proto.int32Data);
  return Uint8Array.from(proto.int32Data, (value) => Number(value !== 0));
}

/** The file that holds a tensor's data. Tools that move the data into the model may leave its old location there. */
export function externalLocation(proto: TensorProto): string | undefined {
  const { rawData = [], floatData, doubleData, int32Data, int64Data, dims } = proto;
  const isInline =
    dims.includes(0n) || [rawData, floatData, doubleData, int32Data, int64Data].some(({ length }) => length);
  if (isInline && proto.dataLocation !== 1) return undefined;
  return proto.externalData.find(({ key }) => key === "location")?.value;
}

function readHalves({ rawData, int32Data, dims, name }: TensorProto, dtype: string): Tensor {
  const bytes = rawData?.length ? rawData : bytesOf(Uint16Array.from(int32Data));
  const shape = dims.map(readSize);
  const needed = shape.reduce((product, size) => product * size, 2);
  if (needed !== bytes.length) throw formatError(`"${name}" needs ${needed} bytes, but has ${bytes.length}`);
  return widen({ dtype, shape, bytes }, name);
}

export function readTensor(proto: TensorProto): Tensor {
  const location = externalLocation(proto);
  if (location !== undefined && !proto.rawData) {
    throw new Unsupported(
      `its data in another file, unless you pass { externalData: { ${JSON.stringify(location)}: bytes } }`,
    );
  }
  const half = HALVES[proto.dataType];
  if (half) return readHalves(proto, half);
  const dtype = readDType(proto.dataType);
  const bytes = proto.rawData?.length ? proto.rawData : bytesOf(listedValues(proto, dtype));
  return tensorFromBytes(bytes, dtype, proto.dims.map(readSize), proto.name);
}

export function writeTensor(value: Tensor, name = ""): TensorProto {
  const dims = value.shape.map(BigInt);
  return create(TENSOR, { name, dims, dataType: DATA_TYPES[value.dtype], rawData: bytesOf(value.data) });
}

/** The stored values, and the row-major position of each. */
export function readSparseCells({ values, indices, dims }: SparseTensorProto) {
  if (!values || !indices) throw formatError("a sparse tensor has no values or no indices");
  const shape = dims.map(readSize);
  const [cells, places] = [readTensor(values), readTensor(indices)];
  const bounds = places.rank === 2 ? shape : [shape.reduce((a, b) => a * b, 1)];
  if (places.dtype !== "int64" || cells.rank !== 1 || places.size !== cells.size * bounds.length) {
    throw formatError("a sparse tensor's indices do not match its values");
  }
  const positions = Array.from({ length: cells.size }, (_, cell) =>
    bounds.reduce((position, bound, axis) => {
      const index = Number(places.data[cell * bounds.length + axis]);
      if (index < 0 || index >= bound) throw formatError(`a sparse tensor has the index ${index}`);
      return position * bound + index;
    }, 0),
  );
  return { shape, cells, positions };
}

export function readSparseMatrix(proto: SparseTensorProto): SparseTensor {
  const { shape, cells, positions } = readSparseCells(proto);
  if (shape.length !== 2) throw formatError(`a sparse matrix has the shape [${shape}]`);
  const rows = positions.map((position) => Math.floor(position / shape[1]));
  const cols = positions.map((position) => position % shape[1]);
  return sparseTensor({ rows, cols, values: cells.data, shape, dtype: cells.dtype });
}

export function writeSparseMatrix({
  rows,
  cols,
  values,
  shape,
  nnz,
  dtype,
}: SparseTensor): SparseTensorProto {
  const position = (cell: number) => BigInt(rows[cell]) * BigInt(shape[1]) + BigInt(cols[cell]);
  const positions = BigInt64Array.from({ length: nnz }, (_, cell) => position(cell));
  return {
    values: writeTensor(tensor(values, { dtype })),
    indices: writeTensor(tensor(positions)),
    dims: shape.map(BigInt),
  };
}
