// Finding what nodes need. Walks keep their own stack, because graphs are far deeper than the call stack.
#ifndef LG_GRAPH_WALK_H
#define LG_GRAPH_WALK_H

#include "graph/graph.h"

// Whether a walk should treat a node as having no inputs.
typedef bool (*lg_cut)(const lg_node *node, lg_id id, const void *context);

// Cuts at every node, so that a walk lists each root once.
bool lg_cut_all(const lg_node *node, lg_id id, const void *context);

// Appends the roots and all they need to `order`, depth first: each node once, after its control inputs and
// then its inputs, left to right. `cut` may be NULL.
lg_status lg_walk(lg_graph *graph, const lg_id *roots, int32_t count, lg_cut cut, const void *context,
                  lg_ids *order);
// The same, and through bodies too.
lg_status lg_walk_into_bodies(lg_graph *graph, const lg_id *roots, int32_t count, lg_ids *order);

#endif
