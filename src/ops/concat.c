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

// Copies each input into its place. A stacked input lacks the axis, and takes one step along it.
static lg_status run_join(const lg_call *call) {
  int axis = lg_axis_index(call->attributes.at[0], call->out.type.rank);
  size_t step_bytes = (size_t)call->out.strides[axis] * lg_dtype_size(call->out.type.dtype);
  lg_view place = call->out;
  bool stacks = call->in[0].type.rank < place.type.rank;
  for (int later = axis + 1; stacks && later < place.type.rank; later++) {
    place.strides[later - 1] = place.strides[later];
  }
  for (int32_t i = 0; i < call->count; i++) {
    place.type = call->in[i].type;
    lg_copy_view(&place, &call->in[i]);
    place.data = (char *)place.data + step_bytes * (stacks ? 1 : (size_t)place.type.dims[axis]);
  }
  return LG_OK;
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
  .attributes = "axis", .arity = LG_VARIADIC, .dtypes = LG_ALL_DTYPES,                                       \
  .flags = LG_STRIDED | LG_MOVES | (extra_flags), .run = run_join

const lg_op lg_op_concat = {.name = "concat", JOIN(0), .infer = infer_concat, .gradient = concat_gradient};
const lg_op lg_op_all_gather = {
    .name = "all_gather", JOIN(LG_COMBINES), .infer = infer_concat, .gradient = concat_gradient};
const lg_op lg_op_stack = {.name = "stack", JOIN(0), .infer = infer_stack, .gradient = stack_gradient};
