// Comparisons, boolean logic and selection.
#include <math.h>

#include "ops/rules.h"

static lg_status infer_test(const lg_inputs *inputs, lg_type *out) {
  out->dtype = LG_BOOL;
  return lg_infer_broadcast(inputs, out);
}

static lg_id decompose_is_finite(lg_graph *graph, lg_forward f) {
  lg_id x = f.x[0];
  if (!lg_is_float(lg_type_of(graph, x)->dtype)) return lg_binary(graph, &lg_op_equal, x, x);
  return lg_binary(graph, &lg_op_less, lg_unary(graph, &lg_op_abs, x), lg_number(graph, x, INFINITY));
}

static lg_id decompose_xor(lg_graph *graph, lg_forward f) {
  return lg_binary(graph, &lg_op_not_equal, f.x[0], f.x[1]);
}

#define TEST(...)                                                                                            \
  .dtypes = LG_ALL_DTYPES, .flags = LG_PER_ELEMENT, .infer = infer_test, LG_INPUTS(__VA_ARGS__)
#define COMPARISON TEST(LG_VALUE(a), LG_VALUE(b))

const lg_op lg_op_is_nan = {LG_KIND(is_nan), TEST(LG_VALUE(x))};
const lg_op lg_op_is_finite = {LG_KIND(is_finite), TEST(LG_VALUE(x)), .decompose = decompose_is_finite};
const lg_op lg_op_equal = {LG_KIND(equal), COMPARISON};
const lg_op lg_op_not_equal = {LG_KIND(not_equal), COMPARISON};
const lg_op lg_op_less = {LG_KIND(less), COMPARISON};
const lg_op lg_op_less_equal = {LG_KIND(less_equal), COMPARISON};
const lg_op lg_op_greater = {LG_KIND(greater), COMPARISON};
const lg_op lg_op_greater_equal = {LG_KIND(greater_equal), COMPARISON};

const lg_op lg_op_logical_and = {LG_KIND(logical_and), LG_BINARY(LG_BOOLS)};
const lg_op lg_op_logical_or = {LG_KIND(logical_or), LG_BINARY(LG_BOOLS)};
const lg_op lg_op_logical_xor = {LG_KIND(logical_xor), LG_BINARY(LG_BOOLS), .decompose = decompose_xor};
const lg_op lg_op_logical_not = {LG_KIND(logical_not), LG_UNARY(LG_BOOLS)};

static lg_id where_gradient(lg_graph *graph, lg_backward b) {
  lg_id zero = lg_number(graph, b.g, 0);
  lg_id taken = lg_ternary(graph, &lg_op_where, b.x[0], b.input == 1 ? b.g : zero, b.input == 1 ? zero : b.g);
  return lg_unbroadcast(graph, b, taken);
}

const lg_op lg_op_where = {
    LG_KIND(where),
    LG_ELEMENTWISE(LG_ALL_DTYPES, LG_CONDITION(condition), LG_VALUE(a), LG_VALUE(b)),
    .gradient = where_gradient,
};
