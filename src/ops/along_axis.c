// Indexing where each line has indices of its own: y[i, j, k] = x[i, indices[i, j, k], k], for axis 1. Along
// the other axes, x and the indices broadcast.
#include "ops/rules.h"

static lg_status infer_take(const lg_inputs *inputs, lg_type *out) {
  lg_type x = inputs->in[0];
  const lg_type *indices = &inputs->in[1];
  if (x.rank == LG_UNKNOWN) LG_TRY(lg_take_rank(&x, indices->rank));
  int axis;
  LG_TRY(lg_read_axis(inputs->attributes.at[0], x.rank, &axis));
  LG_TRY(lg_take_rank(out, x.rank));
  if (x.rank == LG_UNKNOWN) return LG_OK;
  x.dims[axis] = 1;
  if (lg_merge_shape(out, indices) && lg_broadcast_shape(out, &x)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE,
                 "the indices need the rank of %S, and its sizes or 1 on all axes but %d, got %S",
                 &inputs->in[0], axis, indices);
}

static lg_id take_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_scatter_along_axis, b.g, b.x[1], b.x[0]);
}

const lg_op lg_op_take_along_axis = {
    LG_KIND(take_along_axis),
    LG_INPUTS(LG_VALUE(x), LG_INDICES(indices)),
    .dtypes = LG_ALL_DTYPES,
    .flags = LG_MOVES,
    LG_INDEXED,
    .infer = infer_take,
    .gradient = take_gradient,
};

static lg_status infer_scatter(const lg_inputs *inputs, lg_type *out) {
  return lg_infer_backward(inputs, infer_take, out);
}

static lg_id scatter_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_take_along_axis, b.g, b.x[1], LG_NONE);
}

// Zeros in the shape of `like`, with each element of g added where take_along_axis would have read it.
const lg_op lg_op_scatter_along_axis = {
    LG_KIND(scatter_along_axis), LG_INPUTS(LG_VALUE(g), LG_INDICES(indices), LG_LIKE(like)),
    .dtypes = LG_FLOATS,         LG_INDEXED,
    .infer = infer_scatter,      .gradient = scatter_gradient,
};
