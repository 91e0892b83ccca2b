// lg_recompute() only marks nodes. When a gradient rule is about to read a marked node, that node and the
// marked ones behind it are copied, and the rule reads the copies. Steps run in creation order, so the
// originals are long dead by then, and the copies live only while their block is differentiated.
//
// A copy has one mark fewer than its original, so a block inside a block is computed a third time.
#include "autodiff/recompute.h"

#include "graph/walk.h"
#include "ops/ops.h"
#include "passes/rewrites.h"

lg_status lg_recompute(lg_graph *graph, int32_t first, const lg_id *results, int32_t count) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, results, count));
  if (first < 0 || first > graph->nodes.count)
    return lg_fail(LG_ERROR_GRAPH, "the graph has no node %d", first);
  uint32_t kept = ++graph->walks;
  for (int32_t i = 0; i < count; i++) lg_node_at(graph, results[i])->visited = kept;
  for (lg_id id = first; id < graph->nodes.count; id++) {
    lg_node *node = lg_node_at(graph, id);
    bool is_inner = node->visited != kept && node->depth == graph->depth;
    node->recomputations += is_inner && node->recomputations < UINT8_MAX;
  }
  return LG_OK;
}

int32_t lg_recomputations(const lg_graph *graph, lg_id node) {
  return lg_node_at(graph, node)->recomputations;
}

static lg_id copy_of(const lg_recomputer *state, lg_id id) {
  return id < state->copies.count ? state->copies.items[id] : LG_NONE;
}

static lg_status note_copy(lg_recomputer *state, lg_id id, lg_id copy) {
  if (copy == LG_FAILED) return lg_failure();
  while (state->copies.count <= id) LG_TRY(lg_ids_push(&state->copies, LG_NONE));
  state->copies.items[id] = copy;
  return LG_OK;
}

lg_status lg_keep_value(lg_recomputer *state, lg_id id) {
  return lg_node_at(state->graph, id)->recomputations ? note_copy(state, id, id) : LG_OK;
}

// Effects are not repeated: assignments and the user's own ops keep their values. A plain draw can be made
// again, as its stream does not move during a run.
static bool is_forgotten(const lg_recomputer *state, const lg_node *node) {
  if (!node->recomputations || node->is_static || node->depth != state->graph->depth) return false;
  if (lg_is_plain_draw(node->op)) return true;
  if (!(node->op->flags & LG_PROJECTS)) return !(node->op->flags & LG_NOT_PURE);
  return is_forgotten(state, lg_node_at(state->graph, node->inputs[0]));
}

static bool needs_no_copy(const lg_node *node, lg_id id, const void *context) {
  const lg_recomputer *state = context;
  return copy_of(state, id) != LG_NONE || !is_forgotten(state, node);
}

// Returns false if that changes no value that the node reads.
static bool read_copies(const lg_recomputer *state, const lg_node *node, lg_id *inputs) {
  bool changed = false;
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_id copy = i < lg_replaceable_inputs(node) ? copy_of(state, node->inputs[i]) : LG_NONE;
    inputs[i] = copy == LG_NONE ? node->inputs[i] : copy;
    changed |= inputs[i] != node->inputs[i] && lg_reads_value(node, i);
  }
  return changed;
}

static lg_id add_copy(const lg_recomputer *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  graph->differentiating = id; // so that the copy reads the same versions of variables
  if (node->op->flags & LG_RANDOM) return lg_unary(graph, &lg_op_recompute, id);
  lg_id *inputs = lg_alloc((size_t)node->input_count, sizeof(lg_id));
  if (!inputs) return LG_FAILED;
  // On the very same inputs, a copy would be merged with its original as a common subexpression.
  bool differs = read_copies(state, node, inputs);
  for (int32_t i = 0; i < lg_replaceable_inputs(node) && !differs; i++) {
    const lg_node *input = lg_node_at(graph, inputs[i]);
    differs = lg_reads_value(node, i) && !input->is_static && !input->type.sparse;
    if (differs) inputs[i] = lg_unary(graph, &lg_op_recompute, inputs[i]);
  }
  lg_node draft = lg_redraft(node, inputs);
  draft.recomputations--;
  lg_id copy = lg_check_ids(graph, inputs, node->input_count) ? LG_FAILED : lg_place_draft(graph, &draft);
  lg_free(inputs);
  return copy;
}

static lg_status copy_with_ancestors(lg_recomputer *state, lg_id id) {
  lg_ids order = {0};
  lg_status status = lg_walk(state->graph, &id, 1, needs_no_copy, state, &order);
  for (int32_t i = 0; i < order.count && !status; i++) {
    lg_id next = order.items[i];
    if (!needs_no_copy(lg_node_at(state->graph, next), next, state))
      status = note_copy(state, next, add_copy(state, next));
  }
  lg_free(order.items);
  return status;
}

lg_id lg_value_on_way_back(lg_recomputer *state, lg_id id) {
  while (is_forgotten(state, lg_node_at(state->graph, id)) && copy_of(state, id) != id) {
    if (copy_of(state, id) == LG_NONE && copy_with_ancestors(state, id)) return LG_FAILED;
    id = copy_of(state, id);
  }
  return id;
}
