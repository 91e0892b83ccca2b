// Putting each line of a tensor in order. One op does the work: a sort is a top_k that keeps everything.
#include <math.h>

#include "ops/positions.h"

enum { AXIS, DESCENDING, K };
enum { VALUES, INDICES };

static lg_status infer_sort(const lg_inputs *inputs, lg_type *out) {
  int axis;
  lg_take_shape(out, &inputs->in[0]);
  return lg_read_axis(inputs->attributes.at[AXIS], out->rank, &axis);
}

static lg_status infer_arg_sort(const lg_inputs *inputs, lg_type *out) {
  out->dtype = LG_INT32;
  return infer_sort(inputs, out);
}

static lg_status infer_top_k(const lg_inputs *inputs, lg_type *out) {
  int32_t k;
  LG_TRY(inputs->output == VALUES ? infer_sort(inputs, out) : infer_arg_sort(inputs, out));
  LG_TRY(lg_read_size(inputs->attributes.at[K], &k));
  if (out->rank == LG_UNKNOWN) return LG_OK;
  int32_t *length = &out->dims[lg_axis_index(inputs->attributes.at[AXIS], out->rank)];
  if (*length != LG_UNKNOWN && k > *length) {
    return lg_fail(LG_ERROR_SHAPE, "k is %d, but the axis has only %d elements", k, *length);
  }
  *length = k;
  return LG_OK;
}

// Each value's gradient goes back to where the value came from.
static lg_id top_k_gradient(lg_graph *graph, lg_backward b) {
  lg_id indices = lg_output(graph, b.y, INDICES);
  return lg_on_axis(graph, &lg_op_scatter_along_axis, b.gs[VALUES], indices, b.x[0],
                    b.node->attributes.at[AXIS]);
}

const lg_op lg_op_top_k = {
    LG_KIND(top_k),
    LG_INPUTS(LG_VALUE(x)),
    LG_OUTPUTS("values", "indices"),
    .attributes = "axis descending? k",
    .dtypes = LG_ALL_DTYPES,
    .flags = LG_SIZED,
    .infer = infer_top_k,
    .gradient = top_k_gradient,
    .flops = lg_flops_of_reduction,
};

static lg_id decompose_sort(lg_graph *graph, lg_forward f) {
  const double *at = f.node->attributes.at;
  lg_id inputs[] = {f.x[0], lg_axis_length(graph, f.x[0], at[AXIS])};
  lg_id ordered = lg_add_op(graph, &lg_op_top_k, inputs, 2, LG_ATTRIBUTES(at[AXIS], at[DESCENDING], NAN));
  return lg_output(graph, ordered, f.node->op == &lg_op_sort ? VALUES : INDICES);
}

#define SORTS                                                                                                \
  LG_INPUTS(LG_VALUE(x)), .attributes = "axis descending?", .dtypes = LG_ALL_DTYPES,                         \
                          .decompose = decompose_sort

const lg_op lg_op_sort = {LG_KIND(sort), SORTS, .infer = infer_sort};
const lg_op lg_op_arg_sort = {LG_KIND(arg_sort), SORTS, .infer = infer_arg_sort};
