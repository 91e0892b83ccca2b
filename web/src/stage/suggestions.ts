/** Values to start an Add form from, chosen so that the new node fits the data and the nodes so far. */
import type { OpEntry } from "../language/types";
import type { GraphView } from "../model/views";

/** One column is enough for a number, or for two classes. */
function outputCount({ data }: GraphView): number {
  const count = data?.classes?.length ?? 1;
  return count > 2 ? count : 1;
}

/** The first placeholder gets the features, and the second the target. */
function placeholderShape(view: GraphView): string | undefined {
  const count = view.nodes.filter(({ kind }) => kind === "placeholder").length;
  const row = [view.data?.exampleShape, [outputCount(view)]][count];
  return row && `[None, ${row.join(", ")}]`;
}

/** Weights for the latest batch of rows, or a bias once it has weights. */
function variableValue(view: GraphView): string | undefined {
  const [, target] = view.nodes.filter(({ kind }) => kind === "placeholder");
  const latest = view.nodes.findLast((node) => node !== target && !node.backward && node.shape?.length === 2);
  const width = latest?.shape?.[1];
  if (!width) return undefined;
  if (latest.kind === "variable" || latest.kind === "matmul") return `zeros([${width}])`;
  return `zeros([${width}, ${outputCount(view)}])`;
}

export function suggestedValues(op: OpEntry, view: GraphView | null): Record<string, string | undefined> {
  if (!view) return {};
  if (op.name === "Placeholder") return { shape: placeholderShape(view) };
  if (op.name === "Variable") return { value: variableValue(view) };
  if (op.name === "one_hot") return { depth: view.data?.classes?.length.toString() };
  return {};
}
