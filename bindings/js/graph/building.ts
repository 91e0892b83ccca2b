import type { DType } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { engine } from "../engine/instance.ts";
import { stageText, staging } from "../engine/staging.ts";
import { stageTensor } from "../values/transfer.ts";
import type { Graph } from "./graph.ts";
import { Node } from "./graph.ts";
import { enterScopes } from "./open-scopes.ts";

/** Runs `build`, which may stage arguments and add nodes in the open scopes. If it throws, none is left. */
export function building<T>(graph: Graph, build: () => T): T {
  refuseInCallback("add nodes, unless it is the gradient", "gradient");
  const size = graph.size;
  try {
    return staging(() => {
      enterScopes(graph);
      const built = build();
      if (graph.origins && !graph.isDeleted()) graph.origins.record(size, graph.size);
      return built;
    });
  } catch (error) {
    if (!graph.isDeleted()) {
      if (graph.size > size) engine().lg_graph_truncate(graph.pointer, size);
      graph.forgetRemoved();
    }
    if (error instanceof LazygradError && error.node?.place === -1) delete error.node;
    throw error;
  }
}

export function graphAmong(inputs: readonly unknown[]): Graph | undefined {
  for (const input of inputs) if (input instanceof Node) return input.graph;
  return undefined;
}

/** For an op of several nodes: if `build` throws, none of them is left. */
export function allOrNothing<T>(inputs: readonly unknown[], build: () => T): T {
  const graph = graphAmong(inputs);
  return graph ? building(graph, build) : build();
}

/** Adds a constant. Call it inside building(). */
export function addConstant(graph: Graph, value: unknown, dtype: DType, what: string, name?: string): Node {
  const tensor = stageTensor(value, dtype, what);
  return graph.nodeAt(engine().lg_constant(graph.pointer, tensor, stageText(name)));
}
