// Arithmetic on two inputs, with broadcasting.
#include <float.h>
#include <math.h>

#include "ops/rules.h"

static lg_id add_gradient(lg_graph *graph, lg_backward b) {
  return lg_unbroadcast(graph, b, b.g);
}

static lg_id subtract_gradient(lg_graph *graph, lg_backward b) {
  return lg_unbroadcast(graph, b, b.input == 0 ? b.g : lg_neg(graph, b.g));
}

static lg_id multiply_gradient(lg_graph *graph, lg_backward b) {
  return lg_unbroadcast(graph, b, lg_mul(graph, b.g, b.x[1 - b.input]));
}

// By the divisor it is -g · y / b, which stays finite where b² would overflow.
static lg_id divide_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 0) return lg_unbroadcast(graph, b, lg_div(graph, b.g, b.x[1]));
  return lg_unbroadcast(graph, b, lg_neg(graph, lg_mul(graph, b.g, lg_div(graph, b.y, b.x[1]))));
}

static bool is_constant_without_zeros(const lg_node *node) {
  for (size_t i = 0; node->op == &lg_op_constant && i < lg_size(&node->type); i++) {
    if (lg_read(node->data, node->type.dtype, i) == 0) return false;
  }
  return node->op == &lg_op_constant;
}

// x, but 1 where `condition` holds.
static lg_id one_where(lg_graph *graph, lg_id condition, lg_id x) {
  return lg_ternary(graph, &lg_op_where, condition, lg_number(graph, x, 1), x);
}

static lg_id compare_with_zero(lg_graph *graph, const lg_op *compare, lg_id x) {
  return lg_binary(graph, compare, x, lg_number(graph, x, 0));
}

// e · x^(e - 1). For e = 0 that is 0 · (1 / x), so the power is changed wherever 1 / x may not be finite.
static lg_id slope_by_base(lg_graph *graph, lg_id x, lg_id e) {
  lg_id exponent = e;
  if (!is_constant_without_zeros(lg_node_at(graph, e))) {
    lg_id least = lg_number(graph, x, lg_type_of(graph, x)->dtype == LG_FLOAT32 ? FLT_MIN : DBL_MIN);
    lg_id is_normal = lg_binary(graph, &lg_op_greater_equal, lg_unary(graph, &lg_op_abs, x), least);
    lg_id spoilt = lg_unary(graph, &lg_op_logical_not, is_normal);
    lg_id flat = compare_with_zero(graph, &lg_op_equal, e);
    exponent = one_where(graph, lg_binary(graph, &lg_op_logical_and, flat, spoilt), e);
  }
  lg_id lowered = lg_sub(graph, exponent, lg_number(graph, x, 1));
  return lg_mul(graph, e, lg_binary(graph, &lg_op_pow, x, lowered));
}

// y · log(x). For x = 0 and e >= 0 the slope is 0, but that would give 0 · infinity.
static lg_id slope_by_exponent(lg_graph *graph, lg_id x, lg_id e, lg_id y) {
  lg_id zero_base = compare_with_zero(graph, &lg_op_equal, x);
  lg_id flat =
      lg_binary(graph, &lg_op_logical_and, zero_base, compare_with_zero(graph, &lg_op_greater_equal, e));
  return lg_mul(graph, y, lg_unary(graph, &lg_op_log, one_where(graph, flat, x)));
}

static lg_id pow_gradient(lg_graph *graph, lg_backward b) {
  lg_id slope =
      b.input == 0 ? slope_by_base(graph, b.x[0], b.x[1]) : slope_by_exponent(graph, b.x[0], b.x[1], b.y);
  return lg_unbroadcast(graph, b, lg_mul(graph, b.g, slope));
}

// mod(a, b) = a - b · floor(a / b)
static lg_id mod_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 0) return lg_unbroadcast(graph, b, b.g);
  lg_id quotient = lg_binary(graph, &lg_op_floor_divide, b.x[0], b.x[1]);
  return lg_unbroadcast(graph, b, lg_neg(graph, lg_mul(graph, b.g, quotient)));
}

// The winner takes the gradient, and a tie splits it.
static lg_id extreme_gradient(lg_graph *graph, lg_backward b) {
  lg_id mine = b.x[b.input];
  lg_id other = b.x[1 - b.input];
  lg_id tie = lg_binary(graph, &lg_op_equal, mine, other);
  lg_id share = lg_ternary(graph, &lg_op_where, tie, lg_scale(graph, 0.5, b.g), b.g);
  lg_id loses = lg_binary(graph, b.node->op == &lg_op_maximum ? &lg_op_less : &lg_op_greater, mine, other);
  return lg_unbroadcast(graph, b, lg_ternary(graph, &lg_op_where, loses, lg_number(graph, b.g, 0), share));
}

static lg_id mask_gradient(lg_graph *graph, lg_backward b) {
  return b.input == 0 ? lg_unbroadcast(graph, b, lg_binary(graph, &lg_op_mask, b.g, b.x[1])) : LG_ZERO;
}

// With an empty result nothing is divided, so nothing can be wrong.
static lg_bounds divisor_bounds(const lg_inputs *inputs, const lg_type *out) {
  (void)inputs;
  return (lg_bounds){-INFINITY, INFINITY, lg_size(out) > 0, "integer division by zero"};
}

static lg_bounds exponent_bounds(const lg_inputs *inputs, const lg_type *out) {
  (void)inputs;
  return (lg_bounds){lg_size(out) > 0 ? 0 : -INFINITY, INFINITY, false,
                     "an integer cannot be raised to the power %g; cast it to a float"};
}

#define CHECKS_SECOND_INTEGER(rule) .bounds = (rule), .checked_input = 1, .checked_dtypes = LG_INTEGERS

const lg_op lg_op_add = {LG_KIND(add), LG_BINARY(LG_NUMBERS), .gradient = add_gradient};
const lg_op lg_op_subtract = {LG_KIND(subtract), LG_BINARY(LG_NUMBERS), .gradient = subtract_gradient};
const lg_op lg_op_multiply = {LG_KIND(multiply), LG_BINARY(LG_NUMBERS), .gradient = multiply_gradient};
const lg_op lg_op_maximum = {LG_KIND(maximum), LG_BINARY(LG_ALL_DTYPES), .gradient = extreme_gradient};
const lg_op lg_op_minimum = {LG_KIND(minimum), LG_BINARY(LG_ALL_DTYPES), .gradient = extreme_gradient};
const lg_op lg_op_mask = {LG_KIND(mask), LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(x), LG_VALUE(keep)),
                          .gradient = mask_gradient};

const lg_op lg_op_add_flushing = {LG_KIND(add_flushing), LG_BINARY(LG_FLOATS), .gradient = add_gradient};

const lg_op lg_op_divide = {LG_KIND(divide), LG_BINARY(LG_FLOATS), .gradient = divide_gradient,
                            .dtype_advice = "use floorDivide, or convert with cast"};

const lg_op lg_op_pow = {
    LG_KIND(pow),
    LG_BINARY(LG_NUMBERS),
    .gradient = pow_gradient,
    CHECKS_SECOND_INTEGER(exponent_bounds),
};

const lg_op lg_op_floor_divide = {
    LG_KIND(floor_divide),
    LG_BINARY(LG_NUMBERS),
    .gradient = lg_zero_gradient,
    CHECKS_SECOND_INTEGER(divisor_bounds),
};

const lg_op lg_op_mod = {
    LG_KIND(mod),
    LG_BINARY(LG_NUMBERS),
    .gradient = mod_gradient,
    CHECKS_SECOND_INTEGER(divisor_bounds),
};
