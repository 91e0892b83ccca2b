// Reverse-mode differentiation. Nothing is computed here: each rule adds the nodes that will compute it.
#include "graph/composite.h"
#include "graph/walk.h"
#include "ops/ops.h"

typedef struct progress {
  bool depends_on_xs; // the node is one of the xs, or is computed from one
  lg_id gradient;     // the sum of what has reached it so far, or LG_ZERO, or LG_NONE
  lg_id *of_outputs;  // the same for each of several outputs, once anything has reached one
} progress;

typedef struct backprop {
  lg_graph *graph;
  lg_id first_new;         // the first node that this call adds
  lg_id composite;         // the node whose parts are being differentiated in its place
  lg_ids order;            // y and all that it needs
  LG_LIST(progress) nodes; // by id
  lg_pool pool;
} backprop;

static lg_status require_float(const lg_graph *graph, lg_id id) {
  const lg_node *node = lg_node_at(graph, id);
  if (lg_is_float(node->type.dtype) && !node->type.sparse) return LG_OK;
  lg_set_error(LG_ERROR_DTYPE, "gradients need dense float nodes, but %s is %s", node->name,
               node->type.sparse                 ? "sparse"
               : node->type.dtype == LG_NO_VALUE ? "a group"
                                                 : lg_dtype_name(node->type.dtype));
  lg_point_at(id);
  return LG_ERROR_DTYPE;
}

static lg_status cover_all_nodes(backprop *state) {
  LG_TRY(LG_RESERVE(&state->nodes, state->graph->nodes.count - state->nodes.count));
  while (state->nodes.count < state->graph->nodes.count) {
    state->nodes.items[state->nodes.count++] = (progress){.gradient = LG_NONE};
  }
  return LG_OK;
}

// Only nodes between an x and y need gradients. Integers, bools and stopGradient end such a path.
static void mark_path(backprop *state, lg_id id) {
  const lg_node *node = lg_node_at(state->graph, id);
  bool lets_through =
      (lg_is_float(node->type.dtype) || node->op->output_count) && node->op != &lg_op_stop_gradient;
  for (int32_t i = 0; lets_through && i < lg_operand_count(node); i++) {
    state->nodes.items[id].depends_on_xs |= state->nodes.items[node->inputs[i]].depends_on_xs;
  }
}

// The nodes added from here on are the gradient of this node, or of the composite that it is a part of.
static void work_for(backprop *state, lg_id id) {
  state->graph->differentiating = id < state->first_new ? id : state->composite;
}

// A node with several consumers gets the sum of their gradients.
static lg_status add_to(backprop *state, lg_id *sum, lg_id id, lg_id more) {
  if (more == LG_FAILED) return lg_failure();
  if (more == LG_NONE || (more == LG_ZERO && *sum != LG_NONE)) return LG_OK;
  work_for(state, id);
  *sum = *sum < 0 ? more : lg_add(state->graph, *sum, more);
  // A gradient has its node's shape, which may be better known than the rule's ops can tell.
  if (*sum >= state->first_new) {
    lg_merge_shape(&lg_node_at(state->graph, *sum)->type, lg_type_of(state->graph, id));
  }
  return *sum == LG_FAILED ? lg_failure() : LG_OK;
}

static lg_status accumulate(backprop *state, lg_id id, lg_id more) {
  return add_to(state, &state->nodes.items[id].gradient, id, more);
}

static lg_id shape_input_gradient(lg_graph *graph, lg_backward b) {
  // A gradient that reads only x's shape still stands for a derivative by x, whose own derivative is 0.
  if (b.node->gradient_of != LG_NONE) return LG_ZERO;
  if (!(b.node->op->flags & LG_LIKE_GETS_ZEROS)) return LG_NONE;
  if (b.g == LG_ZERO || b.node->type.dtype != lg_type_of(graph, b.x[b.input])->dtype) return LG_ZERO;
  return lg_binary(graph, &lg_op_mask, b.g, lg_number(graph, b.g, 0));
}

static lg_id input_gradient(lg_graph *graph, lg_backward b) {
  const lg_op *op = b.node->op;
  if (lg_role_of(op, b.input) == LG_ROLE_LIKE) return shape_input_gradient(graph, b);
  if (!op->gradient) return b.node->custom ? LG_ZERO : LG_NONE;
  return b.g == LG_ZERO ? LG_ZERO : op->gradient(graph, b);
}

// Applies a node's rule, which turns its gradient into a share of each input's.
static lg_status apply_rule(backprop *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  lg_backward b = {.node = node,
                   .x = node->inputs,
                   .y = id,
                   .g = state->nodes.items[id].gradient,
                   .gs = state->nodes.items[id].of_outputs,
                   .tally = &(lg_tally){0}};
  lg_id *custom = NULL;
  lg_status status = LG_OK;
  for (b.input = 0; b.input < lg_operand_count(node) && !status; b.input++) {
    if (!state->nodes.items[b.x[b.input]].depends_on_xs) continue;
    work_for(state, id);
    if (node->custom && b.g != LG_ZERO && !custom) {
      custom = lg_alloc((size_t)node->input_count, sizeof(lg_id));
      status = custom ? lg_custom_gradients(graph, b, custom) : LG_ERROR_MEMORY;
    }
    if (!status) {
      status = accumulate(state, b.x[b.input], custom ? custom[b.input] : input_gradient(graph, b));
    }
  }
  lg_free(custom);
  return status;
}

// A node with several outputs waits for the gradients of them all, and its rule then gets them together.
static lg_status hand_to_whole(backprop *state, lg_id projection) {
  const lg_node *node = lg_node_at(state->graph, projection);
  progress *whole = &state->nodes.items[node->inputs[0]];
  lg_id g = state->nodes.items[projection].gradient;
  if (!whole->of_outputs) {
    int32_t count = lg_node_at(state->graph, node->inputs[0])->op->output_count;
    whole->of_outputs = lg_pool_alloc(&state->pool, (size_t)count, sizeof(lg_id));
    if (!whole->of_outputs) return LG_ERROR_MEMORY;
    for (int32_t i = 0; i < count; i++) whole->of_outputs[i] = LG_ZERO;
  }
  if (whole->gradient < 0) whole->gradient = g;
  return add_to(state, &whole->of_outputs[lg_projected_index(node)], projection, g);
}

static lg_status pass_back(backprop *state, lg_id id);

// A composite with no rule of its own is built again from its parts, whose rules then serve. A plan merges
// those parts with the ones that compute the composite's value.
static lg_status pass_through_parts(backprop *state, lg_id id, int32_t output, lg_id g) {
  lg_graph *graph = state->graph;
  if (id < state->first_new) state->composite = id;
  work_for(state, id);
  lg_id first = graph->nodes.count;
  lg_id value = lg_add_parts(graph, lg_node_at(graph, id), output);
  if (value == LG_FAILED) return lg_failure();
  lg_id end = graph->nodes.count;
  LG_TRY(cover_all_nodes(state));
  for (lg_id part = first; part < end; part++) mark_path(state, part);
  if (state->nodes.items[value].depends_on_xs) LG_TRY(accumulate(state, value, g));
  for (lg_id part = end - 1; part >= first; part--) LG_TRY(pass_back(state, part));
  return LG_OK;
}

static lg_status pass_back(backprop *state, lg_id id) {
  const lg_op *op = lg_node_at(state->graph, id)->op;
  progress reached = state->nodes.items[id];
  if (reached.gradient == LG_NONE) return LG_OK;
  if (op->flags & LG_PROJECTS) return hand_to_whole(state, id);
  if (op->gradient || !op->decompose) return apply_rule(state, id);
  for (int32_t output = 0; output < lg_output_count(op); output++) {
    LG_TRY(pass_through_parts(state, id, output,
                              reached.of_outputs ? reached.of_outputs[output] : reached.gradient));
  }
  return LG_OK;
}

// The gradient of sum(y) by y: ones.
static lg_id seed_gradient(lg_graph *graph, lg_id y) {
  const lg_type *type = lg_type_of(graph, y);
  graph->differentiating = y;
  lg_id one = lg_scalar(graph, type->dtype, 1, "d_loss");
  return type->rank == 0 ? one : lg_binary(graph, &lg_op_broadcast_like, one, y);
}

static lg_status differentiate(backprop *state, lg_id y, const lg_id *xs, int32_t count) {
  lg_graph *graph = state->graph;
  LG_TRY(lg_walk(graph, &y, 1, NULL, NULL, &state->order));
  LG_TRY(cover_all_nodes(state));
  for (int32_t i = 0; i < count; i++) state->nodes.items[xs[i]].depends_on_xs = true;
  for (int32_t i = 0; i < state->order.count; i++) mark_path(state, state->order.items[i]);
  if (state->nodes.items[y].depends_on_xs) LG_TRY(accumulate(state, y, seed_gradient(graph, y)));
  // Backwards, so that every consumer of a node has had its turn before the node has its own.
  for (int32_t i = state->order.count - 1; i >= 0; i--) {
    lg_id id = state->order.items[i];
    if (pass_back(state, id) == LG_OK) continue;
    lg_blame(id, "in the gradient of %s: ", lg_node_at(graph, id)->name);
    return lg_failure();
  }
  // The caller needs a node even for a gradient of zeros.
  for (int32_t i = 0; i < count; i++) {
    if (state->nodes.items[xs[i]].gradient != LG_ZERO) continue;
    graph->differentiating = xs[i];
    LG_TRY(accumulate(state, xs[i], lg_unary(graph, &lg_op_zeros_like, xs[i])));
  }
  return LG_OK;
}

lg_status lg_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, lg_id *gradients) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, &y, 1));
  LG_TRY(lg_check_ids(graph, xs, count));
  LG_TRY(require_float(graph, y));
  for (int32_t i = 0; i < count; i++) LG_TRY(require_float(graph, xs[i]));

  int32_t size = graph->nodes.count;
  lg_id outer = graph->differentiating; // a custom rule may itself ask for gradients
  backprop state = {.graph = graph, .first_new = size};
  lg_status status = differentiate(&state, y, xs, count);
  for (int32_t i = 0; i < count && !status; i++) gradients[i] = state.nodes.items[xs[i]].gradient;
  graph->differentiating = outer;
  if (status) lg_undo(graph, size);
  lg_free(state.order.items);
  lg_free(state.nodes.items);
  lg_pool_free(&state.pool);
  return status;
}
