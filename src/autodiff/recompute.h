// Values that the backward pass computes again, so that the forward pass need not keep them.
#ifndef LG_AUTODIFF_RECOMPUTE_H
#define LG_AUTODIFF_RECOMPUTE_H

#include "graph/graph.h"

// The copies that one backward pass has made. The caller frees the list.
typedef struct lg_recomputer {
  lg_graph *graph;
  int32_t depth; // of the body that is being differentiated, which is given what it captures
  lg_ids copies; // by id: a node's copy, the node itself if it must not be copied, or LG_NONE
} lg_recomputer;

// Has the pass read this node itself, even if it is marked.
lg_status lg_keep_value(lg_recomputer *state, lg_id id);
// The node that a gradient rule should read for this one's value: itself, or a copy that is added now.
lg_id lg_value_on_way_back(lg_recomputer *state, lg_id id);

// For stored graphs: how many calls of lg_recompute() have marked a node of the graph.
LG_API int32_t lg_recomputations(const lg_graph *graph, lg_id node);

#endif
