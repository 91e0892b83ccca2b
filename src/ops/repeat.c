// Composites that read an axis beyond its ends: rolling, tiling, and padding with its own elements.
#include <math.h>

#include "ops/positions.h"

// Attribute `index`, as a node. If only a run can tell it, it is an element of one of the size inputs.
static lg_id amount_at(lg_graph *graph, const lg_node *node, int32_t index) {
  if (!isnan(node->resolved.at[index])) return lg_position(graph, node->resolved.at[index]);
  const lg_id *size = node->inputs + node->op->arity;
  for (const double *at = node->attributes.at;; at++) {
    int32_t count = isnan(*at) ? (int32_t)lg_size(lg_type_of(graph, *size)) : 1;
    if (index < count) break;
    index -= count;
    size += isnan(*at) != 0;
  }
  lg_id list = lg_on_axis(graph, &lg_op_reshape, lg_cast(graph, *size, LG_INT32), LG_NONE, LG_NONE, -1);
  return lg_on_axis(graph, &lg_op_gather, list, lg_position(graph, index), LG_NONE, 0);
}

static lg_status require_all_amounts(const lg_inputs *inputs) {
  return inputs->cut_short ? lg_fail(LG_ERROR_SHAPE, "the number of sizes must be known") : LG_OK;
}

// An empty axis has the period 0, and nothing to repeat.
static lg_id modulo(lg_graph *graph, lg_id places, lg_id period) {
  return lg_binary(graph, &lg_op_mod, places,
                   lg_binary(graph, &lg_op_maximum, period, lg_number(graph, period, 1)));
}

static lg_id pick(lg_graph *graph, lg_id x, lg_id positions, double axis) {
  return lg_on_axis(graph, &lg_op_gather, x, positions, LG_NONE, axis);
}

// A negative position counts from the end, which is the way round that a roll needs.
static lg_id decompose_roll(lg_graph *graph, lg_forward f) {
  double axis = f.node->attributes.at[0];
  lg_id shift = lg_add_op(graph, &lg_op_reshape, &f.x[1], 1, LG_NO_ATTRIBUTES);
  lg_id length = lg_cast(graph, lg_axis_length(graph, f.x[0], axis), lg_type_of(graph, f.x[1])->dtype);
  shift = lg_cast(graph, modulo(graph, shift, length), LG_INT32);
  return pick(graph, f.x[0], lg_sub(graph, lg_positions_along(graph, f.x[0], axis), shift), axis);
}

const lg_op lg_op_roll = {LG_KIND(roll), LG_INPUTS(LG_VALUE(x), LG_INDICES(shift)), .attributes = "axis",
                          .dtypes = LG_ALL_DTYPES, .decompose = decompose_roll};

// The shape and the repeats line up at their ends, as in broadcasting.
static lg_status infer_tile(const lg_inputs *inputs, lg_type *out) {
  const lg_type *x = &inputs->in[0];
  lg_type repeats;
  LG_TRY(require_all_amounts(inputs));
  LG_TRY(lg_read_shape(inputs, 0, &repeats));
  out->rank = x->rank == LG_UNKNOWN || x->rank > repeats.rank ? x->rank : repeats.rank;
  for (int back = 1; back <= out->rank; back++) {
    double size = back > x->rank ? 1 : x->dims[x->rank - back];
    double times = back > repeats.rank ? 1 : repeats.dims[repeats.rank - back];
    LG_TRY(lg_read_size(size < 0 || times < 0 ? NAN : size * times, &out->dims[out->rank - back]));
  }
  return LG_OK;
}

static lg_id decompose_tile(lg_graph *graph, lg_forward f) {
  lg_attributes repeats = f.node->resolved;
  // x gets an axis for each repeat, by taking the shape that it would broadcast to beside [1, 1, ...].
  lg_id cell = lg_number(graph, f.x[0], 0);
  for (int32_t i = 0; i < repeats.count; i++)
    cell = lg_on_axis(graph, &lg_op_expand_dims, cell, LG_NONE, LG_NONE, 0);
  lg_id x = lg_binary(graph, &lg_op_reshape_like, f.x[0], lg_binary(graph, &lg_op_equal, f.x[0], cell));
  // The copies lie along a new axis, which is then merged with the one after it.
  for (int axis = -1; axis >= -repeats.count; axis--) {
    if (repeats.at[repeats.count + axis] == 1) continue;
    lg_id before = lg_part_of_shape(graph, x, 0, axis);
    lg_id after = lg_part_of_shape(graph, x, axis == -1 ? LG_MAX_RANK : axis + 1, INFINITY);
    lg_id times = amount_at(graph, f.node, repeats.count + axis);
    lg_id length = lg_axis_length(graph, x, axis);
    lg_attributes sizes = LG_ATTRIBUTES(NAN, NAN, NAN, NAN);
    x = lg_on_axis(graph, &lg_op_expand_dims, x, LG_NONE, LG_NONE, axis - 1);
    x = lg_add_op(graph, &lg_op_broadcast_to, (lg_id[]){x, before, times, length, after}, 5, sizes);
    length = lg_mul(graph, times, length);
    x = lg_add_op(graph, &lg_op_reshape, (lg_id[]){x, before, length, after}, 4,
                  lg_attributes_from(sizes, 1));
  }
  return x;
}

#define SIZED LG_INPUTS(LG_VALUE(x)), .dtypes = LG_ALL_DTYPES, .flags = LG_SIZED

const lg_op lg_op_tile = {LG_KIND(tile), .attributes = "repeats*", SIZED, .infer = infer_tile,
                          .decompose = decompose_tile};

static lg_status infer_border(const lg_inputs *inputs, lg_type *out) {
  lg_type with_value[] = {inputs->in[0], {0}};
  LG_TRY(require_all_amounts(inputs));
  LG_TRY(lg_op_pad.infer(&(lg_inputs){.in = with_value, .count = 2, .attributes = inputs->attributes}, out));
  for (int axis = 0; axis < with_value->rank; axis++) {
    if (with_value->dims[axis] == 0 && out->dims[axis] > 0)
      return lg_fail(LG_ERROR_SHAPE, "axis %d is empty, so there is no element to choose", axis);
  }
  return LG_OK;
}

static lg_id positions_inside(lg_graph *graph, const lg_op *op, lg_id places, lg_id length) {
  if (op == &lg_op_pad_wrap) return modulo(graph, places, length);
  lg_id last = lg_sub(graph, length, lg_position(graph, 1));
  if (op == &lg_op_pad_edge)
    return lg_binary(graph, &lg_op_minimum, lg_unary(graph, &lg_op_relu, places), last);
  // There and back again: 0, 1, 2, 1, 0, 1, ...
  lg_id period = lg_add(graph, last, last);
  places = modulo(graph, places, period);
  return lg_binary(graph, &lg_op_minimum, places, lg_sub(graph, period, places));
}

static lg_id decompose_border(lg_graph *graph, lg_forward f) {
  lg_attributes amounts = f.node->resolved;
  lg_id x = f.x[0];
  for (int axis = amounts.count / 2 - 1, before = 2 * axis; axis >= 0; axis--, before -= 2) {
    if (amounts.at[before] == 0 && amounts.at[before + 1] == 0) continue;
    lg_id length = lg_axis_length(graph, x, axis);
    lg_id start = lg_neg(graph, amount_at(graph, f.node, before));
    lg_id places =
        lg_positions_between(graph, start, lg_add(graph, length, amount_at(graph, f.node, before + 1)));
    x = pick(graph, x, positions_inside(graph, f.node->op, places, length), axis);
  }
  return x;
}

#define BORDER .attributes = "amounts*", SIZED, .infer = infer_border, .decompose = decompose_border

const lg_op lg_op_pad_reflect = {LG_KIND(pad_reflect), BORDER};
const lg_op lg_op_pad_edge = {LG_KIND(pad_edge), BORDER};
const lg_op lg_op_pad_wrap = {LG_KIND(pad_wrap), BORDER};
