// Comparisons, boolean logic and selection.
#include "ops/rules.h"

static lg_status infer_test(const lg_inputs *inputs, lg_type *out) {
  out->dtype = LG_BOOL;
  return lg_infer_broadcast(inputs, out);
}

#define TEST(inputs, table) .arity = (inputs), .dtypes = LG_ALL_DTYPES, .infer = infer_test, .lanes = &(table)

const lg_op lg_op_is_nan = {.name = "is_nan", TEST(1, lg_lanes_is_nan)};
const lg_op lg_op_equal = {.name = "equal", TEST(2, lg_lanes_equal)};
const lg_op lg_op_not_equal = {.name = "not_equal", TEST(2, lg_lanes_not_equal)};
const lg_op lg_op_less = {.name = "less", TEST(2, lg_lanes_less)};
const lg_op lg_op_less_equal = {.name = "less_equal", TEST(2, lg_lanes_less_equal)};
const lg_op lg_op_greater = {.name = "greater", TEST(2, lg_lanes_greater)};
const lg_op lg_op_greater_equal = {.name = "greater_equal", TEST(2, lg_lanes_greater_equal)};

const lg_op lg_op_logical_and = {.name = "logical_and", LG_ELEMENTWISE(2, LG_BOOLS, lg_lanes_logical_and)};
const lg_op lg_op_logical_or = {.name = "logical_or", LG_ELEMENTWISE(2, LG_BOOLS, lg_lanes_logical_or)};
const lg_op lg_op_logical_not = {.name = "logical_not", LG_ELEMENTWISE(1, LG_BOOLS, lg_lanes_logical_not)};

static lg_status infer_where(const lg_inputs *inputs, lg_type *out) {
  if (inputs->in[0].dtype == LG_BOOL) return lg_infer_broadcast(inputs, out);
  return lg_fail(LG_ERROR_DTYPE, "the condition must be bool, got %s; compare it, or convert it with cast",
                 lg_dtype_name(inputs->in[0].dtype));
}

static lg_id where_gradient(lg_graph *graph, lg_backward b) {
  lg_id zero = lg_number(graph, b.g, 0);
  lg_id taken = lg_ternary(graph, &lg_op_where, b.x[0], b.input == 1 ? b.g : zero, b.input == 1 ? zero : b.g);
  return lg_unbroadcast(graph, b, taken);
}

const lg_op lg_op_where = {
    .name = "where",
    .arity = 3,
    .dtypes = LG_ALL_DTYPES,
    .own_dtype = LG_INPUT(0),
    .infer = infer_where,
    .gradient = where_gradient,
    .lanes = &lg_lanes_where,
};
