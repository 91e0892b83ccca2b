#include "runtime/fusion.h"

// In place of a reader: the value has to be stored.
enum { STORED = LG_FAILED };

static void add_reader(lg_fusion *value, lg_id group) {
  value->reader = value->reader == LG_NONE || value->reader == group ? group : STORED;
}

static bool can_join(const lg_lowered *lowered, const lg_fusion *fusion, lg_id id) {
  const lg_node *node = lg_node_at(lowered->graph, id);
  lg_id root = fusion[id].reader;
  // A smaller node would be computed again for each element that it is broadcast to.
  if (!lowered->optimized || root < 0 || !lg_same_shape(&node->type, lg_type_of(lowered->graph, root))) {
    return false;
  }
  if (node->op->lanes) return fusion[root].slots + node->input_count <= LG_PROGRAM_MAX_SLOTS;
  return (node->op->flags & LG_TAKES_EPILOGUE) && !node->distributed && fusion[root].product == LG_NONE;
}

// Puts a node in its only reader's group or in a new one, and tells its inputs who reads them.
static void place_node(const lg_lowered *lowered, lg_fusion *fusion, lg_id id) {
  const lg_node *node = lg_node_at(lowered->graph, id);
  lg_id root = can_join(lowered, fusion, id) ? fusion[id].reader : id;
  lg_fusion *group = &fusion[root];
  fusion[id].root = root;
  if (root != id && !node->op->lanes) group->product = id;
  else {
    fusion[id].next = group->first;
    group->first = id;
    group->slots += node->input_count;
  }
  for (int32_t i = 0; i < node->input_count; i++) {
    if (!lg_reads_value(node, i)) continue;
    fusion[node->inputs[i]].is_read = true;
    add_reader(&fusion[node->inputs[i]], node->op->lanes ? root : STORED);
  }
}

lg_fusion *lg_fuse(const lg_lowered *lowered) {
  const lg_graph *graph = lowered->graph;
  lg_fusion *fusion = lg_alloc((size_t)graph->nodes.count, sizeof(lg_fusion));
  if (!fusion) return NULL;
  for (lg_id id = 0; id < graph->nodes.count; id++) {
    // The user's own ops may print or count, so they run even if nothing reads them.
    bool must_run = !lowered->optimized || lg_node_at(graph, id)->custom;
    fusion[id] = (lg_fusion){.root = LG_NONE,
                             .next = LG_NONE,
                             .first = LG_NONE,
                             .product = LG_NONE,
                             .slots = 1,
                             .reader = must_run ? STORED : LG_NONE};
  }
  for (int32_t i = 0; i < lowered->results.count; i++) {
    if (lowered->results.items[i] != LG_NONE) fusion[lowered->results.items[i]].reader = STORED;
  }
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    const lg_update *update = &lowered->updates.items[i];
    fusion[update->start].reader = fusion[update->end].reader = STORED;
    fusion[update->end].ends_variable = true;
  }
  // Backwards, so that all readers of a node have their groups before the node chooses its own.
  for (lg_id id = graph->nodes.count - 1; id >= 0; id--) {
    const lg_node *node = lg_node_at(graph, id);
    if (fusion[id].reader != LG_NONE) place_node(lowered, fusion, id);
    // A bad index is an error whether or not the result is used, just as without optimisation.
    if (lg_needs_check(graph, node)) {
      lg_fusion *checked = &fusion[node->inputs[node->op->checked_input]];
      checked->reader = STORED;
      checked->is_read = true;
    }
  }
  return fusion;
}
