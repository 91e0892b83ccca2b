// Padding, and cropping by negative amounts.
#include <math.h>

#include "ops/rules.h"

// pad_gradient undoes pad, so it reads the same amounts with the opposite sign.
static double direction_of(int32_t input_count) {
  return input_count == 2 ? 1 : -1;
}

static lg_status infer_pad(const lg_inputs *inputs, lg_type *out) {
  const lg_type *x = &inputs->in[0];
  lg_attributes amounts = inputs->attributes;
  if (inputs->count == 2 && inputs->in[1].rank > 0) {
    return lg_fail(LG_ERROR_SHAPE, "the value to pad with must be a scalar, got %S", &inputs->in[1]);
  }
  if (inputs->cut_short) return lg_take_rank(out, x->rank);
  if (amounts.count % 2 || (x->rank != LG_UNKNOWN && amounts.count != 2 * x->rank)) {
    return lg_fail(LG_ERROR_SHAPE, "needs a [before, after] pair for each axis of %S, got %d numbers", x,
                   amounts.count);
  }
  LG_TRY(lg_take_rank(out, amounts.count / 2));
  for (int32_t i = 0; i < amounts.count; i++) {
    int32_t whole;
    if (!isnan(amounts.at[i])) LG_TRY(lg_read_whole(fabs(amounts.at[i]), "an amount of padding", 0, &whole));
  }
  for (int axis = 0; axis < out->rank; axis++) {
    const double *pair = amounts.at + (ptrdiff_t)2 * axis;
    if (lg_dim(x, axis) == LG_UNKNOWN) continue;
    LG_TRY(lg_read_size(x->dims[axis] + direction_of(inputs->count) * (pair[0] + pair[1]), &out->dims[axis]));
  }
  return LG_OK;
}

static lg_id pad_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 0) return lg_sibling(graph, b, &lg_op_pad_gradient, b.g, LG_NONE, LG_NONE);
  lg_id inside = lg_unary(graph, &lg_op_zeros_like, b.x[0]);
  lg_id border = lg_sibling(graph, b, &lg_op_pad, inside, lg_number(graph, b.g, 1), LG_NONE);
  return lg_unbroadcast(graph, b, lg_binary(graph, &lg_op_mask, b.g, border));
}

static lg_id unpad_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_pad, b.g, lg_number(graph, b.g, 0), LG_NONE);
}

#define PADDING                                                                                              \
  .attributes = "amounts*", .dtypes = LG_ALL_DTYPES, .flags = LG_SIZED | LG_MOVES, .infer = infer_pad

const lg_op lg_op_pad = {LG_KIND(pad), LG_INPUTS(LG_VALUE(x), LG_VALUE(value)), PADDING,
                         .gradient = pad_gradient};
const lg_op lg_op_pad_gradient = {LG_KIND(pad_gradient), LG_INPUTS(LG_VALUE(g)), PADDING,
                                  .gradient = unpad_gradient};
