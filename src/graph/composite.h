// Composite ops, which are defined by other ops. Their parts also give them a shape rule and a value.
#ifndef LG_GRAPH_COMPOSITE_H
#define LG_GRAPH_COMPOSITE_H

#include "graph/graph.h"

// Adds a composite node's parts to its own graph.
static inline lg_id lg_add_parts(lg_graph *graph, const lg_node *node, int32_t output) {
  return node->op->decompose(graph, (lg_forward){node, node->inputs, output});
}

// Both build the parts in a scratch graph. The caller frees result->data.
lg_status lg_infer_by_parts(const lg_graph *graph, const lg_op *op, const lg_inputs *inputs, lg_type *out);
lg_status lg_evaluate_by_parts(const lg_graph *graph, const lg_node *node, const lg_view *inputs,
                               int32_t output, lg_tensor *result);

#endif
