// Overwriting part of an axis, from a start that only a run may know: a cache's way to take a new row.
#include "ops/positions.h"

enum { X, UPDATE, START };

static lg_status infer_update_slice(const lg_inputs *inputs, lg_type *out) {
  const lg_type *in = inputs->in;
  int axis;
  LG_TRY(lg_infer_same(inputs, out));
  LG_TRY(lg_read_axis(inputs->attributes.at[0], out->rank, &axis));
  if (in[START].rank > 0) return lg_fail(LG_ERROR_SHAPE, "the start must be a scalar, got %S", &in[START]);
  lg_type update = *out;
  update.dims[axis] = LG_UNKNOWN;
  int32_t room = lg_dim(out, axis);
  if (lg_merge_shape(&update, &in[UPDATE]) && (room == LG_UNKNOWN || update.dims[axis] <= room)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE, "the update must have shape %S, or be shorter on axis %d, got %S", out, axis,
                 &in[UPDATE]);
}

// A complaint is given the element's position, which for a scalar is 0, like the least start.
static lg_bounds start_bounds(const lg_inputs *inputs, const lg_type *out) {
  int axis = (int)inputs->attributes.at[0];
  return (lg_bounds){0, lg_dim(out, axis) - lg_dim(&inputs->in[UPDATE], axis), false,
                     "the start is %g, but to fit the update it must be at least %d and below %g"};
}

static lg_id update_slice_gradient(lg_graph *graph, lg_backward b) {
  double axis = b.node->attributes.at[0];
  if (b.input == X) {
    lg_id zeros = lg_unary(graph, &lg_op_zeros_like, b.x[UPDATE]);
    return lg_on_axis(graph, &lg_op_update_slice, b.g, zeros, b.x[START], axis);
  }
  lg_id start = lg_cast(graph, b.x[START], LG_INT32);
  lg_id places = lg_add(graph, lg_positions_along(graph, b.x[UPDATE], axis), start);
  return lg_on_axis(graph, &lg_op_gather, b.g, places, LG_NONE, axis);
}

// For a device or a format that cannot write in place: each place picks from the update and x, joined.
static lg_id decompose_update_slice(lg_graph *graph, lg_forward f) {
  double axis = f.node->attributes.at[0];
  lg_id joined = lg_add_op(graph, &lg_op_concat, (lg_id[]){f.x[UPDATE], f.x[X]}, 2, f.node->attributes);
  lg_id length = lg_axis_length(graph, f.x[UPDATE], axis);
  lg_id places = lg_positions_along(graph, f.x[X], axis);
  lg_id in_update = lg_sub(graph, places, lg_cast(graph, f.x[START], LG_INT32));
  lg_id has_begun = lg_binary(graph, &lg_op_less_equal, lg_position(graph, 0), in_update);
  lg_id is_inside =
      lg_binary(graph, &lg_op_logical_and, has_begun, lg_binary(graph, &lg_op_less, in_update, length));
  places = lg_ternary(graph, &lg_op_where, is_inside, in_update, lg_add(graph, places, length));
  return lg_on_axis(graph, &lg_op_gather, joined, places, LG_NONE, axis);
}

const lg_op lg_op_update_slice = {
    LG_KIND(update_slice),
    LG_INPUTS(LG_VALUE(x), LG_VALUE(update), LG_INDICES(start)),
    .attributes = "axis",
    .dtypes = LG_ALL_DTYPES,
    .flags = LG_MOVES | LG_AMENDS,
    .infer = infer_update_slice,
    .gradient = update_slice_gradient,
    .decompose = decompose_update_slice,
    .bounds = start_bounds,
    .checked_input = START,
    .checked_dtypes = LG_INTEGERS,
};
