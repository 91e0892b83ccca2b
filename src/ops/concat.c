// Joining tensors along an axis.
#include <math.h>

#include "ops/rules.h"

static lg_status infer_concat(const lg_inputs *inputs, lg_type *out) {
  out->rank = LG_UNKNOWN;
  double total = 0;
  int axis = 0;
  for (int32_t i = 0; i < inputs->count; i++) {
    lg_type part = inputs->in[i];
    LG_TRY(lg_read_axis(inputs->attributes.at[0], part.rank, &axis));
    total += lg_dim(&part, axis) == LG_UNKNOWN ? NAN : (double)part.dims[axis];
    part.dims[axis] = LG_UNKNOWN;
    lg_type so_far = *out;
    if (lg_merge_shape(out, &part)) continue;
    return lg_fail(LG_ERROR_SHAPE, "input %d must have shape %S, got %S", i, &so_far, &inputs->in[i]);
  }
  return out->rank == LG_UNKNOWN
             ? LG_OK
             : lg_read_size(total, &out->dims[lg_axis_index(inputs->attributes.at[0], out->rank)]);
}

// Adds the next input's length to the tally: as a number while all are known, else as a node.
static void count_next_input(lg_graph *graph, lg_backward b) {
  lg_tally *tally = b.tally;
  lg_id input = b.x[tally->inputs_counted++];
  double axis = b.node->attributes.at[0];
  int32_t length = lg_dim(lg_type_of(graph, input), (int)axis);
  if (length != LG_UNKNOWN && !tally->has_node) {
    tally->known += length;
    return;
  }
  lg_id size = lg_add_op(graph, &lg_op_size_of, &input, 1, LG_ATTRIBUTES(false, axis));
  if (tally->has_node) size = lg_add(graph, tally->node, size);
  else if (tally->known > 0) size = lg_add(graph, lg_scalar(graph, LG_INT32, tally->known, NULL), size);
  *tally = (lg_tally){tally->inputs_counted, NAN, true, size};
}

// The slice of g where the input lay. Each end is a number, or NaN and a size input if only a run can tell.
static lg_id concat_gradient(lg_graph *graph, lg_backward b) {
  while (b.tally->inputs_counted < b.input) count_next_input(graph, b);
  lg_tally start = *b.tally;
  count_next_input(graph, b);
  lg_tally stop = *b.tally;
  lg_id inputs[] = {b.g, start.has_node ? start.node : stop.node, stop.node};
  return lg_add_op(graph, &lg_op_slice, inputs, 1 + start.has_node + stop.has_node,
                   LG_ATTRIBUTES(b.node->attributes.at[0], start.known, stop.known, 1));
}

static lg_status infer_stack(const lg_inputs *inputs, lg_type *out) {
  lg_type part = {0};
  LG_TRY(lg_infer_matching(inputs, &part));
  LG_TRY(lg_take_rank(out, part.rank == LG_UNKNOWN ? LG_UNKNOWN : part.rank + 1));
  int new_axis;
  LG_TRY(lg_read_axis(inputs->attributes.at[0], out->rank, &new_axis));
  for (int axis = 0; axis < out->rank; axis++) {
    out->dims[axis] = axis == new_axis ? inputs->count : part.dims[axis - (axis > new_axis)];
  }
  return LG_OK;
}

static lg_id stack_gradient(lg_graph *graph, lg_backward b) {
  double axis = b.node->attributes.at[0];
  lg_id layer = lg_add_op(graph, &lg_op_slice, &b.g, 1, LG_ATTRIBUTES(axis, b.input, b.input + 1, 1));
  return lg_add_op(graph, &lg_op_squeeze, &layer, 1, LG_ATTRIBUTES(axis));
}

#define JOIN(extra_flags)                                                                                    \
  .attributes = "axis", .dtypes = LG_ALL_DTYPES, .flags = LG_MOVES | (extra_flags), LG_ANY_NUMBER_OF(xs)

const lg_op lg_op_concat = {LG_KIND(concat), JOIN(0), .infer = infer_concat, .gradient = concat_gradient};
const lg_op lg_op_all_gather = {LG_KIND(all_gather), JOIN(LG_COMBINES), .infer = infer_concat,
                                .gradient = concat_gradient};
const lg_op lg_op_stack = {LG_KIND(stack), JOIN(0), .infer = infer_stack, .gradient = stack_gradient};
