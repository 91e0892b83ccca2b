// Root-mean-square normalisation: x / sqrt(mean(x²) + epsilon).
#include <math.h>

#include "ops/rules.h"

enum { EPSILON, AXES };

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  return lg_op_layer_norm.infer(inputs, out);
}

// Squares cannot overflow in a unit of their own size. Any unit gives the same result, so it has no gradient.
static lg_id decompose(lg_graph *graph, lg_forward f) {
  lg_attributes axes = lg_attributes_from(f.node->attributes, AXES);
  lg_id least = lg_number(graph, f.x[0], sqrt(f.node->attributes.at[EPSILON]));
  lg_id unit = lg_add(graph, lg_reduce_keeping(graph, &lg_op_norm, f.x[0], axes), least);
  unit = lg_unary(graph, &lg_op_stop_gradient, unit);
  lg_id x = lg_div(graph, f.x[0], unit);
  lg_id mean = lg_reduce_keeping(graph, &lg_op_mean, lg_unary(graph, &lg_op_square, x), axes);
  lg_id epsilon = lg_unary(graph, &lg_op_square, lg_div(graph, least, unit));
  return lg_div(graph, x, lg_unary(graph, &lg_op_sqrt, lg_add(graph, mean, epsilon)));
}

const lg_op lg_op_rms_norm = {LG_KIND(rms_norm),   LG_INPUTS(LG_VALUE(x)), .attributes = "epsilon axes*",
                              .dtypes = LG_FLOATS, .infer = infer,         .decompose = decompose};
