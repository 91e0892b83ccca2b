// The tangent, and the functions that give an angle.
#include "ops/rules.h"

static lg_id one_plus(lg_graph *graph, lg_id x) {
  return lg_add(graph, lg_number(graph, x, 1), x);
}

static lg_id tan_gradient(lg_graph *graph, lg_backward b) {
  return lg_mul(graph, b.g, one_plus(graph, lg_unary(graph, &lg_op_square, b.y)));
}

// g / sqrt(1 - x²), with the difference as a product, which does not cancel near 1.
static lg_id asin_gradient(lg_graph *graph, lg_backward b) {
  lg_id room = lg_mul(graph, one_plus(graph, b.x[0]), one_plus(graph, lg_neg(graph, b.x[0])));
  return lg_div(graph, b.g, lg_unary(graph, &lg_op_sqrt, room));
}

static lg_id acos_gradient(lg_graph *graph, lg_backward b) {
  return lg_neg(graph, asin_gradient(graph, b));
}

static lg_id atan_gradient(lg_graph *graph, lg_backward b) {
  return lg_div(graph, b.g, one_plus(graph, lg_unary(graph, &lg_op_square, b.x[0])));
}

// x / r² by y, -y / r² by x, and 0 at the origin. r comes from the angle, since a square could overflow.
static lg_id atan2_gradient(lg_graph *graph, lg_backward b) {
  lg_id r = lg_add(graph, lg_mul(graph, b.x[0], lg_unary(graph, &lg_op_sin, b.y)),
                   lg_mul(graph, b.x[1], lg_unary(graph, &lg_op_cos, b.y)));
  lg_id at_origin = lg_binary(graph, &lg_op_equal, r, lg_number(graph, r, 0));
  r = lg_ternary(graph, &lg_op_where, at_origin, lg_number(graph, r, 1), r);
  lg_id slope = lg_div(graph, lg_div(graph, b.input == 0 ? b.x[1] : lg_neg(graph, b.x[0]), r), r);
  return lg_unbroadcast(graph, b, lg_mul(graph, b.g, slope));
}

const lg_op lg_op_tan = {LG_KIND(tan), LG_UNARY(LG_FLOATS), .gradient = tan_gradient};
const lg_op lg_op_asin = {LG_KIND(asin), LG_UNARY(LG_FLOATS), .gradient = asin_gradient};
const lg_op lg_op_acos = {LG_KIND(acos), LG_UNARY(LG_FLOATS), .gradient = acos_gradient};
const lg_op lg_op_atan = {LG_KIND(atan), LG_UNARY(LG_FLOATS), .gradient = atan_gradient};
const lg_op lg_op_atan2 = {LG_KIND(atan2), LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(y), LG_VALUE(x)),
                           .gradient = atan2_gradient};
