// The transposed convolution: conv2d's gradient by its images, whose size is worked out instead of given.
#include <math.h>

#include "ops/positions.h"
#include "ops/sliding.h"

enum { STRIDES = 0, DILATIONS = 2, PADDING = 4, AMOUNTS = 5, GROUPS = LG_WINDOW_ATTRIBUTE_COUNT, EXTRA };

// Along height (0) or width (1), the result has stride · x's size + reach · the filter's size + rest cells.
typedef struct growth {
  double stride, reach, rest;
} growth;

static growth growth_of(const double *at, int which) {
  double stride = at[STRIDES + which], dilation = at[DILATIONS + which];
  if (at[PADDING] != 0) return (growth){stride, 0, 0};
  double cropped = at[AMOUNTS + 2 * which] + at[AMOUNTS + 2 * which + 1];
  return (growth){stride, dilation, 1 - stride - dilation - cropped + at[EXTRA + which]};
}

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  const double *at = inputs->attributes.at;
  const lg_type *x = &inputs->in[0], *filter = &inputs->in[1];
  int32_t channels = lg_dim(x, -1);
  if ((x->rank != 4 && x->rank != LG_UNKNOWN) || (filter->rank != 4 && filter->rank != LG_UNKNOWN) ||
      !lg_merge_dim(&channels, lg_dim(filter, 3))) {
    return lg_fail(LG_ERROR_SHAPE,
                   "needs images [batch, height, width, in] and a filter [height, width, out, in]");
  }
  *out = (lg_type){out->dtype, 0, 4, {lg_dim(x, 0), LG_UNKNOWN, LG_UNKNOWN, LG_UNKNOWN}};
  for (int which = 0; which < 2; which++) {
    growth g = growth_of(at, which);
    double extra = at[EXTRA + which];
    if (!(extra == 0 || (extra > 0 && extra < g.stride && at[PADDING] == 0))) {
      return lg_fail(LG_ERROR_ARGUMENT, "outputPadding must be less than the stride, and 0 with \"same\"");
    }
    int32_t size = lg_dim(x, 1 + which), window = g.reach == 0 ? 0 : lg_dim(filter, which);
    if (size == LG_UNKNOWN || window == LG_UNKNOWN) continue;
    LG_TRY(lg_read_size(g.stride * size + g.reach * window + g.rest, &out->dims[1 + which]));
  }
  if (lg_dim(filter, 2) != LG_UNKNOWN) LG_TRY(lg_read_size(at[GROUPS] * filter->dims[2], &out->dims[3]));
  lg_inputs backward = {(lg_type[]){*x, *filter, *out}, 3, .attributes = inputs->attributes};
  return lg_op_conv2d_input_gradient.infer(&backward, out);
}

static lg_id scaled_size(lg_graph *graph, double factor, lg_id x, int axis) {
  return lg_scale(graph, factor, lg_axis_length(graph, x, axis));
}

static lg_id decompose(lg_graph *graph, lg_forward f) {
  const double *at = f.node->attributes.at;
  lg_id x = f.x[0], filter = f.x[1];
  lg_id shaped[] = {lg_number(graph, x, 0), scaled_size(graph, 1, x, 0), 0, 0,
                    scaled_size(graph, at[GROUPS], filter, 2)};
  for (int which = 0; which < 2; which++) {
    growth g = growth_of(at, which);
    lg_id size =
        lg_add(graph, scaled_size(graph, g.stride, x, 1 + which), scaled_size(graph, g.reach, filter, which));
    shaped[2 + which] = lg_add(graph, size, lg_number(graph, size, g.rest));
  }
  lg_id like = lg_add_op(graph, &lg_op_broadcast_to, shaped, 5, LG_ATTRIBUTES(NAN, NAN, NAN, NAN));
  return lg_add_op(graph, &lg_op_conv2d_input_gradient, (lg_id[]){x, filter, like}, 3,
                   (lg_attributes){at, EXTRA});
}

static lg_id gradient(lg_graph *graph, lg_backward b) {
  const lg_op *op = b.input == 0 ? &lg_op_conv2d : &lg_op_conv2d_filter_gradient;
  return lg_add_op(graph, op, (lg_id[]){b.g, b.x[1 - b.input], b.x[1]}, op->arity,
                   (lg_attributes){b.node->attributes.at, EXTRA});
}

const lg_op lg_op_conv2d_transpose = {
    LG_KIND(conv2d_transpose),
    .attributes = LG_WINDOW_ATTRIBUTES " groups extraH extraW",
    LG_INPUTS(LG_VALUE(x), LG_VALUE(filter)),
    .dtypes = LG_FLOATS,
    .infer = infer,
    .gradient = gradient,
    .decompose = decompose,
};
