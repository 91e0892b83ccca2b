// What the files of vmap share: the twin that each of an example's nodes has in the batched graph.
#ifndef LG_TRANSFORMS_MAPPING_H
#define LG_TRANSFORMS_MAPPING_H

#include "transforms/batching.h"

typedef struct lg_twin {
  lg_id id;        // the node itself, if it does not depend on the examples
  bool is_batched; // false if all examples share the value
} lg_twin;

typedef struct lg_mapped {
  lg_twin twin;
  lg_id next_output; // a node with several outputs heads a list of the projections that are needed
  lg_id draw;        // of a random node: its first twin, whose stream any later one shares
} lg_mapped;

typedef struct lg_mapping {
  lg_graph *graph;
  lg_id first;    // older nodes were there before the examples
  lg_id size;     // of the batch
  int32_t length; // the same as a number, or LG_UNKNOWN
  bool loops;     // nodes are being copied into a loop over the examples
  LG_LIST(lg_mapped) nodes;
  lg_pool pool;
} lg_mapping;

static inline lg_twin *lg_twin_of(const lg_mapping *state, lg_id id) {
  return &state->nodes.items[id].twin;
}

// The nodes that have a node's values: itself, or its projections. LG_NONE ends the list.
static inline lg_id lg_next_output(const lg_mapping *state, lg_id id) {
  return state->nodes.items[id].next_output;
}

static inline lg_id lg_first_output(const lg_mapping *state, lg_id id) {
  return lg_has_outputs(lg_node_at(state->graph, id)) ? lg_next_output(state, id) : id;
}

// Gives twins to the nodes, which it sorts.
lg_status lg_map_nodes(lg_mapping *state, lg_ids *nodes);
// Gives an example's node its twin, whose shape it makes as well known as the example's.
lg_status lg_set_twin(lg_mapping *state, lg_id id, lg_id twin, bool is_batched);
// The node's twin, repeated if it is shared.
lg_id lg_batched_twin(const lg_mapping *state, lg_id id);
// Removes the newest nodes, down to `size`, to try another way.
void lg_back_out(lg_mapping *state, int32_t size);
lg_type lg_batched_type(const lg_mapping *state, const lg_type *example);

// The two halves of vmap_control.c. The first fails for a loop or cond whose course depends on the example.
lg_status lg_map_control(lg_mapping *state, lg_id id, bool has_changed);
lg_status lg_loop_over_examples(lg_mapping *state, lg_id id);
// A node's twin on the twins of its inputs, none of which it reads batched.
lg_status lg_map_shared(lg_mapping *state, lg_id id);

#endif
