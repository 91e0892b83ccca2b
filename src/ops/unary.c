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

static lg_status infer_cast(const lg_inputs *inputs, lg_type *out) {
  lg_take_shape(out, &inputs->in[0]);
  return lg_read_dtype(inputs->attributes.at[0], LG_ALL_DTYPES, &out->dtype);
}

static lg_id cast_gradient(lg_graph *graph, lg_backward b) {
  return lg_cast(graph, b.g, lg_type_of(graph, b.x[0])->dtype);
}

const lg_op lg_op_negative = {
    .name = "negative", LG_ELEMENTWISE(1, LG_NUMBERS, lg_lanes_negative), .gradient = negative_gradient};
const lg_op lg_op_abs = {
    .name = "abs", LG_ELEMENTWISE(1, LG_NUMBERS, lg_lanes_abs), .gradient = abs_gradient};
const lg_op lg_op_sign = {
    .name = "sign", LG_ELEMENTWISE(1, LG_NUMBERS, lg_lanes_sign), .gradient = lg_zero_gradient};
const lg_op lg_op_square = {
    .name = "square", LG_ELEMENTWISE(1, LG_NUMBERS, lg_lanes_square), .gradient = square_gradient};
const lg_op lg_op_floor = {
    .name = "floor", LG_ELEMENTWISE(1, LG_NUMBERS, lg_lanes_floor), .gradient = lg_zero_gradient};
const lg_op lg_op_reciprocal = {
    .name = "reciprocal", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_reciprocal), .gradient = reciprocal_gradient};
const lg_op lg_op_sqrt = {
    .name = "sqrt", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_sqrt), .gradient = sqrt_gradient};
const lg_op lg_op_exp = {.name = "exp", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_exp), .gradient = exp_gradient};
const lg_op lg_op_log = {.name = "log", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_log), .gradient = log_gradient};
const lg_op lg_op_log1p = {
    .name = "log1p", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_log1p), .gradient = log1p_gradient};
const lg_op lg_op_sin = {.name = "sin", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_sin), .gradient = sin_gradient};
const lg_op lg_op_cos = {.name = "cos", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_cos), .gradient = cos_gradient};
const lg_op lg_op_erf = {.name = "erf", LG_ELEMENTWISE(1, LG_FLOATS, lg_lanes_erf), .gradient = erf_gradient};

const lg_op lg_op_cast = {
    .name = "cast",
    .attributes = "dtype#",
    .arity = 1,
    .dtypes = LG_ALL_DTYPES,
    .flags = LG_CASTS,
    .infer = infer_cast,
    .gradient = cast_gradient,
    .lanes = lg_lanes_cast,
};
