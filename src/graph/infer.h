// Working out a node's type from its inputs.
#ifndef LG_GRAPH_INFER_H
#define LG_GRAPH_INFER_H

#include "graph/graph.h"

// Checks the number of inputs and attributes against the op's descriptor.
lg_status lg_check_counts(const lg_node *draft);
// Sets draft->type and draft->resolved. The latter lasts until the graph's next draft.
lg_status lg_infer(lg_graph *graph, lg_node *draft);
// The type of one output. For a node that has only one, that is its own.
lg_status lg_output_type(lg_graph *graph, const lg_node *node, int32_t output, lg_type *type);
// What a node's rules see. It lasts until the graph's next draft.
lg_status lg_inputs_of(lg_graph *graph, const lg_node *node, lg_inputs *inputs);
// The op's own rule, or that of its parts.
lg_status lg_apply_shape_rule(lg_graph *graph, const lg_op *op, lg_inputs inputs, lg_type *out);
// Puts "name = kind(x: float32 [2, 3], ...): " in front of the last error.
void lg_blame_draft(const lg_graph *graph, const lg_node *draft, const char *name, lg_id at_fault);

#endif
