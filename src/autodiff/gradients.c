// Reverse-mode differentiation. Nothing is computed here: each rule adds the nodes that will compute it.
#include "graph/walk.h"
#include "ops/ops.h"

typedef struct backprop {
  lg_graph *graph;
  lg_id first_new;     // the first node that this call adds
  lg_ids order;        // y and all that it needs
  bool *depends_on_xs; // by id: whether the node is one of the xs, or is computed from one
  lg_id *gradient;     // by id: the sum of what has reached the node so far, or LG_ZERO, or LG_NONE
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

// Only nodes between an x and y need gradients. Integers, bools and stopGradient end such a path.
static void mark_paths(backprop *state, const lg_id *xs, int32_t count) {
  for (int32_t i = 0; i < count; i++) state->depends_on_xs[xs[i]] = true;
  for (int32_t i = 0; i < state->order.count; i++) {
    lg_id id = state->order.items[i];
    const lg_node *node = lg_node_at(state->graph, id);
    bool lets_through = lg_is_float(node->type.dtype) && node->op != &lg_op_stop_gradient;
    for (int32_t j = 0; lets_through && j < lg_operand_count(node); j++) {
      state->depends_on_xs[id] |= state->depends_on_xs[node->inputs[j]];
    }
  }
}

// A node with several consumers gets the sum of their gradients.
static lg_status accumulate(backprop *state, lg_id id, lg_id more) {
  lg_id *sum = &state->gradient[id];
  if (more == LG_FAILED) return lg_failure();
  if (more == LG_NONE || (more == LG_ZERO && *sum != LG_NONE)) return LG_OK;
  state->graph->differentiating = id;
  *sum = *sum < 0 ? more : lg_add(state->graph, *sum, more);
  // A gradient has its node's shape, which may be better known than the rule's ops can tell.
  if (*sum >= state->first_new) {
    lg_merge_shape(&lg_node_at(state->graph, *sum)->type, lg_type_of(state->graph, id));
  }
  return *sum == LG_FAILED ? lg_failure() : LG_OK;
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
  if (lg_input_in(op->shape_only, b.input)) return shape_input_gradient(graph, b);
  if (!op->gradient) return b.node->custom ? LG_ZERO : LG_NONE;
  return b.g == LG_ZERO ? LG_ZERO : op->gradient(graph, b);
}

// Applies a node's rule, which turns its gradient into a share of each input's.
static lg_status pass_back(backprop *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  lg_backward b = {
      .node = node, .x = node->inputs, .y = id, .g = state->gradient[id], .tally = &(lg_tally){0}};
  lg_id *custom = NULL;
  lg_status status = LG_OK;
  for (b.input = 0; b.input < lg_operand_count(node) && !status; b.input++) {
    if (!state->depends_on_xs[b.x[b.input]]) continue;
    graph->differentiating = id;
    if (node->custom && b.g != LG_ZERO && !custom) {
      custom = lg_alloc((size_t)node->input_count, sizeof(lg_id));
      status = custom ? lg_custom_gradients(graph, b, custom) : LG_ERROR_MEMORY;
    }
    if (!status) {
      status = accumulate(state, b.x[b.input], custom ? custom[b.input] : input_gradient(graph, b));
    }
  }
  lg_free(custom);
  if (status) lg_blame(id, "in the gradient of %s: ", node->name);
  return status;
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
  mark_paths(state, xs, count);
  for (lg_id id = 0; id < graph->nodes.count; id++) state->gradient[id] = LG_NONE;
  if (state->depends_on_xs[y]) LG_TRY(accumulate(state, y, seed_gradient(graph, y)));
  // Backwards, so that every consumer of a node has had its turn before the node has its own.
  for (int32_t i = state->order.count - 1; i >= 0; i--) {
    if (state->gradient[state->order.items[i]] != LG_NONE) LG_TRY(pass_back(state, state->order.items[i]));
  }
  // The caller needs a node even for a gradient of zeros.
  for (int32_t i = 0; i < count; i++) {
    if (state->gradient[xs[i]] != LG_ZERO) continue;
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
  backprop state = {.graph = graph,
                    .first_new = size,
                    .depends_on_xs = lg_alloc((size_t)size, sizeof(bool)),
                    .gradient = lg_alloc((size_t)size, sizeof(lg_id))};
  lg_status status =
      state.depends_on_xs && state.gradient ? differentiate(&state, y, xs, count) : LG_ERROR_MEMORY;
  for (int32_t i = 0; i < count && !status; i++) gradients[i] = state.gradient[xs[i]];
  graph->differentiating = outer;
  if (status) lg_undo(graph, size);
  lg_free(state.order.items);
  lg_free(state.depends_on_xs);
  lg_free(state.gradient);
  return status;
}
