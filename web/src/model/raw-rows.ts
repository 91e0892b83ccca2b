/** Puts a table's standardising and encoding in front of an exported model, so that it takes the table's own rows. */
// The package has no strings, so this part cannot be built as nodes, and is written with its ONNX messages.
import {
  ATTRIBUTE,
  type AttributeProto,
  AttributeType,
  type GraphProto,
  MODEL,
  NODE,
  type NodeProto,
  TENSOR,
  type ValueInfoProto,
} from "../../../bindings/js/onnx/proto/messages";
import { create, decode, encode } from "../../../bindings/js/onnx/proto/wire";
import type { DataSet, Feature } from "../data/dataset";

const [FLOAT, INT64, STRING, DOUBLE] = [1, 7, 8, 11];

const whole = (name: string, value: number): Partial<AttributeProto> => ({
  name,
  type: AttributeType.int,
  int: BigInt(value),
});

/** The nodes and inputs that go in front. Its values are named under `scope`, which no node of the model is. */
class Preparation {
  readonly nodes: NodeProto[] = [];
  readonly inputs: ValueInfoProto[] = [];

  constructor(
    private readonly scope: string,
    private readonly taken: Set<string>,
  ) {}

  input(wanted: string, dataType: number, ...sizes: number[]): string {
    const name = this.fresh(wanted);
    const dims = [{ symbol: "rows" }, ...sizes.map((size) => ({ value: BigInt(size) }))];
    this.inputs.push({ name, type: { tensor: { dataType, shape: { dims } } }, metadata: [] });
    return name;
  }

  op(opType: string, inputs: string[], ...attributes: Partial<AttributeProto>[]): string {
    const name = this.fresh(`${this.scope}/${opType}_${this.nodes.length}`);
    const written = attributes.map((attribute) => create(ATTRIBUTE, attribute));
    this.nodes.push(create(NODE, { name, opType, inputs, outputs: [name], attributes: written }));
    return name;
  }

  list(values: number[], dataType: number): string {
    const field =
      dataType === INT64
        ? { int64Data: values.map(BigInt) }
        : { [dataType === DOUBLE ? "doubleData" : "floatData"]: values };
    const tensor = create(TENSOR, { dims: [BigInt(values.length)], dataType, ...field });
    return this.op("Constant", [], { name: "value", type: AttributeType.tensor, tensor });
  }

  text(value: string): string {
    const string = new TextEncoder().encode(value);
    return this.op("Constant", [], { name: "value_string", type: AttributeType.string, string });
  }

  private fresh(wanted: string): string {
    let name = wanted;
    while (this.taken.has(name)) name += "_";
    this.taken.add(name);
    return name;
  }
}

/** Replaces `input` by a matrix of the numeric columns, under its name, and a list of strings for each text column. */
function prepare(graph: GraphProto, input: ValueInfoProto, features: Feature[]): void {
  const { dataType = FLOAT, shape } = input.type?.tensor ?? {};
  const float = dataType === DOUBLE ? DOUBLE : FLOAT;
  const names = [
    ...graph.nodes.flatMap((node) => node.outputs),
    ...[...graph.initializers, ...graph.inputs].map(({ name }) => name),
  ];
  const front = new Preparation(input.name, new Set(names.filter((name) => name !== input.name)));

  const numeric = features.filter(({ category }) => category === null);
  const textual = features.filter(({ category }) => category !== null);
  const parts: string[] = [];
  if (numeric.length > 0) {
    const raw = front.input(input.name, float, numeric.length);
    const centred = front.op("Sub", [
      raw,
      front.list(
        numeric.map(({ mean }) => mean),
        float,
      ),
    ]);
    parts.push(
      front.op("Div", [
        centred,
        front.list(
          numeric.map(({ deviation }) => deviation),
          float,
        ),
      ]),
    );
  }
  const columns = new Map<number, string>();
  for (const { column, columnName, category } of textual) {
    const cells =
      columns.get(column) ??
      front.op("Unsqueeze", [front.input(columnName || "text", STRING), front.list([1], INT64)]);
    columns.set(column, cells);
    parts.push(
      front.op("Cast", [front.op("Equal", [cells, front.text(String(category))])], whole("to", float)),
    );
  }

  let value = parts[0];
  if (textual.length > 0) {
    const places = new Map([...numeric, ...textual].map((feature, place) => [feature, place]));
    const order = front.list(
      features.map((feature) => places.get(feature) as number),
      INT64,
    );
    value = front.op("Gather", [front.op("Concat", parts, whole("axis", 1)), order], whole("axis", 1));
  }
  if (shape && shape.dims.length !== 2) {
    // The feeder gives an unknown size the table's width on the first axis after the rows, and 1 on the others.
    const sizes = shape.dims
      .slice(1)
      .map(({ value }, axis) => Number(value ?? (axis === 0 ? features.length : 1)));
    value = front.op("Reshape", [value, front.list([-1, ...sizes], INT64)]);
  }
  if (dataType !== float) value = front.op("Cast", [value], whole("to", dataType));

  const prepared = (name: string) => (name === input.name ? value : name);
  for (const node of graph.nodes) node.inputs = node.inputs.map(prepared);
  for (const output of graph.outputs) output.name = prepared(output.name);
  graph.nodes = [...front.nodes, ...graph.nodes];
  graph.inputs = graph.inputs.flatMap((each) => (each === input ? front.inputs : [each]));
}

/** Also notes in the model's metadata which columns it takes and which classes it gives. */
export function takingRawRows(bytes: Uint8Array, inputName: string, data: DataSet): Uint8Array {
  const model = decode(MODEL, bytes);
  const input = model.graph?.inputs.find(({ name }) => name === inputName);
  if (!model.graph || !input || !data.features) return bytes;
  const isRaw = ({ category, mean, deviation }: Feature) =>
    category === null && mean === 0 && deviation === 1;
  if (!data.features.every(isRaw)) prepare(model.graph, input, data.features);
  const columns = data.features
    .filter(({ category }) => category === null)
    .map(({ columnName }) => columnName);
  model.metadata.push({ key: "columns", value: JSON.stringify(columns) });
  if (data.classes) model.metadata.push({ key: "classes", value: JSON.stringify(data.classes) });
  return encode(MODEL, model);
}
