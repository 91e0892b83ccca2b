// Values that the backward pass computes again, so that the forward pass need not keep them.
#ifndef LG_AUTODIFF_RECOMPUTE_H
#define LG_AUTODIFF_RECOMPUTE_H

#include "graph/graph.h"

// The copies that one backward pass has made. The caller frees the list.
typedef struct lg_recomputer {
  lg_graph *graph;
  lg_ids copies; // by id: a node's copy, the node itself if it must not be copied, or LG_NONE
} lg_recomputer;

// How many of a node's first inputs may give way to copies. Bodies read what they capture by its own id.
static inline int32_t lg_replaceable_inputs(const lg_node *node) {
  return node->bodies ? lg_first_invariant(node->bodies) : node->input_count;
}

// Has the pass read this node itself, even if it is marked.
lg_status lg_keep_value(lg_recomputer *state, lg_id id);
// The node that a gradient rule should read for this one's value: itself, or a copy that is added now.
lg_id lg_value_on_way_back(lg_recomputer *state, lg_id id);

// For stored graphs: how many calls of lg_recompute() have marked a node of the graph.
LG_API int32_t lg_recomputations(const lg_graph *graph, lg_id node);

#endif
