// Elementwise functions of one input.
#include "ops/rules.h"

static const double TWO_OVER_ROOT_PI = 1.12837916709551257390;

static lg_id negative_gradient(lg_graph *graph, lg_backward b) {
  return lg_neg(graph, b.g);
}

static lg_id abs_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, &lg_op_sign, b.x[0]));
}

static lg_id square_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_scale(graph, 2, b.x[0]));
}

// d(1/x) = -y²
static lg_id reciprocal_gradient(lg_graph *graph, lg_backward b) {
  return lg_neg(graph, lg_mul(graph, b.g, lg_mul(graph, b.y, b.y)));
}

static lg_id sqrt_gradient(lg_graph *graph, lg_backward b) {
  return lg_div(graph, b.g, lg_scale(graph, 2, b.y));
}

static lg_id exp_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, b.y);
}

static lg_id log_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, &lg_op_reciprocal, b.x[0]));
}

static lg_id log1p_gradient(lg_graph *graph, lg_backward b) {
  return lg_div(graph, b.g, lg_add(graph, lg_number(graph, b.y, 1), b.x[0]));
}

static lg_id sin_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, &lg_op_cos, b.x[0]));
}

static lg_id cos_gradient(lg_graph *graph, lg_backward b) {
  return lg_neg(graph, lg_mul(graph, b.g, lg_unary(graph, &lg_op_sin, b.x[0])));
}

static lg_id erf_gradient(lg_graph *graph, lg_backward b) {
  lg_id bell = lg_unary(graph, &lg_op_exp, lg_neg(graph, lg_unary(graph, &lg_op_square, b.x[0])));
  return lg_mul(graph, b.g, lg_scale(graph, TWO_OVER_ROOT_PI, bell));
}

static lg_id expm1_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, &lg_op_exp, b.x[0]));
}

// Each of sinh and cosh is the other's slope.
static lg_id hyperbolic_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, lg_unary(graph, b.node->op == &lg_op_sinh ? &lg_op_cosh : &lg_op_sinh, b.x[0]));
}

static lg_id decompose_ceil(lg_graph *graph, lg_forward f) {
  return lg_neg(graph, lg_unary(graph, &lg_op_floor, lg_neg(graph, f.x[0])));
}

static lg_id decompose_rsqrt(lg_graph *graph, lg_forward f) {
  return lg_unary(graph, &lg_op_reciprocal, lg_unary(graph, &lg_op_sqrt, f.x[0]));
}

static lg_status infer_cast(const lg_inputs *inputs, lg_type *out) {
  lg_take_shape(out, &inputs->in[0]);
  return lg_read_dtype(inputs->attributes.at[0], LG_ALL_DTYPES, &out->dtype);
}

static lg_id cast_gradient(lg_graph *graph, lg_backward b) {
  return lg_cast(graph, b.g, lg_type_of(graph, b.x[0])->dtype);
}

const lg_op lg_op_negative = {LG_KIND(negative), LG_UNARY(LG_NUMBERS), .gradient = negative_gradient};
const lg_op lg_op_abs = {LG_KIND(abs), LG_UNARY(LG_NUMBERS), .gradient = abs_gradient};
const lg_op lg_op_sign = {LG_KIND(sign), LG_UNARY(LG_NUMBERS), .gradient = lg_zero_gradient};
const lg_op lg_op_square = {LG_KIND(square), LG_UNARY(LG_NUMBERS), .gradient = square_gradient};
const lg_op lg_op_floor = {LG_KIND(floor), LG_UNARY(LG_NUMBERS), .gradient = lg_zero_gradient};
const lg_op lg_op_reciprocal = {LG_KIND(reciprocal), LG_UNARY(LG_FLOATS), .gradient = reciprocal_gradient};
const lg_op lg_op_sqrt = {LG_KIND(sqrt), LG_UNARY(LG_FLOATS), .gradient = sqrt_gradient};
const lg_op lg_op_exp = {LG_KIND(exp), LG_UNARY(LG_FLOATS), .gradient = exp_gradient};
const lg_op lg_op_log = {LG_KIND(log), LG_UNARY(LG_FLOATS), .gradient = log_gradient};
const lg_op lg_op_log1p = {LG_KIND(log1p), LG_UNARY(LG_FLOATS), .gradient = log1p_gradient};
const lg_op lg_op_sin = {LG_KIND(sin), LG_UNARY(LG_FLOATS), .gradient = sin_gradient};
const lg_op lg_op_cos = {LG_KIND(cos), LG_UNARY(LG_FLOATS), .gradient = cos_gradient};
const lg_op lg_op_erf = {LG_KIND(erf), LG_UNARY(LG_FLOATS), .gradient = erf_gradient};
const lg_op lg_op_expm1 = {LG_KIND(expm1), LG_UNARY(LG_FLOATS), .gradient = expm1_gradient};
const lg_op lg_op_sinh = {LG_KIND(sinh), LG_UNARY(LG_FLOATS), .gradient = hyperbolic_gradient};
const lg_op lg_op_cosh = {LG_KIND(cosh), LG_UNARY(LG_FLOATS), .gradient = hyperbolic_gradient};
const lg_op lg_op_round = {LG_KIND(round), LG_UNARY(LG_NUMBERS), .gradient = lg_zero_gradient};
const lg_op lg_op_ceil = {LG_KIND(ceil), LG_UNARY(LG_NUMBERS), .gradient = lg_zero_gradient,
                          .decompose = decompose_ceil};
const lg_op lg_op_rsqrt = {LG_KIND(rsqrt), LG_UNARY(LG_FLOATS), .decompose = decompose_rsqrt};

const lg_op lg_op_cast = {
    LG_KIND(cast),           .attributes = "dtype#", LG_INPUTS(LG_VALUE(x)),    .dtypes = LG_ALL_DTYPES,
    .flags = LG_PER_ELEMENT, .infer = infer_cast,    .gradient = cast_gradient,
};
