// The elementwise functions that go between a network's layers.
#include "ops/rules.h"

static const double ONE_OVER_ROOT_TWO = 0.70710678118654752440;
static const double ONE_OVER_ROOT_TWO_PI = 0.39894228040143267794;
static const double ROOT_EIGHT_OVER_PI = 1.59576912160573071176;

// g · step(x), but with `mask` for the product: in sqrt(relu(x)), g is infinite exactly where step(x) is 0.
static lg_id relu_gradient(lg_graph *graph, lg_backward b) {
  return lg_binary(graph, &lg_op_mask, b.g, lg_unary(graph, &lg_op_step, b.x[0]));
}

// g · 0, as nodes that a student can see and count.
static lg_id step_gradient(lg_graph *graph, lg_backward b) {
  return lg_binary(graph, &lg_op_mask, b.g, lg_number(graph, b.g, 0));
}

// g · y · (1 - y)
static lg_id sigmoid_gradient(lg_graph *graph, lg_backward b) {
  lg_id one = lg_number(graph, b.y, 1);
  return lg_mul(graph, b.g, lg_mul(graph, b.y, lg_add(graph, one, lg_neg(graph, b.y))));
}

// g · (1 - y²)
static lg_id tanh_gradient(lg_graph *graph, lg_backward b) {
  lg_id one = lg_number(graph, b.y, 1);
  return lg_mul(graph, b.g, lg_sub(graph, one, lg_unary(graph, &lg_op_square, b.y)));
}

static lg_id softplus_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, &lg_op_sigmoid, b.x[0]));
}

// gelu(x) = x · cdf(x) for the normal distribution, so its slope is cdf(x) + x · pdf(x).
static lg_id gelu_gradient(lg_graph *graph, lg_backward b) {
  lg_id x = b.x[0];
  lg_id erf = lg_unary(graph, &lg_op_erf, lg_scale(graph, ONE_OVER_ROOT_TWO, x));
  lg_id cdf = lg_scale(graph, 0.5, lg_add(graph, lg_number(graph, x, 1), erf));
  lg_id bell = lg_unary(graph, &lg_op_exp, lg_scale(graph, -0.5, lg_unary(graph, &lg_op_square, x)));
  return lg_mul(graph, b.g,
                lg_add(graph, cdf, lg_mul(graph, x, lg_scale(graph, ONE_OVER_ROOT_TWO_PI, bell))));
}

static lg_id leaky_relu_gradient(lg_graph *graph, lg_backward b) {
  lg_id zero = lg_number(graph, b.y, 0);
  lg_id positive = lg_binary(graph, &lg_op_greater, b.x[0], zero);
  lg_id leaked = lg_mul(graph, b.g, b.x[1 - b.input]);
  return lg_unbroadcast(graph, b,
                        lg_ternary(graph, &lg_op_where, positive, b.input == 0 ? b.g : zero, leaked));
}

// x · sigmoid(z), in which a gate of 0 beats an infinite x.
static lg_id gated(lg_graph *graph, lg_id x, lg_id z) {
  lg_id gate = lg_unary(graph, &lg_op_sigmoid, z);
  return lg_mul(graph, lg_binary(graph, &lg_op_mask, x, gate), gate);
}

static lg_id decompose_silu(lg_graph *graph, lg_forward f) {
  return gated(graph, f.x[0], f.x[0]);
}

// (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel in the negative tail.
static lg_id decompose_gelu_tanh(lg_graph *graph, lg_forward f) {
  lg_id bend = lg_scale(graph, 0.044715 * ROOT_EIGHT_OVER_PI, lg_unary(graph, &lg_op_square, f.x[0]));
  return gated(graph, f.x[0],
               lg_mul(graph, f.x[0], lg_add(graph, lg_number(graph, bend, ROOT_EIGHT_OVER_PI), bend)));
}

// A positive x is kept from expm1, where it could overflow and spoil the gradient.
static lg_id decompose_elu(lg_graph *graph, lg_forward f) {
  lg_id zero = lg_number(graph, f.x[0], 0);
  lg_id positive = lg_binary(graph, &lg_op_greater, f.x[0], zero);
  lg_id curve = lg_unary(graph, &lg_op_expm1, lg_ternary(graph, &lg_op_where, positive, zero, f.x[0]));
  return lg_ternary(graph, &lg_op_where, positive, f.x[0], lg_mul(graph, f.x[1], curve));
}

static lg_id decompose_clip(lg_graph *graph, lg_forward f) {
  return lg_binary(graph, &lg_op_minimum, lg_binary(graph, &lg_op_maximum, f.x[0], f.x[1]), f.x[2]);
}

// Where min(max(x, low), high) is its `input`th operand. x wins a tie.
static lg_id clip_chooses(lg_graph *graph, lg_id x, lg_id low, lg_id high, int32_t input) {
  if (input == 2) return lg_binary(graph, &lg_op_less, high, lg_binary(graph, &lg_op_maximum, x, low));
  lg_id by_max = lg_binary(graph, input == 0 ? &lg_op_greater_equal : &lg_op_less, x, low);
  return lg_binary(graph, &lg_op_logical_and, by_max,
                   lg_binary(graph, &lg_op_less_equal, input == 0 ? x : low, high));
}

static lg_id clip_gradient(lg_graph *graph, lg_backward b) {
  lg_id chosen = clip_chooses(graph, b.x[0], b.x[1], b.x[2], b.input);
  return lg_unbroadcast(graph, b, lg_only_where(graph, chosen, b.g));
}

const lg_op lg_op_relu = {LG_KIND(relu), LG_UNARY(LG_NUMBERS), .gradient = relu_gradient};
const lg_op lg_op_step = {LG_KIND(step), LG_UNARY(LG_NUMBERS), .gradient = step_gradient};
const lg_op lg_op_sigmoid = {LG_KIND(sigmoid), LG_UNARY(LG_FLOATS), .gradient = sigmoid_gradient};
const lg_op lg_op_tanh = {LG_KIND(tanh), LG_UNARY(LG_FLOATS), .gradient = tanh_gradient};
const lg_op lg_op_softplus = {LG_KIND(softplus), LG_UNARY(LG_FLOATS), .gradient = softplus_gradient};
const lg_op lg_op_gelu = {LG_KIND(gelu), LG_UNARY(LG_FLOATS), .gradient = gelu_gradient};
const lg_op lg_op_gelu_tanh = {LG_KIND(gelu_tanh), LG_UNARY(LG_FLOATS), .decompose = decompose_gelu_tanh};
const lg_op lg_op_silu = {LG_KIND(silu), LG_UNARY(LG_FLOATS), .decompose = decompose_silu};
const lg_op lg_op_elu = {LG_KIND(elu), LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(x), LG_VALUE(alpha)),
                         .decompose = decompose_elu};
const lg_op lg_op_leaky_relu = {LG_KIND(leaky_relu), LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(x), LG_VALUE(alpha)),
                                .gradient = leaky_relu_gradient};
const lg_op lg_op_clip = {
    LG_KIND(clip),
    LG_ELEMENTWISE(LG_NUMBERS, LG_VALUE(x), LG_VALUE(low), LG_VALUE(high)),
    .gradient = clip_gradient,
    .decompose = decompose_clip,
};
