// Computing one node at once, with no plan: for plain tensors, for folding, and for sizes.
#ifndef LG_GRAPH_EVALUATE_H
#define LG_GRAPH_EVALUATE_H

#include "graph/graph.h"

// Fails, with the bounds' complaint, at the first element that is outside them.
lg_status lg_check_bounds(const lg_bounds *bounds, const lg_type *type, const void *data);
// Holds a node's checked input, whose value must be known, to its bounds.
lg_status lg_check_known_input(lg_graph *graph, const lg_node *node);

// Computes a pure node of known type from its inputs' `data`, or from what is known of them. `results` has
// room for each output, and the caller frees their data.
lg_status lg_evaluate(lg_graph *graph, const lg_node *node, lg_tensor *results);

#endif
