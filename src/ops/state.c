// Ops that change variables or order a run. The planner turns assignments into plain arithmetic on the
// variable's latest value, so they have no kernels of their own.
#include "ops/rules.h"
#include "ops/views.h"

static lg_status infer_assign(const lg_inputs *inputs, lg_type *out) {
  lg_type value = inputs->in[1];
  lg_take_shape(out, &inputs->in[0]);
  return lg_require_shape(&value, out, "a variable keeps its shape, so the value");
}

static lg_status infer_update(const lg_inputs *inputs, lg_type *out) {
  lg_take_shape(out, &inputs->in[0]);
  if (lg_broadcasts_to(&inputs->in[1], out)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE, "a variable keeps its shape, so the value must broadcast to %S, got %S", out,
                 &inputs->in[1]);
}

// Each gives the new value, and is differentiated as that.
static lg_id assign_gradient(lg_graph *graph, lg_backward b) {
  if (b.node->op == &lg_op_assign) return b.input == 1 ? b.g : LG_NONE;
  return (b.node->op == &lg_op_assign_add ? &lg_op_add : &lg_op_subtract)->gradient(graph, b);
}

#define ASSIGNMENT                                                                                           \
  .flags = LG_ASSIGNS, .gradient = assign_gradient, LG_INPUTS(LG_VALUE(variable), LG_VALUE(value))

const lg_op lg_op_assign = {LG_KIND(assign), ASSIGNMENT, .dtypes = LG_ALL_DTYPES, .infer = infer_assign};
const lg_op lg_op_assign_add = {LG_KIND(assign_add), ASSIGNMENT, .dtypes = LG_NUMBERS, .infer = infer_update};
const lg_op lg_op_assign_sub = {LG_KIND(assign_sub), ASSIGNMENT, .dtypes = LG_NUMBERS, .infer = infer_update};

static lg_status infer_group(const lg_inputs *inputs, lg_type *out) {
  (void)inputs;
  out->dtype = LG_NO_VALUE;
  return LG_OK;
}

const lg_op lg_op_group = {LG_KIND(group), LG_ANY_NUMBER_OF(nodes), .flags = LG_ORDERS, .infer = infer_group};

#define UNCHANGED                                                                                            \
  .dtypes = LG_ALL_DTYPES, .infer = lg_infer_same, .view = lg_view_reshaped, LG_INPUTS(LG_VALUE(x))

const lg_op lg_op_identity = {LG_KIND(identity), UNCHANGED, .gradient = lg_same_gradient};
const lg_op lg_op_stop_gradient = {LG_KIND(stop_gradient), UNCHANGED};
