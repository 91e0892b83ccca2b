// Short forms for ops that work along one axis, and for composites that compute with positions on it.
#ifndef LG_OPS_POSITIONS_H
#define LG_OPS_POSITIONS_H

#include "ops/rules.h"

// A node of an op whose one attribute is an axis. Unused operands are LG_NONE.
lg_id lg_on_axis(lg_graph *graph, const lg_op *op, lg_id first, lg_id second, lg_id third, double axis);
// An int32 constant.
lg_id lg_position(lg_graph *graph, double value);
// The size of an axis, as an int32 node, since only a run may know it.
lg_id lg_axis_length(lg_graph *graph, lg_id x, double axis);
// The sizes of some axes, as Python's x.shape[start:stop].
lg_id lg_part_of_shape(lg_graph *graph, lg_id x, double start, double stop);
// start, start + 1, ... stop - 1, as int32.
lg_id lg_positions_between(lg_graph *graph, lg_id start, lg_id stop);
// 0, 1, ... for each place along an axis.
lg_id lg_positions_along(lg_graph *graph, lg_id x, double axis);

#endif
