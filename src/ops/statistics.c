// Reductions that other reductions define.
#include "ops/rules.h"

// A spread's first attribute is its correction. A reduction's own three follow.
enum { CORRECTION, KEEP_DIMS, ALL, AXES };

static lg_id minus_mean(lg_graph *graph, lg_id x, const lg_op *through, lg_attributes attributes) {
  bool has_axes = attributes.count > AXES || attributes.at[ALL] != 0;
  lg_id mean = has_axes ? lg_reduce_keeping(graph, &lg_op_mean, x, lg_attributes_from(attributes, AXES)) : x;
  return lg_sub(graph, x, lg_unary(graph, through, mean));
}

static lg_id decompose_spread(lg_graph *graph, lg_forward f) {
  lg_attributes attributes = f.node->attributes;
  // Far from 0 the mean is rounded coarsely, so a second one takes away what it left.
  lg_id centred = minus_mean(graph, f.x[0], &lg_op_stop_gradient, attributes);
  centred = minus_mean(graph, centred, &lg_op_identity, attributes);
  lg_id count = lg_add_op(graph, &lg_op_size_of, f.x, 1, lg_attributes_from(attributes, ALL));
  count = lg_cast(graph, count, lg_type_of(graph, f.x[0])->dtype);
  count =
      lg_unary(graph, &lg_op_relu, lg_sub(graph, count, lg_number(graph, count, attributes.at[CORRECTION])));
  // A norm, unlike the root of a sum of squares, does not overflow, and has the gradient 0 at 0.
  bool is_std = f.node->op == &lg_op_std;
  if (is_std) count = lg_unary(graph, &lg_op_sqrt, count);
  else centred = lg_unary(graph, &lg_op_square, centred);
  const lg_op *total = is_std ? &lg_op_norm : &lg_op_reduce_sum;
  return lg_div(graph, lg_add_op(graph, total, &centred, 1, lg_attributes_from(attributes, KEEP_DIMS)),
                count);
}

#define SPREAD                                                                                               \
  LG_INPUTS(LG_VALUE(x)), .attributes = "correction keepDims? all? axes*", .dtypes = LG_FLOATS,              \
                          .decompose = decompose_spread

const lg_op lg_op_variance = {LG_KIND(variance), SPREAD};
const lg_op lg_op_std = {LG_KIND(std), SPREAD};

static lg_id compare_with_zero(lg_graph *graph, const lg_op *comparison, lg_id x) {
  return lg_binary(graph, comparison, x, lg_number(graph, x, 0));
}

// Any: the count of elements that are not 0 is not 0. All: the count of those that are 0 is 0.
static lg_id decompose_truth(lg_graph *graph, lg_forward f) {
  const lg_op *comparison = f.node->op == &lg_op_any ? &lg_op_not_equal : &lg_op_equal;
  lg_id hits = lg_cast(graph, compare_with_zero(graph, comparison, f.x[0]), LG_INT32);
  return compare_with_zero(graph, comparison,
                           lg_add_op(graph, &lg_op_reduce_sum, &hits, 1, f.node->attributes));
}

#define TRUTH                                                                                                \
  LG_INPUTS(LG_VALUE(x)), .attributes = "keepDims? all? axes*", .dtypes = LG_ALL_DTYPES,                     \
                          .decompose = decompose_truth

const lg_op lg_op_any = {LG_KIND(any), TRUTH};
const lg_op lg_op_all = {LG_KIND(all), TRUTH};
