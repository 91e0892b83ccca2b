// Resizing images, one axis at a time, by gathering rows. Positions are rounded as PyTorch rounds them.
#include <math.h>

#include "ops/positions.h"

enum { BILINEAR, ALIGN_CORNERS, SIZE };

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  const double *at = inputs->attributes.at;
  const lg_type *x = &inputs->in[0];
  lg_type size;
  LG_TRY(lg_read_shape(inputs, SIZE, &size));
  if ((x->rank != 4 && x->rank != LG_UNKNOWN) || (size.rank != 2 && size.rank != LG_UNKNOWN)) {
    return lg_fail(LG_ERROR_SHAPE,
                   "needs images [batch, height, width, channels] and a size [height, width]");
  }
  if (at[BILINEAR] != 0 && !lg_is_float(x->dtype))
    return lg_fail(LG_ERROR_DTYPE, "\"bilinear\" needs floats; convert with cast");
  if (at[BILINEAR] == 0 && at[ALIGN_CORNERS] != 0)
    return lg_fail(LG_ERROR_ARGUMENT, "alignCorners needs the method \"bilinear\"");
  *out = (lg_type){x->dtype, 0, 4, {lg_dim(x, 0), lg_dim(&size, 0), lg_dim(&size, 1), lg_dim(x, 3)}};
  for (int axis = 1; axis <= 2; axis++) {
    if (lg_dim(x, axis) == 0 && out->dims[axis] > 0)
      return lg_fail(LG_ERROR_SHAPE, "an empty image cannot grow");
  }
  return LG_OK;
}

static lg_id plus(lg_graph *graph, lg_id x, double number) {
  return lg_add(graph, x, lg_number(graph, x, number));
}

static lg_id at_least(lg_graph *graph, lg_id x, double least) {
  return lg_binary(graph, &lg_op_maximum, x, lg_number(graph, x, least));
}

static lg_id size_of(lg_graph *graph, lg_id x, int axis, lg_dtype dtype) {
  return lg_cast(graph, lg_axis_length(graph, x, axis), dtype);
}

// The rows at these positions, rounded down.
static lg_id rows_at(lg_graph *graph, lg_id x, int axis, lg_id positions) {
  lg_id last = plus(graph, size_of(graph, x, axis, LG_INT32), -1);
  lg_id indices = lg_binary(graph, &lg_op_minimum, lg_cast(graph, positions, LG_INT32), last);
  return lg_on_axis(graph, &lg_op_gather, x, indices, LG_NONE, axis);
}

static lg_id resize_axis(lg_graph *graph, lg_forward f, lg_id x, int axis, lg_id like) {
  bool bilinear = f.node->attributes.at[BILINEAR] != 0, aligned = f.node->attributes.at[ALIGN_CORNERS] != 0;
  lg_dtype dtype = bilinear ? lg_type_of(graph, f.x[0])->dtype : LG_FLOAT32;
  lg_id count = size_of(graph, like, axis - 1, dtype);
  lg_id steps = lg_add_op(graph, &lg_op_range, &count, 1, LG_ATTRIBUTES(dtype, 0, NAN, 1));
  // With aligned corners, the lengths run between the centres of the outer pixels.
  lg_id scale = lg_div(graph, plus(graph, size_of(graph, x, axis, dtype), -aligned),
                       at_least(graph, plus(graph, count, -aligned), 1));
  double centre = bilinear && !aligned ? 0.5 : 0;
  lg_id positions =
      at_least(graph, plus(graph, lg_mul(graph, plus(graph, steps, centre), scale), -centre), 0);
  lg_id before = rows_at(graph, x, axis, positions);
  if (!bilinear) return before;
  lg_id whole = lg_unary(graph, &lg_op_floor, positions), weights = lg_sub(graph, positions, whole);
  weights = lg_add_op(graph, &lg_op_reshape, &weights, 1, (lg_attributes){(double[]){-1, 1, 1}, 4 - axis});
  return lg_add(graph, lg_mul(graph, before, plus(graph, lg_neg(graph, weights), 1)),
                lg_mul(graph, rows_at(graph, x, axis, plus(graph, whole, 1)), weights));
}

static lg_id decompose(lg_graph *graph, lg_forward f) {
  // The size may be numbers, scalar nodes or a vector. As a node's shape it has one form.
  lg_ids shaped = {0};
  lg_status status = lg_ids_push(&shaped, lg_scalar(graph, LG_BOOL, 0, NULL));
  for (int32_t i = 1; i < f.node->input_count && !status; i++) status = lg_ids_push(&shaped, f.x[i]);
  lg_id like = status ? LG_FAILED
                      : lg_add_op(graph, &lg_op_broadcast_to, shaped.items, shaped.count,
                                  lg_attributes_from(f.node->attributes, SIZE));
  lg_free(shaped.items);
  if (like == LG_FAILED) return LG_FAILED;
  // Gathering along the width moves few bytes at a time, so it is done where there are fewer rows.
  int first = lg_dim(lg_type_of(graph, f.x[0]), 1) < lg_dim(lg_type_of(graph, like), 0) ? 2 : 1;
  return resize_axis(graph, f, resize_axis(graph, f, f.x[0], first, like), 3 - first, like);
}

const lg_op lg_op_resize2d = {
    LG_KIND(resize2d),      .attributes = "bilinear? alignCorners? size*",
    LG_INPUTS(LG_VALUE(x)), .dtypes = LG_ALL_DTYPES,
    .flags = LG_SIZED,      .infer = infer,
    .decompose = decompose,
};
