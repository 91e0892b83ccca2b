// Layer normalisation: y = (x - mean(x)) · r, where r = 1 / sqrt(variance(x) + epsilon).
#include <math.h>

#include "ops/rules.h"

enum { EPSILON, AXES };

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  double epsilon = inputs->attributes.at[EPSILON];
  if (!isfinite(epsilon) || epsilon < 0) {
    return lg_fail(LG_ERROR_ARGUMENT, "epsilon must be at least 0, got %g", epsilon);
  }
  if (inputs->attributes.count == AXES) return lg_fail(LG_ERROR_ARGUMENT, "needs at least one axis");
  uint32_t axes;
  LG_TRY(lg_infer_matching(inputs, out));
  return lg_read_axes(lg_attributes_from(inputs->attributes, AXES), out->rank, &axes);
}

static lg_id first_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_layer_norm_gradient, b.g, b.x[0], LG_NONE);
}

static lg_id row_means(lg_graph *graph, lg_backward b, lg_id x) {
  return lg_reduce_keeping(graph, &lg_op_mean, x, lg_attributes_from(b.node->attributes, AXES));
}

// 1 / r. Halves cannot overflow when they are subtracted, nor can squares in a unit of their own size. Any
// unit gives the same result, so it has no gradient.
static lg_id deviations(lg_graph *graph, lg_backward b, lg_id x) {
  lg_id half = lg_scale(graph, 0.5, x);
  lg_id centred = lg_sub(graph, half, row_means(graph, b, half));
  lg_id least = lg_number(graph, x, sqrt(b.node->attributes.at[EPSILON]) / 2);
  lg_id unit = lg_add(graph, row_means(graph, b, lg_unary(graph, &lg_op_abs, centred)), least);
  unit = lg_unary(graph, &lg_op_stop_gradient, unit);
  lg_id variance = row_means(graph, b, lg_unary(graph, &lg_op_square, lg_div(graph, centred, unit)));
  lg_id epsilon = lg_unary(graph, &lg_op_square, lg_div(graph, least, unit));
  return lg_mul(graph, unit,
                lg_scale(graph, 2, lg_unary(graph, &lg_op_sqrt, lg_add(graph, variance, epsilon))));
}

// The gradients of r · (u - mean(u) - y · mean(u · y)). It is symmetric in u; x acts through both r and y.
static lg_id second_gradient(lg_graph *graph, lg_backward b) {
  lg_id u = b.x[0];
  lg_id x = b.x[1];
  if (b.input == 0) return lg_sibling(graph, b, &lg_op_layer_norm_gradient, b.g, x, LG_NONE);
  lg_id y = lg_sibling(graph, b, &lg_op_layer_norm, x, LG_NONE, LG_NONE);
  lg_id h = lg_div(graph, b.g, deviations(graph, b, x));
  lg_id through_r = lg_mul(graph, y, row_means(graph, b, lg_mul(graph, h, b.y)));
  lg_id from_u = lg_mul(graph, h, row_means(graph, b, lg_mul(graph, u, y)));
  lg_id from_g = lg_mul(graph, u, row_means(graph, b, lg_mul(graph, h, y)));
  lg_id through_y =
      lg_sibling(graph, b, &lg_op_layer_norm_gradient, lg_add(graph, from_u, from_g), x, LG_NONE);
  return lg_neg(graph, lg_add(graph, through_r, through_y));
}

#define LAYER_NORM                                                                                           \
  .attributes = "epsilon axes*", .dtypes = LG_FLOATS, .infer = infer, .flops = lg_flops_of_rows

const lg_op lg_op_layer_norm = {LG_KIND(layer_norm), LG_INPUTS(LG_VALUE(x)), LAYER_NORM,
                                .gradient = first_gradient};
const lg_op lg_op_layer_norm_gradient = {LG_KIND(layer_norm_gradient), LG_INPUTS(LG_VALUE(g), LG_VALUE(x)),
                                         LAYER_NORM, .gradient = second_gradient};
