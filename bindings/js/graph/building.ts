import { refuseInCallback } from "../engine/callbacks.ts";
import { engine } from "../engine/instance.ts";
import { staging } from "../engine/staging.ts";
import { LazygradError } from "../errors.ts";
import type { Graph } from "./graph.ts";
import { enterScopes } from "./scopes.ts";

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
