#include "runtime/lower.h"

#include <stdlib.h>

#include "graph/infer.h"
#include "graph/walk.h"
#include "passes/rewrites.h"
#include "runtime/feeds.h"

// Folding may make a value this large, or as large as its inputs. Past that, computing it beats storing it.
enum { SMALL_VALUE_BYTES = 4096 };
// Every folded value is held until planning ends. So that a long chain of them cannot fill the memory, they
// may total this much, and twice the user's own constants, which is room to rearrange every weight.
enum { SPARE_FOLDING_BYTES = 32 << 20 };

// What is known about one of the user's nodes. Lowered ids and indices are stored plus 1, so 0 is "not yet".
typedef struct entry {
  int32_t value;
  int32_t effect;  // the value of the one assignment or draw that it and its rewritten versions stand for
  int32_t update;  // of a variable: its place in `updates`
  int32_t earlier; // of a variable: its last assignment so far; of an assignment: the one before it
} entry;

typedef struct lowering {
  const lg_request *request;
  lg_lowered *out;
  int32_t *feed_of;
  entry *entries;
  lg_ids inputs; // of the draft in hand
  lg_table seen;
  double folding_room; // in bytes
} lowering;

static bool is_cut_by_feed(const lg_node *node, lg_id id, const void *feed_of) {
  return ((const int32_t *)feed_of)[id] && node->op != &lg_op_placeholder;
}

static lg_status fold_if_worthwhile(lowering *state, lg_node *draft) {
  const lg_graph *graph = state->out->graph;
  if (draft->op->flags & LG_NOT_PURE) return LG_OK;
  double largest = SMALL_VALUE_BYTES;
  for (int32_t i = 0; i < draft->input_count; i++) {
    const lg_type *type = lg_type_of(graph, draft->inputs[i]);
    if (lg_reads_value(draft, i) && !type->sparse) largest += (double)lg_bytes(type);
  }
  double bytes = (double)lg_bytes(&draft->type);
  if (bytes > largest || bytes > state->folding_room) return LG_OK;
  LG_TRY(lg_fold_constants(graph, draft));
  if (draft->op == &lg_op_constant) state->folding_room -= bytes;
  return LG_OK;
}

// step(x) is step(relu(x)). If only the latter is read, x is never stored, and relu fuses into its product.
static void step_through_relu(lowering *state, lg_node *draft, lg_id operands[2]) {
  if (draft->op != &lg_op_step) return;
  lg_node relu = {.op = &lg_op_relu, .inputs = draft->inputs, .input_count = 1};
  operands[0] = lg_find_twin(&state->seen, state->out->graph, &relu);
  if (operands[0] != LG_NONE) draft->inputs = operands;
}

static lg_id add_optimized(lowering *state, lg_node draft) {
  lg_graph *graph = state->out->graph;
  if (!state->out->optimized) return lg_append(graph, &draft);
  lg_id operands[2];
  lg_id equal = lg_simplify(graph, &draft, operands);
  if (equal != LG_NONE) return equal;
  step_through_relu(state, &draft, operands);
  if (fold_if_worthwhile(state, &draft)) return LG_FAILED;
  lg_id twin = lg_find_twin(&state->seen, graph, &draft);
  if (twin != LG_NONE) {
    if (!draft.borrows_data) lg_free(draft.data);
    return twin;
  }
  lg_id id = lg_append(graph, &draft);
  return id == LG_FAILED || lg_remember(&state->seen, graph, id) ? LG_FAILED : id;
}

static lg_id lower_stored(lowering *state, const lg_node *node, lg_id id) {
  lg_node draft = {.op = node->op,
                   .type = node->type,
                   .name = node->name,
                   .origin = id,
                   .data = node->data,
                   .borrows_data = true};
  if (state->out->graph->widens && node->type.dtype == LG_FLOAT32) {
    lg_tensor wide;
    if (lg_tensor_widen(&wide, &(lg_tensor){node->type, node->data})) return LG_FAILED;
    draft.type = wide.type;
    draft.data = wide.data;
    draft.borrows_data = false;
  }
  if (node->op == &lg_op_constant) {
    state->folding_room += 2 * (double)lg_tensor_bytes(&(lg_tensor){draft.type, draft.data});
  }
  return add_optimized(state, draft);
}

static lg_id lower_feed(lowering *state, const lg_node *node, lg_id id) {
  int32_t feed = state->feed_of[id] - 1;
  lg_node draft = {.op = &lg_op_placeholder,
                   .type = state->request->feeds[feed].value.type,
                   .name = node->name,
                   .origin = id};
  return state->out->feeds.items[feed] = lg_append(state->out->graph, &draft);
}

static lg_update *update_of(lowering *state, lg_id variable) {
  lg_lowered *out = state->out;
  entry *known = &state->entries[variable];
  if (!known->update) {
    // A fed variable is read from its feed, but its assignments still land in its own buffer.
    lg_id read = known->value - 1;
    lg_id start = state->feed_of[variable]
                      ? lower_stored(state, lg_node_at(state->request->graph, variable), variable)
                      : read;
    if (start == LG_FAILED || LG_RESERVE(&out->updates, 1)) return NULL;
    out->updates.items[out->updates.count++] = (lg_update){start, read};
    known->update = out->updates.count;
  }
  return &out->updates.items[known->update - 1];
}

static lg_id lower_assignment(lowering *state, const lg_node *node, lg_id id, lg_node draft) {
  entry *variable = &state->entries[node->inputs[0]];
  state->entries[id].earlier = variable->earlier;
  variable->earlier = id + 1;
  lg_update *update = update_of(state, node->inputs[0]);
  if (!update) return LG_FAILED;
  lg_id operands[] = {update->end, draft.inputs[1]};
  if (node->op == &lg_op_assign) {
    draft.op = &lg_op_identity;
    draft.inputs = &operands[1];
  } else {
    draft.op = node->op == &lg_op_assign_add ? &lg_op_add : &lg_op_subtract;
    draft.inputs = operands;
  }
  draft.input_count = draft.op->arity;
  update->end = add_optimized(state, draft);
  return update->end;
}

// The node whose value a reader sees. If a feed has cut off the assignment that it was to see, that is the
// last one before it that does run, or else the variable as the run found it.
static lg_id version_in_run(const lowering *state, lg_id variable, lg_id version) {
  if (state->entries[version].value) return version;
  const lg_graph *graph = state->request->graph;
  for (int32_t link = state->entries[variable].earlier; link; link = state->entries[link - 1].earlier) {
    if (lg_node_at(graph, link - 1)->origin <= lg_node_at(graph, version)->origin) return link - 1;
  }
  return variable;
}

static lg_status translate_inputs(lowering *state, const lg_node *node) {
  LG_TRY(LG_RESERVE(&state->inputs, node->input_count + 1));
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_id input = node->inputs[i];
    if (node->versions[i] != LG_NONE) input = version_in_run(state, input, node->versions[i]);
    state->inputs.items[i] = state->entries[input].value - 1;
  }
  return LG_OK;
}

static void count_communication(lowering *state, const lg_node *draft) {
  for (int32_t i = 0; (draft->op->flags & LG_COMBINES) && i < draft->input_count; i++) {
    state->out->communicated_bytes += (double)lg_bytes(lg_type_of(state->out->graph, draft->inputs[i]));
  }
}

static lg_id lower_op(lowering *state, const lg_node *node, lg_id id) {
  lg_lowered *out = state->out;
  if (translate_inputs(state, node)) return LG_FAILED;
  lg_node draft = lg_redraft(node, state->inputs.items);
  draft.name = node->name;
  draft.origin = id;
  lg_status status = lg_infer(out->graph, &draft);
  if (!status && !lg_is_known(&draft.type)) {
    status =
        lg_fail(LG_ERROR_SHAPE, "its shape rule must give every size for these inputs, got %S", &draft.type);
  }
  if (status) {
    lg_blame_draft(out->graph, &draft, node->name, id);
    return LG_FAILED;
  }
  count_communication(state, &draft);
  if (node->op->flags & LG_ASSIGNS) return lower_assignment(state, node, id, draft);
  if (node->random) {
    if (LG_RESERVE(&out->streams, 1)) return LG_FAILED;
    out->streams.items[out->streams.count++] = &node->random->now;
  }
  return add_optimized(state, draft);
}

static lg_id lower_node(lowering *state, lg_id id) {
  const lg_node *node = lg_node_at(state->request->graph, id);
  if (state->feed_of[id]) return lower_feed(state, node, id);
  if (node->op->flags & LG_SOURCE) return lower_stored(state, node, id);
  lg_stats *counts = &state->out->counts;
  counts->operations++;
  counts->gradient_computations += node->gradient_of != LG_NONE;
  counts->distributed_operations += node->distributed;
  if (node->op->flags & LG_ORDERS) return LG_NONE;
  if (!(node->op->flags & (LG_ASSIGNS | LG_RANDOM))) return lower_op(state, node, id);
  // An effect happens once, even if the run needs both a node and its rewritten version.
  int32_t *effect = &state->entries[node->origin].effect;
  if (!*effect) *effect = lower_op(state, node, id) + 1;
  return *effect - 1;
}

static int ascending(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left;
  uint64_t b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

// The evaluated nodes in creation order, with each rewritten node in its original's place. That is the
// order in which effects must happen, and it puts a train step's updates after everything that they
// overwrite.
static lg_status creation_order(lowering *state, lg_ids *order) {
  lg_graph *graph = state->request->graph;
  const lg_ids *evaluated = &state->out->evaluated;
  size_t count = (size_t)evaluated->count;
  uint64_t *keys = lg_alloc(count, sizeof(uint64_t));
  lg_id *sorted = lg_alloc(count, sizeof(lg_id));
  lg_status status = LG_ERROR_MEMORY;
  if (keys && sorted) {
    for (size_t i = 0; i < count; i++) {
      keys[i] =
          (uint64_t)lg_node_at(graph, evaluated->items[i])->origin << 32 | (uint32_t)evaluated->items[i];
    }
    qsort(keys, count, sizeof(uint64_t), ascending);
    for (size_t i = 0; i < count; i++) sorted[i] = (lg_id)(uint32_t)keys[i];
    // The walk keeps that order, except where a rewrite has given a node an input from later on.
    status = lg_walk(graph, sorted, evaluated->count, is_cut_by_feed, state->feed_of, order);
  }
  lg_free(keys);
  lg_free(sorted);
  return status;
}

static lg_status lower_all(lowering *state, lg_ids *order) {
  const lg_request *request = state->request;
  lg_lowered *out = state->out;
  LG_TRY(lg_match_feeds(request, out->graph->widens, state->feed_of));
  LG_TRY(lg_walk(request->graph, request->fetches, request->fetch_count, is_cut_by_feed, state->feed_of,
                 &out->evaluated));
  LG_TRY(lg_require_feeds(request->graph, &out->evaluated, state->feed_of));
  LG_TRY(creation_order(state, order));

  for (int32_t i = 0; i < request->feed_count; i++) LG_TRY(lg_ids_push(&out->feeds, LG_NONE));
  for (int32_t i = 0; i < order->count; i++) {
    lg_id value = lower_node(state, order->items[i]);
    if (value == LG_FAILED) return lg_failure();
    state->entries[order->items[i]].value = value + 1;
  }
  bool traces = request->flags & LG_RUN_TRACE;
  const lg_id *wanted = traces ? out->evaluated.items : request->fetches;
  for (int32_t i = 0; i < (traces ? out->evaluated.count : request->fetch_count); i++) {
    LG_TRY(lg_ids_push(&out->results, state->entries[wanted[i]].value - 1));
  }
  if (request->flags & LG_RUN_NO_COMMIT) out->updates.count = out->streams.count = 0;
  return LG_OK;
}

lg_status lg_lower(const lg_request *request, bool optimize, lg_lowered *lowered) {
  *lowered = (lg_lowered){.optimized = optimize};
  LG_TRY(lg_check_ids(request->graph, request->fetches, request->fetch_count));
  size_t size = (size_t)request->graph->nodes.count;
  lowered->graph = lg_private_graph_new();
  lowering state = {.request = request,
                    .out = lowered,
                    .folding_room = SPARE_FOLDING_BYTES,
                    .feed_of = lg_alloc(size, sizeof(int32_t)),
                    .entries = lg_alloc(size, sizeof(entry))};
  lg_ids order = {0};
  lg_status status = LG_ERROR_MEMORY;
  if (lowered->graph && state.feed_of && state.entries) {
    lowered->graph->widens = request->flags & LG_RUN_WIDENED;
    status = lower_all(&state, &order);
  }
  lg_free(order.items);
  lg_free(state.feed_of);
  lg_free(state.entries);
  lg_free(state.inputs.items);
  lg_table_free(&state.seen);
  return status;
}

void lg_lowered_free(lg_lowered *lowered) {
  lg_graph_free(lowered->graph);
  lg_free(lowered->evaluated.items);
  lg_free(lowered->results.items);
  lg_free(lowered->feeds.items);
  lg_free(lowered->updates.items);
  lg_free((void *)lowered->streams.items);
}
