// The visible passes: one rewrite, applied to every node that the fetches need. A node whose inputs were
// replaced is built again on the new ones; the old nodes all stay.
#include "graph/bodies.h"
#include "graph/controls.h"
#include "graph/infer.h"
#include "graph/walk.h"
#include "passes/rewrites.h"

typedef struct rewriting {
  lg_graph *graph;
  lg_pass pass;
  uint32_t number;    // tells this pass from all others on the graph
  lg_id *replacement; // by id
  lg_ids links;       // of the draft in hand
  lg_bodies bodies;   // likewise
  lg_pool pool;
  lg_table seen;
  lg_ids replaced;
  lg_pass_report *report;
} rewriting;

lg_node lg_redraft(const lg_node *node, const lg_id *inputs) {
  return (lg_node){
      .op = node->op,
      .type = node->type,
      .inputs = inputs,
      .input_count = node->input_count,
      .attributes = node->attributes,
      .resolved = node->resolved,
      .custom = node->custom,
      .bodies = node->bodies,
      .random = node->random,
      .gradient_of = node->gradient_of,
      .origin = node->origin,
      .depth = node->depth,
      .distributed = node->distributed,
      .recomputations = node->recomputations,
  };
}

// Appends the replacements of `ids` to the links, and says whether any differs.
static bool translate(rewriting *state, const lg_id *ids, int32_t count) {
  bool changed = false;
  for (int32_t i = 0; i < count; i++) {
    lg_id now = ids[i] == LG_NONE ? LG_NONE : state->replacement[ids[i]];
    state->links.items[state->links.count++] = now;
    changed |= now != ids[i];
  }
  return changed;
}

static bool is_rewritten(const rewriting *state, const lg_controls *list) {
  return !list || list->rewritten_in == state->number;
}

// Gives a list its replacement, and before it each outer list that has none yet.
static lg_status translate_controls(rewriting *state, lg_controls *list) {
  while (!is_rewritten(state, list)) {
    lg_controls *part = list;
    while (!is_rewritten(state, part->outer)) part = part->outer;
    state->links.count = 0;
    LG_TRY(LG_RESERVE(&state->links, part->count));
    translate(state, part->ids, part->count);
    part->rewritten = part->outer ? part->outer->rewritten : NULL;
    LG_TRY(lg_extend_controls(state->graph, &part->rewritten, state->links.items, part->count));
    part->rewritten_in = state->number;
  }
  return LG_OK;
}

// Bodies have been rewritten like all other nodes, and may now capture others.
static lg_status translate_bodies(rewriting *state, lg_node *draft, bool *changed) {
  const lg_bodies *old = draft->bodies;
  draft->bodies = &state->bodies;
  state->bodies = *old;
  state->bodies.parameters = state->links.items + state->links.count;
  state->bodies.results = state->bodies.parameters + draft->input_count;
  translate(state, old->parameters, draft->input_count);
  *changed |= translate(state, old->results, old->result_count);
  return lg_capture(state->graph, draft, &state->bodies, &state->pool);
}

static lg_status draft_again(rewriting *state, const lg_node *node, lg_node *draft, bool *changed) {
  LG_TRY(translate_controls(state, node->controls));
  state->links.count = 0;
  LG_TRY(LG_RESERVE(&state->links, 3 * node->input_count + (node->bodies ? node->bodies->result_count : 1)));
  *draft = lg_redraft(node, state->links.items);
  draft->versions = draft->inputs + node->input_count;
  draft->controls = node->controls ? node->controls->rewritten : NULL;
  *changed = translate(state, node->inputs, node->input_count);
  *changed |= translate(state, node->versions, node->input_count);
  *changed |= draft->controls != node->controls;
  if (node->bodies) LG_TRY(translate_bodies(state, draft, changed));
  if (node->op == &lg_op_constant) {
    // Nodes are removed newest first, so the old constant outlives the new one.
    draft->data = node->data;
    draft->borrows_data = true;
    return LG_OK;
  }
  if (!*changed || node->custom) return LG_OK;
  LG_TRY(lg_infer(state->graph, draft));
  // A gradient may know sizes that its shape rule cannot tell.
  lg_merge_shape(&draft->type, &node->type);
  return LG_OK;
}

static lg_id rewrite(rewriting *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  lg_node draft = *node;
  bool changed = false;
  // A constant may have controls to replace. Placeholders and variables have to stay themselves.
  bool has_links = !(node->op->flags & LG_SOURCE) || node->op == &lg_op_constant;
  if (has_links && draft_again(state, node, &draft, &changed)) return LG_FAILED;

  lg_id operands[2];
  lg_id result = LG_NONE;
  if (state->pass == LG_PASS_FOLD && lg_fold_constants(graph, &draft)) return LG_FAILED;
  if (state->pass == LG_PASS_CSE) result = lg_find_twin(&state->seen, graph, &draft);
  if (state->pass == LG_PASS_SIMPLIFY) result = lg_simplify(graph, &draft, operands);
  state->report->rewrites += result != LG_NONE || draft.op != node->op;
  if (result != LG_NONE) return result;

  result = id;
  if (changed || draft.op != node->op) {
    // The new node is named after the old one, and so stays in its scope.
    draft.name_entry = node->name_entry;
    draft.named = node->named;
    result = lg_append(graph, &draft);
  }
  bool remembers = result != LG_FAILED && state->pass == LG_PASS_CSE;
  return remembers && lg_remember(&state->seen, graph, result) ? LG_FAILED : result;
}

static lg_status rewrite_all(rewriting *state, const lg_ids *order) {
  for (int32_t i = 0; i < order->count; i++) {
    lg_id id = order->items[i];
    state->report->operations += !(lg_node_at(state->graph, id)->op->flags & LG_SOURCE);
    lg_id now = state->replacement[id] = rewrite(state, id);
    if (now == LG_FAILED) return lg_failure();
    if (now == id) continue;
    LG_TRY(lg_ids_push(&state->replaced, id));
    LG_TRY(lg_ids_push(&state->replaced, now));
  }
  return LG_OK;
}

lg_status lg_run_pass(lg_graph *graph, lg_pass pass, lg_id *fetches, int32_t count, lg_pass_report *report) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, fetches, count));
  if ((unsigned)pass > LG_PASS_SIMPLIFY || !report) {
    return lg_fail(LG_ERROR_ARGUMENT, "a pass and a report are needed");
  }
  int32_t size = graph->nodes.count;
  *report = (lg_pass_report){0};
  rewriting state = {.graph = graph,
                     .pass = pass,
                     .number = ++graph->walks,
                     .report = report,
                     .replacement = lg_alloc((size_t)size, sizeof(lg_id))};
  for (lg_id id = 0; state.replacement && id < size; id++) state.replacement[id] = id;
  lg_ids order = {0};
  lg_status status = state.replacement ? lg_walk_into_bodies(graph, fetches, count, &order) : LG_ERROR_MEMORY;
  if (!status) status = rewrite_all(&state, &order);
  if (status) {
    lg_undo(graph, size);
    lg_free(state.replaced.items);
  } else {
    for (int32_t i = 0; i < count; i++) fetches[i] = state.replacement[fetches[i]];
    report->replaced = state.replaced.items;
    report->replaced_count = state.replaced.count / 2;
  }
  lg_free(order.items);
  lg_free(state.replacement);
  lg_free(state.links.items);
  lg_table_free(&state.seen);
  lg_pool_free(&state.pool);
  return status;
}
