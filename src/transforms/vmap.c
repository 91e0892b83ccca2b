// vmap. The user's function has built its nodes once, on stand-ins for one example. Each node that depends on
// those now gets a twin that serves the whole batch, in the first of these ways that works:
//
//   1. by a rule of batching.c, or for control flow by mapping its bodies
//   2. through its parts, if it is a composite
//   3. in a scan over the examples
//
// The example's nodes stay in the graph, but no twin needs them.
#include <math.h>
#include <stdlib.h>

#include "graph/composite.h"
#include "graph/controls.h"
#include "graph/walk.h"
#include "ops/control.h"
#include "passes/rewrites.h"
#include "transforms/mapping.h"

lg_type lg_batched_type(const lg_mapping *state, const lg_type *example) {
  lg_type type = *example;
  if (type.rank < 0 || type.rank == LG_MAX_RANK) return (lg_type){.dtype = type.dtype, .rank = LG_UNKNOWN};
  for (int axis = type.rank++; axis > 0; axis--) type.dims[axis] = type.dims[axis - 1];
  type.dims[0] = state->length;
  return type;
}

lg_status lg_set_twin(lg_mapping *state, lg_id id, lg_id twin, bool is_batched) {
  if (twin == LG_FAILED) return lg_failure();
  *lg_twin_of(state, id) = (lg_twin){twin, is_batched};
  if (!is_batched || twin < state->size) return LG_OK;
  lg_type type = lg_batched_type(state, lg_type_of(state->graph, id));
  if (lg_merge_shape(&type, lg_type_of(state->graph, twin))) {
    lg_node_at(state->graph, twin)->type = type;
    return LG_OK;
  }
  return lg_fail(LG_ERROR_SHAPE, "its batch cannot have shape %S", lg_type_of(state->graph, twin));
}

lg_id lg_batched_twin(const lg_mapping *state, lg_id id) {
  lg_twin twin = *lg_twin_of(state, id);
  return twin.is_batched ? twin.id : lg_repeat(state->graph, state->size, twin.id);
}

void lg_back_out(lg_mapping *state, int32_t size) {
  if (state->graph->nodes.count == size) return;
  lg_undo(state->graph, size);
  if (state->nodes.count > size) state->nodes.count = size;
  for (lg_id id = state->first; id < state->nodes.count; id++) {
    if (state->nodes.items[id].draw >= size) state->nodes.items[id].draw = LG_NONE;
  }
}

// Gives twins to the nodes that have a node's values, from the node that replaces it.
static lg_status set_outputs(lg_mapping *state, lg_id id, lg_id whole, bool is_batched) {
  lg_graph *graph = state->graph;
  if (whole == LG_FAILED) return lg_failure();
  for (lg_id out = lg_first_output(state, id); out != LG_NONE; out = lg_next_output(state, out)) {
    lg_id twin = out == id ? whole : lg_output(graph, whole, lg_projected_index(lg_node_at(graph, out)));
    LG_TRY(lg_set_twin(state, out, twin, is_batched));
  }
  return LG_OK;
}

// ---- Nodes that read no batched value ----

// A loop's gradient reads the loop's own random nodes again, and so their twins must draw alike too.
static lg_id add_draw(lg_mapping *state, const lg_node *node, lg_node draft) {
  lg_graph *graph = state->graph;
  lg_id *first = &state->nodes.items[node->origin].draw;
  const lg_node *earlier = *first == LG_NONE ? NULL : lg_node_at(graph, *first);
  if (earlier && earlier->depth != graph->depth) {
    lg_set_error(LG_ERROR_GRAPH, "the draws of %s cannot be made again; give its loop known ranks",
                 node->name);
    return LG_FAILED;
  }
  if (earlier && !node->input_count) return *first;
  draft.random = earlier ? earlier->random : NULL;
  lg_id twin = lg_add_node(graph, &draft);
  if (twin != LG_FAILED && earlier) lg_node_at(graph, twin)->origin = earlier->origin;
  else if (twin != LG_FAILED) *first = twin;
  return twin;
}

static bool draws_afresh(const lg_mapping *state, const lg_node *node) {
  return (node->op->flags & LG_RANDOM) && node->origin >= state->first && !state->loops;
}

// Puts the batch's size in front of a draw's shape. There is room for it before both lists.
static void draw_for_all(const lg_mapping *state, lg_node *draft, lg_id *inputs, double *attributes) {
  int32_t shape = lg_find_attribute(draft->op, "shape*");
  for (int32_t i = 0; i < draft->attributes.count; i++)
    attributes[i + (i >= shape)] = draft->attributes.at[i];
  attributes[shape] = NAN;
  draft->attributes = (lg_attributes){attributes, draft->attributes.count + 1};
  inputs[0] = state->size;
  draft->inputs = inputs;
  draft->input_count++;
}

lg_status lg_map_shared(lg_mapping *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  if (node->bodies) return lg_map_control(state, id, true);
  lg_id *inputs = lg_pool_alloc(&state->pool, 1 + (size_t)node->input_count, sizeof(lg_id));
  double *attributes =
      inputs ? lg_pool_alloc(&state->pool, 1 + (size_t)node->attributes.count, sizeof(double)) : NULL;
  if (!attributes) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_twin input = *lg_twin_of(state, node->inputs[i]);
    inputs[1 + i] = input.is_batched ? lg_stand_in(graph, input.id) : input.id;
  }
  LG_TRY(lg_check_ids(graph, inputs + 1, node->input_count));
  lg_node draft = lg_redraft(node, inputs + 1);
  draft.data = node->data;
  draft.borrows_data = true;
  if (!node->random) return set_outputs(state, id, lg_place_draft(graph, &draft), false);
  if (draws_afresh(state, node)) draw_for_all(state, &draft, inputs, attributes);
  return lg_set_twin(state, id, add_draw(state, node, draft), draws_afresh(state, node));
}

// ---- Nodes that do ----

// Leaves *found false if there is no rule.
static lg_status map_by_rule(lg_mapping *state, lg_id id, bool *found) {
  const lg_node *node = lg_node_at(state->graph, id);
  size_t count = (size_t)node->input_count;
  size_t room = (size_t)node->attributes.count + LG_MAX_RANK + 1;
  double *attributes = lg_alloc(1, room * sizeof(double) + count * (sizeof(lg_id) + sizeof(bool)));
  if (!attributes) return LG_ERROR_MEMORY;
  lg_id *x = (lg_id *)(attributes + room);
  bool *is_batched = (bool *)(x + count);
  for (int32_t i = 0; i < node->attributes.count; i++) attributes[i] = node->attributes.at[i];
  for (size_t i = 0; i < count; i++) {
    x[i] = lg_twin_of(state, node->inputs[i])->id;
    is_batched[i] = lg_twin_of(state, node->inputs[i])->is_batched;
  }
  lg_id twin = lg_batch_by_rule((lg_batching){state->graph, node, state->size, x, is_batched, attributes});
  lg_free(attributes);
  *found = twin != LG_NONE;
  return *found ? set_outputs(state, id, twin, true) : LG_OK;
}

static lg_status map_parts(lg_mapping *state, lg_id id) {
  lg_graph *graph = state->graph;
  for (lg_id out = lg_first_output(state, id); out != LG_NONE; out = lg_next_output(state, out)) {
    lg_id first = graph->nodes.count;
    int32_t output = out == id ? 0 : lg_projected_index(lg_node_at(graph, out));
    lg_id value = lg_add_parts(graph, lg_node_at(graph, id), output);
    lg_status status = value == LG_FAILED ? lg_failure() : LG_OK;
    lg_ids parts = {0};
    for (lg_id part = first; part < graph->nodes.count && !status; part++) status = lg_ids_push(&parts, part);
    if (!status) status = lg_map_nodes(state, &parts);
    lg_free(parts.items);
    LG_TRY(status);
    LG_TRY(lg_set_twin(state, out, lg_twin_of(state, value)->id, lg_twin_of(state, value)->is_batched));
  }
  return LG_OK;
}

static lg_status map_batched(lg_mapping *state, lg_id id, bool has_changed) {
  const lg_node *node = lg_node_at(state->graph, id);
  int32_t size = state->graph->nodes.count;
  bool found = true;
  lg_status status = node->bodies ? lg_map_control(state, id, has_changed) : map_by_rule(state, id, &found);
  if (status == LG_ERROR_MEMORY || (found && !status)) return status;
  lg_back_out(state, size);
  // With an unknown rank each part would get a loop, and the composite's own gradient be lost for nothing.
  if (node->op->decompose && node->type.rank != LG_UNKNOWN) {
    status = map_parts(state, id); // an einsum has none until its sizes are known
    if (!status || status == LG_ERROR_MEMORY) return status;
    lg_back_out(state, size);
  }
  return lg_loop_over_examples(state, id);
}

// ---- The walk ----

// Opens the twins of a node's control dependencies.
static lg_status map_controls(lg_mapping *state, lg_controls *controls) {
  lg_graph *graph = state->graph;
  graph->controls = controls;
  if (!controls || (controls->newest < state->first && !state->loops)) return LG_OK;
  LG_TRY(lg_list_controls(graph, controls));
  lg_id *twins = lg_pool_alloc(&state->pool, (size_t)controls->listed_count, sizeof(lg_id));
  if (!twins) return LG_ERROR_MEMORY;
  bool has_changed = false;
  for (int32_t i = 0; i < controls->listed_count; i++) {
    twins[i] = lg_twin_of(state, controls->listed[i])->id;
    has_changed |= twins[i] != controls->listed[i];
  }
  if (!has_changed) return LG_OK;
  graph->controls = NULL;
  return lg_extend_controls(graph, &graph->controls, twins, controls->listed_count);
}

static lg_status map_node(lg_mapping *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  graph->differentiating = id; // so that its twin reads the same versions of variables
  LG_TRY(map_controls(state, node->controls));
  bool draws = draws_afresh(state, node);
  bool has_changed = state->loops || draws || graph->controls != node->controls;
  bool reads_batch = draws && !lg_is_plain_draw(node->op);
  for (int32_t i = 0; i < node->input_count; i++) {
    const lg_twin *input = lg_twin_of(state, node->inputs[i]);
    has_changed |= input->id != node->inputs[i];
    reads_batch |= input->is_batched && lg_reads_value(node, i);
  }
  if (has_changed && (node->op->flags & LG_ASSIGNS))
    return lg_fail(LG_ERROR_GRAPH,
                   "examples cannot each assign; give the value as a result, and assign outside");
  for (lg_id out = id; out != LG_NONE; out = lg_next_output(state, out))
    *lg_twin_of(state, out) = (lg_twin){out, false};
  // Even on shared inputs, a body may draw for each example.
  if (reads_batch || (node->bodies && !state->loops)) return map_batched(state, id, has_changed);
  return has_changed ? lg_map_shared(state, id) : LG_OK;
}

// The nodes that were added for a node count as what it is: part of a gradient, or of a recomputed block.
static void take_over_roles(lg_graph *graph, lg_id id, lg_id first_added) {
  const lg_node *node = lg_node_at(graph, id);
  for (lg_id added = first_added; added < graph->nodes.count; added++) {
    lg_node *twin = lg_node_at(graph, added);
    if (twin->gradient_of != id) continue;
    twin->gradient_of = node->gradient_of;
    twin->recomputations = node->recomputations;
  }
}

static lg_status cover_all_nodes(lg_mapping *state) {
  LG_TRY(LG_RESERVE(&state->nodes, state->graph->nodes.count - state->nodes.count));
  for (; state->nodes.count < state->graph->nodes.count; state->nodes.count++) {
    lg_id id = state->nodes.count;
    state->nodes.items[id] = (lg_mapped){{id, false}, LG_NONE, id < state->first ? id : LG_NONE};
  }
  return LG_OK;
}

static int ascending(const void *a, const void *b) {
  return *(const lg_id *)a - *(const lg_id *)b;
}

// Creation order is kept, as it is the order of a plan's steps.
lg_status lg_map_nodes(lg_mapping *state, lg_ids *nodes) {
  lg_graph *graph = state->graph;
  LG_TRY(cover_all_nodes(state));
  if (nodes->count) qsort(nodes->items, (size_t)nodes->count, sizeof(lg_id), ascending);
  for (int32_t i = 0; i < nodes->count; i++) {
    const lg_node *node = lg_node_at(graph, nodes->items[i]);
    lg_mapped *own = &state->nodes.items[nodes->items[i]];
    own->next_output = LG_NONE;
    if (!(node->op->flags & LG_PROJECTS)) continue;
    own->next_output = lg_next_output(state, node->inputs[0]);
    state->nodes.items[node->inputs[0]].next_output = nodes->items[i];
  }
  lg_id differentiating = graph->differentiating;
  lg_controls *controls = graph->controls;
  lg_status status = LG_OK;
  for (int32_t i = 0; i < nodes->count && !status; i++) {
    lg_id id = nodes->items[i];
    const lg_node *node = lg_node_at(graph, id);
    if ((node->op->flags & (LG_SOURCE | LG_PROJECTS)) && node->op != &lg_op_constant) continue;
    lg_id first_added = graph->nodes.count;
    status = map_node(state, id);
    if (status) lg_blame(id, "in vmap of %s: ", node->name);
    take_over_roles(graph, id, first_added);
  }
  graph->differentiating = differentiating;
  graph->controls = controls;
  return status;
}

// ---- The call ----

lg_id lg_example_of(lg_graph *graph, lg_id x) {
  if (lg_check_editable(graph) || lg_check_ids(graph, &x, 1)) return LG_FAILED;
  lg_node draft = {.op = &lg_op_parameter, .type = *lg_type_of(graph, x), .name = "example"};
  if (draft.type.dtype != LG_NO_VALUE && lg_slice_type(&draft.type) == LG_OK)
    return lg_place_draft(graph, &draft);
  lg_set_error(LG_ERROR_SHAPE, "vmap needs dense nodes with an axis 0, but %s has shape %S",
               lg_node_at(graph, x)->name, lg_type_of(graph, x));
  lg_point_at(x);
  return LG_FAILED;
}

static lg_status check_example(lg_mapping *state, lg_id x, lg_id example) {
  const lg_node *node = lg_node_at(state->graph, example);
  lg_type type = *lg_type_of(state->graph, x);
  if (node->op != &lg_op_parameter || x > example || type.dtype != node->type.dtype || lg_slice_type(&type) ||
      !lg_merge_shape(&type, &node->type)) {
    return lg_fail(LG_ERROR_GRAPH, "%s is not an example of %s", node->name,
                   lg_node_at(state->graph, x)->name);
  }
  if (example < state->first) state->first = example;
  int32_t length = lg_dim(lg_type_of(state->graph, x), 0);
  if (lg_merge_dim(&state->length, length)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE, "vmap needs one size along axis 0, got %d and %d", state->length, length);
}

// Broadcasting would let a batch of 1 pass beside a longer one. A split into one piece checks its size.
static lg_id with_checked_size(const lg_mapping *state, lg_id x) {
  return lg_add_node(state->graph, &(lg_node){.op = &lg_op_split,
                                              .inputs = (lg_id[]){x, state->size},
                                              .input_count = 2,
                                              .attributes = LG_ATTRIBUTES(0, 0, 1, NAN),
                                              .name = "vmap_needs_one_batch_size"});
}

static bool is_older(const lg_node *node, lg_id id, const void *first) {
  (void)node;
  return id < *(const lg_id *)first;
}

static lg_status map_all(lg_mapping *state, const lg_id *xs, const lg_id *examples, int32_t count, lg_ids *ys,
                         lg_ids *order) {
  lg_graph *graph = state->graph;
  for (int32_t i = 0; i < count; i++) LG_TRY(check_example(state, xs[i], examples[i]));
  bool is_known = state->length != LG_UNKNOWN;
  state->size = is_known ? lg_scalar(graph, LG_INT32, state->length, NULL)
                         : lg_add_op(graph, &lg_op_size_of, xs, 1, LG_ATTRIBUTES(false, 0));
  LG_TRY(state->size == LG_FAILED ? lg_failure() : cover_all_nodes(state));
  for (int32_t i = 0; i < count; i++) {
    bool is_sure = is_known ? lg_dim(lg_type_of(graph, xs[i]), 0) != LG_UNKNOWN : i == 0;
    LG_TRY(lg_set_twin(state, examples[i], is_sure ? xs[i] : with_checked_size(state, xs[i]), true));
  }
  LG_TRY(lg_walk(graph, ys->items, ys->count, is_older, &state->first, order));
  int32_t kept = 0;
  for (int32_t i = 0; i < order->count; i++) {
    if (order->items[i] >= state->first) order->items[kept++] = order->items[i];
  }
  order->count = kept;
  LG_TRY(lg_map_nodes(state, order));
  for (int32_t i = 0; i < ys->count; i++) {
    if (lg_type_of(graph, ys->items[i])->dtype == LG_NO_VALUE)
      return lg_fail(LG_ERROR_DTYPE, "vmap needs results that have a value, which a group has not");
    ys->items[i] = lg_batched_twin(state, ys->items[i]);
    if (ys->items[i] == LG_FAILED) return lg_failure();
  }
  return LG_OK;
}

lg_status lg_vmap(lg_graph *graph, const lg_id *xs, const lg_id *examples, int32_t count, lg_id *ys,
                  int32_t y_count) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, xs, count));
  LG_TRY(lg_check_ids(graph, examples, count));
  LG_TRY(lg_check_ids(graph, ys, y_count));
  if (!count) return lg_fail(LG_ERROR_ARGUMENT, "vmap needs at least one node to map over");
  int32_t size = graph->nodes.count;
  lg_mapping state = {.graph = graph, .first = size, .length = LG_UNKNOWN};
  lg_ids order = {0};
  lg_ids results = {lg_pool_copy(&state.pool, ys, (size_t)y_count, sizeof(lg_id)), y_count, y_count};
  lg_status status = results.items ? map_all(&state, xs, examples, count, &results, &order) : LG_ERROR_MEMORY;
  if (status) lg_undo(graph, size);
  for (int32_t i = 0; i < y_count && !status; i++) ys[i] = results.items[i];
  lg_free(order.items);
  lg_free(state.nodes.items);
  lg_pool_free(&state.pool);
  return status;
}
