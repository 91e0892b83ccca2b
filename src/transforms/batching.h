// The rules by which vmap turns one example's node into a node for the whole batch, which is always axis 0.
#ifndef LG_TRANSFORMS_BATCHING_H
#define LG_TRANSFORMS_BATCHING_H

#include "ops/ops.h"

// What a rule sees. It may overwrite `x` and `attributes`.
typedef struct lg_batching {
  lg_graph *graph;
  const lg_node *node;    // the example's, whose inputs tell the examples' shapes
  lg_id size;             // of the batch
  lg_id *x;               // the new inputs
  const bool *is_batched; // for each: whether it has the batch axis, or is the same for all examples
  double *attributes;     // a copy of the node's, with room for LG_MAX_RANK more
} lg_batching;

// Returns LG_NONE if no rule fits. Some value that the node reads must be batched.
lg_id lg_batch_by_rule(lg_batching b);

// x once for each example.
lg_id lg_repeat(lg_graph *graph, lg_id size, lg_id x);
// A node with the type of one example, to lend its shape. An optimised plan never computes it.
lg_id lg_stand_in(lg_graph *graph, lg_id batched);
// Moves one axis to the front.
lg_id lg_axis_first(lg_graph *graph, lg_id x, int axis);
// Where the attribute of this name is among an op's, or LG_NONE.
int32_t lg_find_attribute(const lg_op *op, const char *name);

#endif
