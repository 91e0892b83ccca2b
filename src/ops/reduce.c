// Reductions over a set of axes.
#include <float.h>
#include <math.h>
#include <string.h>

#include "ops/rules.h"

enum { KEEP_DIMS, ALL, AXES };

static bool reduces_everything(lg_attributes attributes) {
  return attributes.count == AXES && attributes.at[ALL] != 0;
}

lg_status lg_read_reduced_axes(lg_attributes attributes, int rank, uint32_t *axes) {
  LG_TRY(lg_read_axes(lg_attributes_from(attributes, AXES), rank, axes));
  if (reduces_everything(attributes)) *axes = ~0U;
  return LG_OK;
}

static lg_status infer_reduction(const lg_inputs *inputs, lg_type *out) {
  const lg_type *x = &inputs->in[0];
  bool keeps = inputs->attributes.at[KEEP_DIMS] != 0;
  uint32_t axes;
  LG_TRY(lg_read_reduced_axes(inputs->attributes, x->rank, &axes));
  if (x->rank == LG_UNKNOWN && (keeps || !reduces_everything(inputs->attributes))) out->rank = LG_UNKNOWN;
  for (int axis = 0; axis < x->rank; axis++) {
    if (!(axes >> axis & 1)) out->dims[out->rank++] = x->dims[axis];
    else if (keeps) out->dims[out->rank++] = 1;
  }
  return LG_OK;
}

static lg_status infer_extreme(const lg_inputs *inputs, lg_type *out) {
  const lg_type *x = &inputs->in[0];
  uint32_t axes;
  LG_TRY(lg_read_reduced_axes(inputs->attributes, x->rank, &axes));
  for (int axis = 0; axis < x->rank; axis++) {
    if ((axes >> axis & 1) && x->dims[axis] == 0) {
      return lg_fail(LG_ERROR_SHAPE, "axis %d is empty, so there is no element to choose", axis);
    }
  }
  return infer_reduction(inputs, out);
}

static lg_status infer_position(const lg_inputs *inputs, lg_type *out) {
  if (reduces_everything(inputs->attributes) ? inputs->in[0].rank > 1
                                             : inputs->attributes.count != AXES + 1) {
    return lg_fail(LG_ERROR_ARGUMENT, "needs one axis to search along, such as -1");
  }
  out->dtype = LG_INT32;
  return infer_extreme(inputs, out);
}

// Puts the reduced axes back, with size 1, so that a result lines up with x.
static lg_id line_up(lg_graph *graph, lg_backward b, lg_id result) {
  lg_attributes axes = lg_attributes_from(b.node->attributes, AXES);
  bool lines_up = b.node->attributes.at[KEEP_DIMS] != 0 || axes.count == 0 || b.node->type.rank == 0;
  if (lines_up) return result;
  // x may turn out to be a scalar, whose axis 0 is no axis at all. The extra sum only lends its shape.
  if (axes.count == 1 && lg_type_of(graph, b.x[0])->rank == LG_UNKNOWN) {
    return lg_binary(graph, &lg_op_reshape_like, result,
                     lg_reduce_keeping(graph, &lg_op_reduce_sum, b.x[0], axes));
  }
  return lg_add_op(graph, &lg_op_expand_dims, &result, 1, axes);
}

// Reduces another tensor of x's shape over the same axes, keeping them.
static lg_id reduce_alike(lg_graph *graph, lg_backward b, const lg_op *op, lg_id other) {
  lg_attributes axes = lg_attributes_from(b.node->attributes, AXES);
  return axes.count || reduces_everything(b.node->attributes) ? lg_reduce_keeping(graph, op, other, axes)
                                                              : other;
}

static lg_id sum_gradient(lg_graph *graph, lg_backward b) {
  return lg_binary(graph, &lg_op_broadcast_like, line_up(graph, b, b.g), b.x[0]);
}

// How many elements went into each mean: a constant if the shape says so already.
static lg_id count_reduced(lg_graph *graph, lg_backward b) {
  const lg_type *x = lg_type_of(graph, b.x[0]);
  uint32_t axes = 0;
  lg_read_reduced_axes(b.node->attributes, x->rank, &axes);
  double count = x->rank == LG_UNKNOWN ? NAN : 1;
  for (int axis = 0; axis < x->rank; axis++) {
    if (axes >> axis & 1) count *= x->dims[axis] == LG_UNKNOWN ? NAN : (double)x->dims[axis];
  }
  if (!isnan(count)) return lg_number(graph, b.y, count);
  return lg_cast(graph, lg_add_op(graph, &lg_op_size_of, b.x, 1, lg_attributes_from(b.node->attributes, ALL)),
                 x->dtype);
}

static lg_id mean_gradient(lg_graph *graph, lg_backward b) {
  b.g = lg_div(graph, b.g, count_reduced(graph, b));
  return sum_gradient(graph, b);
}

// Equal extremes share the gradient equally.
static lg_id extreme_gradient(lg_graph *graph, lg_backward b) {
  lg_id chosen =
      lg_cast(graph, lg_binary(graph, &lg_op_equal, b.x[0], line_up(graph, b, b.y)), b.node->type.dtype);
  lg_id ties = reduce_alike(graph, b, &lg_op_reduce_sum, chosen);
  lg_id share = lg_div(graph, chosen, ties);
  return lg_binary(graph, &lg_op_mask, lg_mul(graph, line_up(graph, b, b.g), share), share);
}

// prod_gradient(x, directions...) gives each element the product of the others, differentiated along each
// direction.
static lg_id prod_gradient(lg_graph *graph, lg_backward b) {
  lg_id slope = lg_add_op(graph, &lg_op_prod_gradient, b.x, 1, lg_attributes_from(b.node->attributes, ALL));
  return lg_mul(graph, line_up(graph, b, b.g), slope);
}

// The order of differentiation does not matter, so g takes the place of a direction, or for x adds one.
static lg_id higher_prod_gradient(lg_graph *graph, lg_backward b) {
  lg_id inputs[LG_MAX_DIRECTIONS + 2];
  int32_t count = b.node->input_count;
  memcpy(inputs, b.x, (size_t)count * sizeof(lg_id));
  inputs[b.input == 0 ? count++ : b.input] = b.g;
  return lg_add_op(graph, &lg_op_prod_gradient, inputs, count, b.node->attributes);
}

// Unlike a reduction, prod_gradient has no keepDims.
lg_status lg_read_factor_axes(lg_attributes attributes, int rank, uint32_t *axes) {
  LG_TRY(lg_read_axes(lg_attributes_from(attributes, 1), rank, axes));
  if (attributes.count == 1 && attributes.at[0] != 0) *axes = ~0U;
  return LG_OK;
}

static lg_status infer_prod_gradient(const lg_inputs *inputs, lg_type *out) {
  if (inputs->count > 1 + LG_MAX_DIRECTIONS) {
    return lg_fail(LG_ERROR_LIMIT, "a product can be differentiated at most %d times", 1 + LG_MAX_DIRECTIONS);
  }
  uint32_t axes;
  LG_TRY(lg_infer_matching(inputs, out));
  return lg_read_factor_axes(inputs->attributes, out->rank, &axes);
}

// x / norm(x), and 0 for a vector of length 0. A length that overflowed or is subnormal is no use as a
// divisor, so such a vector is scaled first, which does not turn it.
static lg_id unit_vectors(lg_graph *graph, lg_id x, lg_id rough_length, lg_attributes axes, bool all) {
  // Integers cannot hold the numbers below, and the division says that they are not taken.
  if (!lg_is_float(lg_type_of(graph, x)->dtype)) return lg_binary(graph, &lg_op_divide, x, rough_length);
  lg_id one = lg_number(graph, x, 1);
  lg_id is_long = lg_binary(graph, &lg_op_equal, rough_length, lg_number(graph, x, INFINITY));
  lg_id is_short = lg_binary(graph, &lg_op_less, rough_length, lg_number(graph, x, FLT_MIN));
  lg_id scale = lg_ternary(graph, &lg_op_where, is_long, lg_number(graph, x, 0x1p-64), one);
  lg_id is_zero = lg_binary(graph, &lg_op_equal, rough_length, lg_number(graph, x, 0));
  scale = lg_ternary(graph, &lg_op_where, is_short, lg_number(graph, x, 0x1p64), scale);
  x = lg_mul(graph, x, scale);
  lg_id length =
      axes.count || all ? lg_reduce_keeping(graph, &lg_op_norm, x, axes) : lg_unary(graph, &lg_op_abs, x);
  return lg_div(graph, x, lg_ternary(graph, &lg_op_where, is_zero, scale, length));
}

static lg_id norm_gradient(lg_graph *graph, lg_backward b) {
  lg_id direction =
      unit_vectors(graph, b.x[0], line_up(graph, b, b.y), lg_attributes_from(b.node->attributes, AXES),
                   reduces_everything(b.node->attributes));
  return lg_mul(graph, line_up(graph, b, b.g), direction);
}

// The weights would add up to 1 if y were exact, but a large y has rounded the logarithm away.
static lg_id log_sum_exp_gradient(lg_graph *graph, lg_backward b) {
  lg_id weights = lg_unary(graph, &lg_op_exp, lg_sub(graph, b.x[0], line_up(graph, b, b.y)));
  lg_id total = reduce_alike(graph, b, &lg_op_reduce_sum, weights);
  return lg_mul(graph, lg_div(graph, line_up(graph, b, b.g), total), weights);
}

#define REDUCTION(dtype_set, shape_rule)                                                                     \
  .attributes = "keepDims? all? axes*", .dtypes = (dtype_set), .infer = (shape_rule),                        \
  .flops = lg_flops_of_reduction, LG_INPUTS(LG_VALUE(x))

const lg_op lg_op_reduce_sum = {LG_KIND(reduce_sum), REDUCTION(LG_NUMBERS, infer_reduction),
                                .gradient = sum_gradient};
const lg_op lg_op_prod = {LG_KIND(prod), REDUCTION(LG_NUMBERS, infer_reduction), .gradient = prod_gradient};
const lg_op lg_op_mean = {LG_KIND(mean), REDUCTION(LG_FLOATS, infer_reduction), .gradient = mean_gradient};
const lg_op lg_op_norm = {LG_KIND(norm), REDUCTION(LG_FLOATS, infer_reduction), .gradient = norm_gradient};
const lg_op lg_op_log_sum_exp = {LG_KIND(log_sum_exp), REDUCTION(LG_FLOATS, infer_reduction),
                                 .gradient = log_sum_exp_gradient};
const lg_op lg_op_max = {LG_KIND(max), REDUCTION(LG_ALL_DTYPES, infer_extreme), .gradient = extreme_gradient};
const lg_op lg_op_min = {LG_KIND(min), REDUCTION(LG_ALL_DTYPES, infer_extreme), .gradient = extreme_gradient};
const lg_op lg_op_arg_max = {LG_KIND(arg_max), REDUCTION(LG_ALL_DTYPES, infer_position)};
const lg_op lg_op_arg_min = {LG_KIND(arg_min), REDUCTION(LG_ALL_DTYPES, infer_position)};

const lg_op lg_op_prod_gradient = {
    LG_KIND(prod_gradient), LG_ANY_NUMBER_OF(xs),         .attributes = "all? axes*",
    .dtypes = LG_FLOATS,    .infer = infer_prod_gradient, .gradient = higher_prod_gradient,
};

static lg_id build_normalize(lg_graph *graph, const lg_id *inputs, lg_attributes attributes) {
  lg_attributes axes = lg_attributes_from(attributes, 1);
  bool no_axes = axes.count == 0 && attributes.at[0] == 0;
  lg_id length = no_axes ? lg_unary(graph, &lg_op_abs, inputs[0])
                         : lg_reduce_keeping(graph, &lg_op_norm, inputs[0], axes);
  return unit_vectors(graph, inputs[0], length, axes, !no_axes);
}

const lg_op lg_op_normalize = {LG_KIND(normalize), .attributes = "all? axes*", LG_INPUTS(LG_VALUE(x)),
                               .dtypes = LG_FLOATS, .recipe = build_normalize};
