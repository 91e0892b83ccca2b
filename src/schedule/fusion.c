#include "schedule/fusion.h"

// In place of a reader: the value has to be stored.
enum { STORED = LG_FAILED };

// Groups may hold this much more than they save, all together: a little, and a share of the job's own size.
enum { SPARE_BYTES = 16 << 10, SPARE_SHARE = 32 };

static void add_reader(lg_fusion *value, lg_id group) {
  value->reader = value->reader == LG_NONE || value->reader == group ? group : STORED;
}

static bool is_elementwise(const lg_node *node) {
  return (node->op->flags & LG_PER_ELEMENT) && !lg_is_given(node);
}

static bool can_join(const lg_lowered *lowered, const lg_fusion *fusion, lg_id id) {
  const lg_node *node = lg_node_at(lowered->graph, id);
  const lg_target *target = lowered->target;
  lg_id root = fusion[id].reader;
  if (lowered->effort == LG_PLAIN || root < 0 || fusion[id].must_store || lg_is_given(node)) return false;
  // A smaller node would be computed again for each element that it is broadcast to.
  if (!lg_same_shape(&node->type, lg_type_of(lowered->graph, root))) return false;
  if (!is_elementwise(node)) {
    return lg_target_can(target, node->op, LG_TAKES_EPILOGUE) && !node->distributed &&
           fusion[root].product == LG_NONE;
  }
  // The node stops being an input, and its own inputs take its place.
  int32_t inputs = fusion[root].inputs - 1 + node->input_count;
  return inputs <= target->most_program_inputs && inputs + fusion[root].length + 1 <= target->most_slots;
}

// Puts a node in its only reader's group or in a new one, and tells its inputs who reads them.
static void place_node(const lg_lowered *lowered, lg_fusion *fusion, lg_id id) {
  const lg_node *node = lg_node_at(lowered->graph, id);
  lg_id root = can_join(lowered, fusion, id) ? fusion[id].reader : id;
  lg_fusion *group = &fusion[root];
  fusion[id].root = root;
  if (root != id && !is_elementwise(node)) group->product = id;
  else {
    fusion[id].next = group->first;
    group->first = id;
    group->length++;
    group->inputs += node->input_count - (root != id);
  }
  for (int32_t i = 0; i < node->input_count && !lg_is_given(node); i++) {
    if (!lg_reads_value(node, i)) continue;
    fusion[node->inputs[i]].is_read = true;
    add_reader(&fusion[node->inputs[i]], is_elementwise(node) ? root : STORED);
  }
}

static void start_afresh(const lg_lowered *lowered, lg_fusion *fusion) {
  for (lg_id id = 0; id < lowered->graph->nodes.count; id++) {
    const lg_node *node = lg_node_at(lowered->graph, id);
    // The user's own ops may print or count, and bodies are counted, so they run even if nothing reads them.
    bool must_run =
        node->custom || node->bodies || (lowered->effort == LG_PLAIN && lg_can_run(lowered, node));
    fusion[id] = (lg_fusion){.root = LG_NONE,
                             .next = LG_NONE,
                             .first = LG_NONE,
                             .product = LG_NONE,
                             .reader = must_run ? STORED : LG_NONE,
                             .must_store = fusion[id].must_store};
  }
  for (int32_t i = 0; i < lowered->results.count; i++) {
    if (lowered->results.items[i] != LG_NONE) fusion[lowered->results.items[i]].is_output = true;
  }
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    const lg_update *update = &lowered->updates.items[i];
    fusion[update->start].reader = STORED;
    fusion[update->end].is_output = fusion[update->end].ends_variable = true;
  }
}

static void make_groups(const lg_lowered *lowered, lg_fusion *fusion) {
  const lg_graph *graph = lowered->graph;
  start_afresh(lowered, fusion);
  // Backwards, so that all readers of a node have their groups before the node chooses its own.
  for (lg_id id = graph->nodes.count - 1; id >= 0; id--) {
    const lg_node *node = lg_node_at(graph, id);
    if (fusion[id].is_output) fusion[id].reader = STORED;
    if (fusion[id].reader != LG_NONE) place_node(lowered, fusion, id);
    // A bad index is an error whether or not the result is used, just as without optimisation.
    if (lg_needs_check(graph, node)) {
      lg_fusion *checked = &fusion[node->inputs[node->op->checked_input]];
      checked->reader = STORED;
      checked->is_read = true;
    }
  }
}

lg_fusion *lg_fuse(const lg_lowered *lowered, double least_plain_bytes) {
  lg_fusion *fusion = lg_alloc((size_t)lowered->graph->nodes.count, sizeof(lg_fusion));
  if (!fusion) return NULL;
  make_groups(lowered, fusion);
  bool any_cut = false;
  double spare = lowered->effort == LG_FAST ? SPARE_BYTES + least_plain_bytes / SPARE_SHARE : 0;
  if (lowered->effort != LG_PLAIN && lg_cut_groups(lowered, fusion, spare, &any_cut)) {
    lg_free(fusion);
    return NULL;
  }
  if (any_cut) make_groups(lowered, fusion);
  return fusion;
}
