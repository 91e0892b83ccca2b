// Ops that the user defines. One descriptor serves them all, and calls the callbacks that the node holds.
#include "ops/rules.h"

// A callback may have set an error of its own, by calling the engine, or none at all.
lg_status lg_callback_outcome(const lg_custom_op *op, const char *callback, lg_status status) {
  if (!status) return LG_OK;
  if (status > LG_ERROR_MEMORY) status = LG_ERROR_ARGUMENT;
  const char *what = status == LG_ERROR_MEMORY ? "ran out of memory" : "failed";
  return lg_fail(status, "the %s callback of %s %s", callback, op->name, what);
}

static lg_status infer_custom(const lg_inputs *inputs, lg_type *out) {
  const lg_custom_op *op = inputs->custom;
  if (inputs->count) *out = inputs->in[0];
  if (op->infer)
    LG_TRY(lg_callback_outcome(op, "shape", op->infer(op->context, inputs->in, inputs->count, out)));
  return out->sparse ? lg_fail(LG_ERROR_DTYPE, "a custom op cannot give a sparse tensor") : LG_OK;
}

const lg_op lg_op_custom = {LG_KIND(custom), LG_ANY_NUMBER_OF(xs), .flags = LG_CUSTOM | LG_UNLISTED,
                            .infer = infer_custom};

lg_id lg_apply_custom(lg_graph *graph, const lg_custom_op *op, const lg_id *inputs, int32_t count) {
  if (op && op->name && *op->name && op->forward) {
    return lg_add_node(graph,
                       &(lg_node){.op = &lg_op_custom, .custom = op, .inputs = inputs, .input_count = count});
  }
  lg_set_error(LG_ERROR_ARGUMENT, "a custom op needs a name and a forward callback");
  return LG_FAILED;
}

static lg_status check_custom_gradient(lg_graph *graph, lg_id input, lg_id *gradient) {
  LG_TRY(lg_check_ids(graph, gradient, 1));
  const lg_node *x = lg_node_at(graph, input);
  lg_type given = *lg_type_of(graph, *gradient);
  if (given.dtype != x->type.dtype || given.sparse) {
    return lg_fail(LG_ERROR_DTYPE, "the gradient for %s must be dense %s, got %s", x->name,
                   lg_dtype_name(x->type.dtype), lg_dtype_name(given.dtype));
  }
  if (lg_same_shape(&given, &x->type)) return LG_OK;
  if (!lg_merge_shape(&given, &x->type)) {
    return lg_fail(LG_ERROR_SHAPE, "the gradient for %s must have shape %S, got %S", x->name, &x->type,
                   lg_type_of(graph, *gradient));
  }
  *gradient = lg_binary(graph, &lg_op_same_shape, *gradient, input);
  return *gradient == LG_FAILED ? lg_failure() : LG_OK;
}

lg_status lg_custom_gradients(lg_graph *graph, lg_backward b, lg_id *gradients) {
  const lg_custom_op *op = b.node->custom;
  if (!op->gradient) {
    return lg_fail(LG_ERROR_GRAPH, "%s has no gradient rule; give defineOp a gradient", op->name);
  }
  for (int32_t i = 0; i < b.node->input_count; i++) gradients[i] = LG_NONE;
  int32_t held = lg_hold(graph);
  lg_status status = op->gradient(op->context, graph, b.y, b.g, gradients);
  graph->held_size = held;
  LG_TRY(lg_callback_outcome(op, "gradient", status));
  for (int32_t i = 0; i < b.node->input_count; i++) {
    if (gradients[i] == LG_NONE || !lg_is_float(lg_type_of(graph, b.x[i])->dtype)) gradients[i] = LG_NONE;
    else LG_TRY(check_custom_gradient(graph, b.x[i], &gradients[i]));
  }
  return LG_OK;
}
