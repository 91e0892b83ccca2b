// Computing one node at once, with no plan: for plain tensors, for folding, and for sizes.
#ifndef LG_GRAPH_EVALUATE_H
#define LG_GRAPH_EVALUATE_H

#include "graph/graph.h"

// The lane kernel of an elementwise node.
lg_lanes lg_lanes_of(const lg_graph *graph, const lg_node *node);

// The kernels of elementwise calls, whose whole work is their epilogue, and of copies.
lg_status lg_run_elementwise(const lg_call *call);
lg_status lg_run_copy(const lg_call *call);

// The scratch memory that a prepared call needs, and handing it over.
double lg_scratch_bytes(const lg_call *call);
void lg_give_scratch(lg_call *call, char *scratch);

// Computes a pure node of known type from its inputs' `data`, or from what is known of them.
// The caller frees result->data.
lg_status lg_evaluate(const lg_graph *graph, const lg_node *node, lg_tensor *result);
// The same, on contiguous inputs of the caller's choice, into `out`.
lg_status lg_evaluate_on(const lg_graph *graph, const lg_node *node, lg_view *inputs, const lg_view *out);

#endif
