import { type Node, type Tensor, tensor } from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { seededRandom, sizeOf } from "../data/dataset";
import { ancestorsOf, isFloat, type Subject } from "./subject";

export interface OnnxFiles {
  bytes: Uint8Array;
  /** The files that a large model keeps its weights in, by name. */
  externalData: Record<string, Uint8Array>;
}

/** A file holds no inputs, so each gets sample values: unknown sizes are 1, and integers are 0. */
function sampleFor(input: Node, random: () => number): Tensor {
  const shape = (input.shape ?? []).map((size) => size ?? 1);
  const draw = () => (isFloat(input) ? Math.round(200 * random() - 100) / 100 : 0);
  return tensor(Array.from({ length: sizeOf(shape) }, draw), { shape, dtype: input.dtype ?? "float32" });
}

const MAX_SAMPLE_SIZE = 2 ** 24;

export function importedSubject({ bytes, externalData }: OnnxFiles): { subject: Subject; outputs: Node[] } {
  const { graph, inputs, outputs } = importOnnx(bytes, { externalData });
  const random = seededRandom(1);
  const small = inputs.filter(
    ({ shape }) => sizeOf((shape ?? []).map((size) => size ?? 1)) <= MAX_SAMPLE_SIZE,
  );
  const needed = ancestorsOf([...outputs, ...inputs]);
  const subject: Subject = {
    graph,
    nodes: graph.nodes.filter((node) => needed.has(node)),
    origins: new Map(),
    bindings: new Map(),
    runs: [],
    feeds: new Map(small.map((input) => [input, sampleFor(input, random)])),
    feedsLabel: "sample values",
    loss: null,
    train: null,
    prediction: null,
    source: null,
  };
  return { subject, outputs: [...outputs] };
}
