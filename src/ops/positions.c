#include "ops/positions.h"

#include <math.h>

lg_id lg_on_axis(lg_graph *graph, const lg_op *op, lg_id first, lg_id second, lg_id third, double axis) {
  return lg_add_op(graph, op, (lg_id[]){first, second, third}, op->arity, (lg_attributes){&axis, 1});
}

lg_id lg_position(lg_graph *graph, double value) {
  return lg_scalar(graph, LG_INT32, value, NULL);
}

lg_id lg_axis_length(lg_graph *graph, lg_id x, double axis) {
  return lg_add_op(graph, &lg_op_size_of, &x, 1, LG_ATTRIBUTES(false, axis));
}

lg_id lg_part_of_shape(lg_graph *graph, lg_id x, double start, double stop) {
  lg_id shape = lg_unary(graph, &lg_op_shape_of, x);
  return lg_add_op(graph, &lg_op_slice, &shape, 1, LG_ATTRIBUTES(0, start, stop, 1));
}

lg_id lg_positions_between(lg_graph *graph, lg_id start, lg_id stop) {
  return lg_add_op(graph, &lg_op_range, (lg_id[]){start, stop}, 2, LG_ATTRIBUTES(LG_INT32, NAN, NAN, 1));
}

lg_id lg_positions_along(lg_graph *graph, lg_id x, double axis) {
  lg_id start = lg_position(graph, 0);
  return lg_positions_between(graph, start, lg_axis_length(graph, x, axis));
}
