// The parts of onnx.proto that we read or write: each message's type, then its field numbers.
import type { Schema } from "./wire.ts";

export interface Entry {
  key: string;
  value: string;
}

export interface TensorProto {
  dims: bigint[];
  dataType: number;
  floatData: number[];
  int32Data: number[];
  int64Data: bigint[];
  name: string;
  rawData?: Uint8Array;
  doubleData: number[];
  externalData: Entry[];
  /** 1 if the data is in another file. */
  dataLocation?: number;
  metadata: Entry[];
}

export interface SparseTensorProto {
  values?: TensorProto;
  indices?: TensorProto;
  dims: bigint[];
}

export const AttributeType = {
  float: 1,
  int: 2,
  string: 3,
  tensor: 4,
  graph: 5,
  floats: 6,
  ints: 7,
  strings: 8,
  sparse: 11,
};

export interface AttributeProto {
  name: string;
  float?: number;
  int?: bigint;
  string?: Uint8Array;
  tensor?: TensorProto;
  /** An encoded graph, since no schema may contain itself. */
  graph?: Uint8Array;
  floats: number[];
  ints: bigint[];
  strings: Uint8Array[];
  type: number;
  /** In a function's body: the name of the caller's attribute that supplies the value. */
  reference: string;
  sparse?: SparseTensorProto;
}

export interface NodeProto {
  inputs: string[];
  outputs: string[];
  name: string;
  opType: string;
  attributes: AttributeProto[];
  domain: string;
  overload: string;
  metadata: Entry[];
}

export interface ValueInfoProto {
  name: string;
  type?: { tensor?: { dataType: number; shape?: { dims: { value?: bigint; symbol?: string }[] } } };
  metadata: Entry[];
}

export interface GraphProto {
  nodes: NodeProto[];
  name: string;
  initializers: TensorProto[];
  inputs: ValueInfoProto[];
  outputs: ValueInfoProto[];
  valueInfo: Pick<ValueInfoProto, "name" | "metadata">[];
  sparseInitializers: SparseTensorProto[];
  metadata: Entry[];
}

export interface Opset {
  domain: string;
  version: number;
}

export interface FunctionProto {
  name: string;
  inputs: string[];
  outputs: string[];
  nodes: NodeProto[];
  opsets: Opset[];
  domain: string;
  defaults: AttributeProto[];
  overload: string;
}

export interface ModelProto {
  irVersion: number;
  producer: string;
  producerVersion: string;
  opsets: Opset[];
  metadata: Entry[];
  functions: FunctionProto[];
  graph?: GraphProto;
}

const ENTRY: Schema<Entry> = { key: [1, "string"], value: [2, "string"] };
const OPSET: Schema<Opset> = { domain: [1, "string"], version: [2, "int32"] };

export const TENSOR: Schema<TensorProto> = {
  dims: [1, "int64", "repeated"],
  dataType: [2, "int32"],
  floatData: [4, "float", "repeated"],
  int32Data: [5, "int32", "repeated"],
  int64Data: [7, "int64", "repeated"],
  name: [8, "string"],
  rawData: [9, "bytes", "optional"],
  doubleData: [10, "double", "repeated"],
  externalData: [13, ENTRY, "repeated"],
  dataLocation: [14, "int32", "optional"],
  metadata: [16, ENTRY, "repeated"],
};

const SPARSE_TENSOR: Schema<SparseTensorProto> = {
  values: [1, TENSOR, "optional"],
  indices: [2, TENSOR, "optional"],
  dims: [3, "int64", "repeated"],
};

export const ATTRIBUTE: Schema<AttributeProto> = {
  name: [1, "string"],
  float: [2, "float", "optional"],
  int: [3, "int64", "optional"],
  string: [4, "bytes", "optional"],
  tensor: [5, TENSOR, "optional"],
  graph: [6, "bytes", "optional"],
  floats: [7, "float", "repeated"],
  ints: [8, "int64", "repeated"],
  strings: [9, "bytes", "repeated"],
  type: [20, "int32"],
  reference: [21, "string"],
  sparse: [22, SPARSE_TENSOR, "optional"],
};

export const NODE: Schema<NodeProto> = {
  inputs: [1, "string", "repeated"],
  outputs: [2, "string", "repeated"],
  name: [3, "string"],
  opType: [4, "string"],
  attributes: [5, ATTRIBUTE, "repeated"],
  domain: [7, "string"],
  overload: [8, "string"],
  metadata: [9, ENTRY, "repeated"],
};

const DIMENSION = { value: [1, "int64", "optional"], symbol: [2, "string", "optional"] } as const;
const SHAPE = { dims: [1, DIMENSION, "repeated"] } as const;
const TENSOR_TYPE = { dataType: [1, "int32"], shape: [2, SHAPE, "optional"] } as const;

export const VALUE_INFO: Schema<ValueInfoProto> = {
  name: [1, "string"],
  type: [2, { tensor: [1, TENSOR_TYPE, "optional"] }, "optional"],
  metadata: [4, ENTRY, "repeated"],
};

export const GRAPH: Schema<GraphProto> = {
  nodes: [1, NODE, "repeated"],
  name: [2, "string"],
  initializers: [5, TENSOR, "repeated"],
  inputs: [11, VALUE_INFO, "repeated"],
  outputs: [12, VALUE_INFO, "repeated"],
  valueInfo: [13, { name: VALUE_INFO.name, metadata: VALUE_INFO.metadata }, "repeated"],
  sparseInitializers: [15, SPARSE_TENSOR, "repeated"],
  metadata: [16, ENTRY, "repeated"],
};

const FUNCTION: Schema<FunctionProto> = {
  name: [1, "string"],
  inputs: [4, "string", "repeated"],
  outputs: [5, "string", "repeated"],
  nodes: [7, NODE, "repeated"],
  opsets: [9, OPSET, "repeated"],
  domain: [10, "string"],
  defaults: [11, ATTRIBUTE, "repeated"],
  overload: [13, "string"],
};

// The graph is written last, so that no cut of the file leaves a valid model.
export const MODEL: Schema<ModelProto> = {
  irVersion: [1, "int32"],
  producer: [2, "string"],
  producerVersion: [3, "string"],
  opsets: [8, OPSET, "repeated"],
  metadata: [14, ENTRY, "repeated"],
  functions: [25, FUNCTION, "repeated"],
  graph: [7, GRAPH, "optional"],
};
