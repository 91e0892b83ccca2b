// Reverse-mode differentiation. Nothing is computed here: each rule adds the nodes that will compute it.
#include "autodiff/gradients.h"

#include "autodiff/control.h"
#include "autodiff/recompute.h"
#include "graph/bodies.h"
#include "graph/composite.h"
#include "ops/ops.h"

typedef struct progress {
  bool depends_on_xs; // the node is one of the xs, or is computed from one
  lg_id gradient;     // the sum of what has reached it so far, or LG_ZERO, or LG_NONE
  lg_id *of_outputs;  // the same for each of several outputs, once anything has reached one
} progress;

typedef struct lg_backprop {
  lg_graph *graph;
  lg_id first_new;         // the first node that this call adds
  lg_id composite;         // the node whose parts are being differentiated in its place
  lg_ids order;            // the ys and all that they need
  LG_LIST(progress) nodes; // by id
  lg_recomputer recomputer;
  lg_ids inputs; // what the rule in hand reads
  lg_pool pool;
  struct lg_backprop *inner; // serves all bodies in turn, so that each costs its own size and not the graph's
} backprop;

static lg_status require_float(const lg_graph *graph, lg_id id) {
  const lg_node *node = lg_node_at(graph, id);
  if (lg_is_float(node->type.dtype) && !node->type.sparse) return LG_OK;
  lg_set_error(LG_ERROR_DTYPE, "gradients need dense float nodes, but %s is %s", node->name,
               node->type.sparse                 ? "sparse"
               : lg_has_outputs(node)            ? "a node with several outputs; choose one of them"
               : node->type.dtype == LG_NO_VALUE ? "a group"
                                                 : lg_dtype_name(node->type.dtype));
  lg_point_at(id);
  return LG_ERROR_DTYPE;
}

lg_status lg_require_floats(const lg_graph *graph, const lg_id *ids, int32_t count) {
  LG_TRY(lg_check_ids(graph, ids, count));
  for (int32_t i = 0; i < count; i++) LG_TRY(require_float(graph, ids[i]));
  return LG_OK;
}

static lg_status cover_all_nodes(backprop *state) {
  LG_TRY(LG_RESERVE(&state->nodes, state->graph->nodes.count - state->nodes.count));
  while (state->nodes.count < state->graph->nodes.count) {
    state->nodes.items[state->nodes.count++] = (progress){.gradient = LG_NONE};
  }
  return LG_OK;
}

static bool has_input_on_path(const backprop *state, const lg_node *node) {
  for (int32_t i = 0; i < lg_operand_count(node); i++) {
    if (state->nodes.items[node->inputs[i]].depends_on_xs) return true;
  }
  return false;
}

bool lg_lets_gradient_through(const lg_node *node) {
  return (lg_is_float(node->type.dtype) || lg_has_outputs(node)) && node->op != &lg_op_stop_gradient;
}

// Only nodes between an x and y need gradients. Integers, bools and stopGradient end such a path.
static void mark_path(backprop *state, lg_id id) {
  const lg_node *node = lg_node_at(state->graph, id);
  if (lg_lets_gradient_through(node) && has_input_on_path(state, node))
    state->nodes.items[id].depends_on_xs = true;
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
  if (!op->gradient) return b.node->custom || b.node->bodies ? LG_ZERO : LG_NONE;
  return b.g == LG_ZERO ? LG_ZERO : op->gradient(graph, b);
}

// A node as the way back sees it: with inputs that may have been computed again. The list lasts until the
// next call.
static lg_status read_again(backprop *state, lg_id id, lg_node *node) {
  *node = *lg_node_at(state->graph, id);
  state->inputs.count = 0;
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_id input = node->inputs[i];
    if (i < lg_replaceable_inputs(node)) input = lg_value_on_way_back(&state->recomputer, input);
    LG_TRY(input == LG_FAILED ? lg_failure() : lg_ids_push(&state->inputs, input));
  }
  node->inputs = state->inputs.items;
  return LG_OK;
}

// The rules of custom ops and of control flow give the gradients of all inputs at once.
static lg_status all_gradients(backprop *state, const lg_node *node, lg_backward b, lg_id *gradients) {
  if (b.node->custom) return lg_custom_gradients(state->graph, b, gradients);
  for (int32_t i = 0; i < b.node->input_count; i++)
    gradients[i] = state->nodes.items[node->inputs[i]].depends_on_xs ? LG_ZERO : LG_NONE;
  return lg_control_gradients(state, state->graph, b, gradients);
}

// Applies a node's rule, which turns its gradient into a share of each input's.
static lg_status apply_rule(backprop *state, lg_id id) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  lg_node again;
  LG_TRY(read_again(state, id, &again));
  lg_backward b = {.node = &again,
                   .x = again.inputs,
                   .y = lg_value_on_way_back(&state->recomputer, id),
                   .g = state->nodes.items[id].gradient,
                   .gs = state->nodes.items[id].of_outputs,
                   .tally = &(lg_tally){0}};
  lg_id *all = NULL;
  lg_status status = b.y == LG_FAILED ? lg_failure() : LG_OK;
  for (b.input = 0; b.input < lg_operand_count(node) && !status; b.input++) {
    if (!state->nodes.items[node->inputs[b.input]].depends_on_xs) continue;
    work_for(state, id);
    if ((node->custom || node->bodies) && b.g != LG_ZERO && !all) {
      all = lg_alloc((size_t)node->input_count, sizeof(lg_id));
      status = all ? all_gradients(state, node, b, all) : LG_ERROR_MEMORY;
    }
    if (!status) {
      status = accumulate(state, node->inputs[b.input], all ? all[b.input] : input_gradient(graph, b));
    }
  }
  lg_free(all);
  return status;
}

// A node with several outputs waits for the gradients of them all, and its rule then gets them together.
static lg_status hand_to_whole(backprop *state, lg_id projection) {
  const lg_node *node = lg_node_at(state->graph, projection);
  progress *whole = &state->nodes.items[node->inputs[0]];
  lg_id g = state->nodes.items[projection].gradient;
  if (!whole->of_outputs) {
    int32_t count = lg_output_count(lg_node_at(state->graph, node->inputs[0]));
    whole->of_outputs = lg_pool_alloc(&state->pool, (size_t)count, sizeof(lg_id));
    if (!whole->of_outputs) return LG_ERROR_MEMORY;
    for (int32_t i = 0; i < count; i++) whole->of_outputs[i] = LG_ZERO;
  }
  if (whole->gradient < 0) whole->gradient = g;
  return add_to(state, &whole->of_outputs[lg_projected_index(node)], projection, g);
}

static lg_status pass_back(backprop *state, lg_id id);

static lg_status mark_parts(lg_graph *graph, const lg_node *whole, lg_id first) {
  int marks = whole->recomputations;
  for (int32_t i = 0; i < whole->input_count && !marks; i++)
    marks = lg_node_at(graph, whole->inputs[i])->recomputations;
  return marks ? lg_recompute(graph, first, NULL, 0) : LG_OK;
}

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
  // Parts that read the composite's inputs would keep them alive, so they count as its block's inner nodes.
  LG_TRY(mark_parts(graph, lg_node_at(graph, id), first));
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
  if (!has_input_on_path(state, lg_node_at(state->graph, id))) return LG_OK;
  for (int32_t output = 0; output < lg_output_count(lg_node_at(state->graph, id)); output++) {
    lg_id g = reached.of_outputs ? reached.of_outputs[output] : reached.gradient;
    // Beside an output that has a gradient, one that has none adds nothing.
    if (g != LG_ZERO || reached.gradient == LG_ZERO) LG_TRY(pass_through_parts(state, id, output, g));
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

static lg_status differentiate(backprop *state, lg_question q) {
  lg_graph *graph = state->graph;
  LG_TRY(lg_walk_body(graph, q.ys, q.y_count, q.depth, false, &state->order));
  LG_TRY(cover_all_nodes(state));
  for (int32_t i = 0; i < q.x_count; i++) {
    const lg_type *type = lg_type_of(graph, q.xs[i]);
    state->nodes.items[q.xs[i]].depends_on_xs = lg_is_float(type->dtype) && !type->sparse;
    LG_TRY(lg_keep_value(&state->recomputer, q.xs[i]));
  }
  for (int32_t i = 0; i < state->order.count; i++) mark_path(state, state->order.items[i]);
  for (int32_t i = 0; i < q.y_count; i++) {
    if (q.seeds && q.seeds[i] == LG_FAILED) return lg_failure();
    if (!state->nodes.items[q.ys[i]].depends_on_xs || (q.seeds && q.seeds[i] == LG_ZERO)) continue;
    LG_TRY(accumulate(state, q.ys[i], q.seeds ? q.seeds[i] : seed_gradient(graph, q.ys[i])));
  }
  // Backwards, so that every consumer of a node has had its turn before the node has its own.
  for (int32_t i = state->order.count - 1; i >= 0; i--) {
    lg_id id = state->order.items[i];
    if (pass_back(state, id) == LG_OK) continue;
    const lg_node *node = lg_node_at(graph, id);
    lg_blame(id, "in the gradient of %s: ", node->name ? node->name : node->op->name);
    return lg_failure();
  }
  return LG_OK;
}

// Each gradient is a node, or LG_ZERO if only zeros reach that x, or LG_NONE if nothing does.
static lg_status answer_with(backprop *state, lg_question q, lg_id *gradients) {
  lg_graph *graph = state->graph;
  lg_id outer = graph->differentiating; // a rule may itself ask for gradients
  state->first_new = graph->nodes.count;
  state->recomputer.graph = graph;
  lg_status status = differentiate(state, q);
  for (int32_t i = 0; i < q.x_count && !status; i++) gradients[i] = state->nodes.items[q.xs[i]].gradient;
  graph->differentiating = outer;
  return status;
}

lg_status lg_differentiate_body(backprop *outer, lg_question question, lg_id *gradients) {
  if (!outer->inner) outer->inner = lg_pool_alloc(&outer->pool, 1, sizeof(backprop));
  backprop *state = outer->inner;
  if (!state) return LG_ERROR_MEMORY;
  state->graph = outer->graph;
  LG_TRY(answer_with(state, question, gradients));
  const progress untouched = {.gradient = LG_NONE};
  for (int32_t i = 0; i < question.x_count; i++) state->nodes.items[question.xs[i]] = untouched;
  while (state->order.count) state->nodes.items[state->order.items[--state->order.count]] = untouched;
  return LG_OK;
}

static void free_state(backprop *state) {
  if (state->inner) free_state(state->inner);
  lg_free(state->order.items);
  lg_free(state->nodes.items);
  lg_free(state->inputs.items);
  lg_free(state->recomputer.copies.items);
  lg_pool_free(&state->pool);
}

static lg_status answer(lg_graph *graph, lg_question q, lg_id *gradients) {
  backprop state = {.graph = graph};
  lg_status status = answer_with(&state, q, gradients);
  if (status) lg_undo(graph, state.first_new);
  free_state(&state);
  return status;
}

lg_status lg_backpropagate(lg_graph *graph, const lg_id *ys, const lg_id *seeds, int32_t y_count,
                           const lg_id *xs, int32_t x_count, lg_id *gradients) {
  LG_TRY(answer(graph, (lg_question){ys, seeds, xs, y_count, x_count, 0}, gradients));
  for (int32_t i = 0; i < x_count; i++) {
    if (gradients[i] == LG_NONE) gradients[i] = LG_ZERO;
  }
  return LG_OK;
}

lg_id lg_fit_direction(lg_graph *graph, lg_id direction, lg_id like, const char *what) {
  if (lg_check_ids(graph, &direction, 1)) return LG_FAILED;
  const lg_type *given = lg_type_of(graph, direction);
  const lg_node *node = lg_node_at(graph, like);
  if (given->dtype != node->type.dtype || given->sparse) {
    lg_set_error(LG_ERROR_DTYPE, "%s for %s must be dense %s, got %s", what, node->name,
                 lg_dtype_name(node->type.dtype), given->sparse ? "sparse" : lg_dtype_name(given->dtype));
  } else if (!lg_broadcasts_to(given, &node->type)) {
    lg_set_error(LG_ERROR_SHAPE, "%s for %s must have shape %S, or broadcast to it, got %S", what, node->name,
                 &node->type, given);
  } else if (lg_is_known(given) && lg_same_shape(given, &node->type)) {
    // A variable is read here and now, and not in the version that some forward node saw.
    return lg_is(graph, direction, &lg_op_variable) ? lg_unary(graph, &lg_op_identity, direction) : direction;
  } else {
    return lg_binary(graph, &lg_op_broadcast_like, direction, like);
  }
  return LG_FAILED;
}

lg_status lg_vjp(lg_graph *graph, lg_id y, lg_id upstream, const lg_id *xs, int32_t count, lg_id *gradients) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_require_floats(graph, &y, 1));
  LG_TRY(lg_require_floats(graph, xs, count));
  int32_t size = graph->nodes.count;
  lg_id seed = upstream == LG_NONE ? LG_NONE : lg_fit_direction(graph, upstream, y, "upstream");
  if (seed == LG_FAILED) return lg_failure();
  lg_status status =
      answer(graph, (lg_question){&y, seed == LG_NONE ? NULL : &seed, xs, 1, count, 0}, gradients);
  // The caller needs a node even for a gradient of zeros.
  lg_id outer = graph->differentiating;
  for (int32_t i = 0; i < count && !status; i++) {
    const lg_node *x = lg_node_at(graph, xs[i]);
    if (gradients[i] == LG_NONE && x->depth > lg_node_at(graph, y)->depth && x->depth > graph->depth) {
      status =
          lg_fail(LG_ERROR_GRAPH,
                  "%s is inside a body, so it has no gradient outside; make it before the call", x->name);
    }
    if (gradients[i] != LG_ZERO) continue;
    graph->differentiating = xs[i];
    gradients[i] = lg_unary(graph, &lg_op_zeros_like, xs[i]);
    if (gradients[i] == LG_FAILED) status = lg_failure();
  }
  graph->differentiating = outer;
  if (status) lg_undo(graph, size);
  return status;
}

lg_status lg_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, lg_id *gradients) {
  return lg_vjp(graph, y, LG_NONE, xs, count, gradients);
}
