// Most ops need no rule of their own: their descriptor says that they work by element, along an axis, or only
// reshape. An op that nothing here fits is still mapped, through its parts or in a loop; see vmap.c.
#include "transforms/batching.h"

#include <math.h>
#include <string.h>

#include "ops/attributes.h"
#include "ops/equation.h"
#include "ops/views.h"

// ---- Shapes ----

// Broadcasts or reshapes x to [size, ...type]. `like` has that type, and is read only if a size is unknown.
static lg_id give_shape(lg_graph *graph, const lg_op *op, lg_id x, lg_id size, const lg_type *type,
                        lg_id like) {
  bool known = lg_is_known(type);
  double shape[1 + LG_MAX_RANK] = {NAN, NAN};
  for (int axis = 0; known && axis < type->rank; axis++) shape[1 + axis] = type->dims[axis];
  lg_id inputs[] = {x, size, known ? LG_NONE : lg_unary(graph, &lg_op_shape_of, like)};
  return lg_add_op(graph, op, inputs, 3 - known, (lg_attributes){shape, known ? 1 + type->rank : 2});
}

lg_id lg_repeat(lg_graph *graph, lg_id size, lg_id x) {
  return give_shape(graph, &lg_op_broadcast_to, x, size, lg_type_of(graph, x), x);
}

lg_id lg_stand_in(lg_graph *graph, lg_id batched) {
  lg_dtype dtype = lg_type_of(graph, batched)->dtype;
  lg_id numbers = lg_cast(graph, batched, dtype == LG_BOOL ? LG_INT32 : dtype);
  return lg_cast(graph, lg_add_op(graph, &lg_op_reduce_sum, &numbers, 1, LG_ATTRIBUTES(false, false, 0)),
                 dtype);
}

lg_id lg_axis_first(lg_graph *graph, lg_id x, int axis) {
  if (x == LG_FAILED || axis == 0) return x;
  int rank = lg_type_of(graph, x)->rank;
  double order[LG_MAX_RANK] = {axis};
  for (int i = 1; i < rank; i++) order[i] = i - (i <= axis);
  // An unknown rank gets too short an order, and so fails.
  return lg_add_op(graph, &lg_op_transpose, &x, 1, (lg_attributes){order, rank < 0 ? 1 : rank});
}

// Adds or removes `count` axes of size 1 behind the batch axis.
static lg_id change_rank(lg_graph *graph, const lg_op *op, lg_id x, int count) {
  static const double axes[LG_MAX_RANK] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  return count > 0 ? lg_add_op(graph, op, &x, 1, (lg_attributes){axes, count}) : x;
}

static int rank_of(const lg_batching *b, int32_t input) {
  return lg_type_of(b->graph, b->node->inputs[input])->rank;
}

static void repeat_if_shared(const lg_batching *b, int32_t input) {
  if (!b->is_batched[input]) b->x[input] = lg_repeat(b->graph, b->size, b->x[input]);
}

static lg_id apply(const lg_batching *b, int32_t attribute_count) {
  return lg_add_op(b->graph, b->node->op, b->x, b->node->input_count,
                   (lg_attributes){b->attributes, attribute_count});
}

static lg_id apply_as_is(const lg_batching *b) {
  return apply(b, b->node->attributes.count);
}

// The shape that the node gives one example, if only a run can tell it.
static lg_id result_like(const lg_batching *b) {
  if (lg_is_known(&b->node->type)) return LG_NONE;
  lg_id *x = lg_alloc((size_t)b->node->input_count, sizeof(lg_id));
  if (!x) return LG_FAILED;
  for (int32_t i = 0; i < b->node->input_count; i++)
    x[i] = b->is_batched[i] ? lg_stand_in(b->graph, b->x[i]) : b->x[i];
  lg_id like = lg_add_op(b->graph, b->node->op, x, b->node->input_count, b->node->attributes);
  lg_free(x);
  return like;
}

// ---- General rules ----

// The op takes any number of leading axes, if all of its operands have them.
static lg_id batch_leading(const lg_batching *b, int32_t attribute_count) {
  for (int32_t i = 0; i < lg_operand_count(b->node); i++) repeat_if_shared(b, i);
  return apply(b, attribute_count);
}

// The operands broadcast from the last axis, so the batch axis must come to lie before those of them all. An
// operand that gives the result its shape needs that axis even if it is shared.
static lg_id batch_broadcasting(const lg_batching *b, bool all_give_shape) {
  int rank = 0;
  for (int32_t i = 0; i < b->node->input_count; i++) {
    if (rank_of(b, i) > rank) rank = rank_of(b, i);
  }
  for (int32_t i = 0; i < b->node->input_count; i++) {
    if (!b->is_batched[i] && !all_give_shape && lg_reads_value(b->node, i)) continue;
    repeat_if_shared(b, i);
    b->x[i] = change_rank(b->graph, &lg_op_expand_dims, b->x[i], rank - rank_of(b, i));
  }
  int extra = all_give_shape ? 0 : rank - b->node->type.rank;
  return change_rank(b->graph, &lg_op_squeeze, apply_as_is(b), extra);
}

// Only the shape changes: by a reshape, or by a broadcast.
static lg_id batch_view(const lg_batching *b, const lg_op *op) {
  int missing = op == &lg_op_broadcast_to ? b->node->type.rank - rank_of(b, 0) : 0;
  lg_id x = change_rank(b->graph, &lg_op_expand_dims, b->x[0], missing);
  return give_shape(b->graph, op, x, b->size, &b->node->type, result_like(b));
}

int32_t lg_find_attribute(const lg_op *op, const char *name) {
  int32_t index = 0;
  for (const char *at = op->attributes; at && *at; at++) {
    if ((at == op->attributes || at[-1] == ' ') && strncmp(at, name, strlen(name)) == 0) return index;
    index += *at == ' ';
  }
  return LG_NONE;
}

// An axis that counts from the end stays as it is. Returns false for one that only a run can tell.
static bool shift_axis(double *axis) {
  *axis += *axis >= 0;
  return !isnan(*axis);
}

// Renumbers the attribute "axis" or "axes". Returns the number of attributes, or LG_NONE.
static int32_t shift_axes(const lg_batching *b) {
  const lg_op *op = b->node->op;
  int32_t count = b->node->attributes.count;
  int32_t first = lg_find_attribute(op, "axes*");
  int32_t all = lg_find_attribute(op, "all?");
  if (first == count && all != LG_NONE) {
    for (int axis = 0; b->attributes[all] != 0 && axis < rank_of(b, 0); axis++)
      b->attributes[count++] = axis + 1;
    b->attributes[all] = false;
    return count;
  }
  int32_t end = first == LG_NONE ? lg_find_attribute(op, "axis") + 1 : count;
  if (first == LG_NONE) first = end - 1;
  // A scalar may name an axis that it lacks, which must not become the batch's.
  if (first < 0 || first == end || (rank_of(b, 0) == 0 && b->node->type.rank == 0)) return LG_NONE;
  for (int32_t i = first; i < end; i++) {
    if (!shift_axis(&b->attributes[i])) return LG_NONE;
  }
  return count;
}

// The op works along some axes of operands that line up with each other.
static lg_id batch_along_axes(const lg_batching *b) {
  for (int32_t i = 1; i < lg_operand_count(b->node); i++) {
    if (rank_of(b, i) != rank_of(b, 0)) return LG_NONE;
  }
  int32_t count = shift_axes(b);
  return count == LG_NONE ? LG_NONE : batch_leading(b, count);
}

// ---- Special rules ----

// Operand `shared`, a filter or a list of positions, has no axes in common with the others.
static bool repeat_all_but(const lg_batching *b, int32_t shared) {
  if (shared != LG_NONE && b->is_batched[shared]) return false;
  for (int32_t i = 0; i < lg_operand_count(b->node); i++) {
    if (i != shared) repeat_if_shared(b, i);
  }
  return true;
}

static lg_id batch_indexed(const lg_batching *b, int32_t indices) {
  if (b->node->op == &lg_op_gather && !b->is_batched[0])
    return lg_axis_first(b->graph, apply_as_is(b), lg_axis_index(b->attributes[0], rank_of(b, 0)));
  return shift_axis(b->attributes) && repeat_all_but(b, indices) ? apply_as_is(b) : LG_NONE;
}

static lg_id batch_transpose(const lg_batching *b) {
  lg_attributes order = b->node->attributes;
  int rank = rank_of(b, 0);
  b->attributes[0] = 0;
  for (int axis = 0; axis < rank; axis++)
    b->attributes[1 + axis] = order.count ? 1 + lg_axis_index(order.at[axis], rank) : rank - axis;
  return apply(b, 1 + rank);
}

static lg_id batch_slice(const lg_batching *b) {
  enum { RANGE_FIELDS = 4 };
  int32_t count = b->node->attributes.count;
  // A size input may stand for several attributes, and then no one can tell which are axes.
  for (int32_t i = lg_operand_count(b->node); i < b->node->input_count; i++) {
    const lg_type *type = lg_type_of(b->graph, b->x[i]);
    if (!lg_is_known(type) || lg_size(type) != 1) return LG_NONE;
  }
  for (int32_t i = 0; i < count; i += RANGE_FIELDS) {
    if (!shift_axis(&b->attributes[i])) return LG_NONE;
  }
  return batch_leading(b, count);
}

static lg_id batch_pad(const lg_batching *b) {
  lg_attributes amounts = b->node->attributes;
  if (!repeat_all_but(b, b->node->op == &lg_op_pad ? 1 : LG_NONE)) return LG_NONE;
  b->attributes[0] = b->attributes[1] = 0;
  for (int32_t i = 0; i < amounts.count; i++) b->attributes[2 + i] = amounts.at[i];
  return apply(b, 2 + amounts.count);
}

// Also for a solve, which has the shapes of a product.
static lg_id batch_matmul(const lg_batching *b) {
  lg_graph *graph = b->graph;
  // With a shared matrix, the examples are only more rows of one tall product.
  if (!b->is_batched[1] && rank_of(b, 1) <= 2) return apply_as_is(b);
  if (b->node->op == &lg_op_matmul && !b->is_batched[0] && rank_of(b, 0) <= 2 && rank_of(b, 1) == 1)
    return lg_binary(graph, &lg_op_matmul, b->x[1], lg_unary(graph, &lg_op_transpose, b->x[0]));
  double added[2];
  int32_t vectors = 0;
  for (int32_t i = 0; i < 2; i++) {
    int rank = rank_of(b, i);
    if (rank == 1) {
      added[vectors] = i - 2; // a row on the left, and a column on the right
      b->x[i] = lg_add_op(graph, &lg_op_expand_dims, &b->x[i], 1, (lg_attributes){&added[vectors++], 1});
      rank++;
    }
    if (b->is_batched[i]) b->x[i] = change_rank(graph, &lg_op_expand_dims, b->x[i], rank_of(b, 1 - i) - rank);
  }
  lg_id product = apply_as_is(b);
  return vectors ? lg_add_op(graph, &lg_op_squeeze, &product, 1, (lg_attributes){added, vectors}) : product;
}

// Writes the equation again, with a letter for every axis, and Z for the batch.
static lg_id batch_einsum(const lg_batching *b) {
  int32_t is_gradient = b->node->op != &lg_op_einsum, count = b->node->input_count - is_gradient;
  lg_type types[LG_MOST_FACTORS];
  for (int32_t i = 0; i < count; i++) types[i] = *lg_type_of(b->graph, b->node->inputs[i]);
  lg_equation equation;
  if (lg_read_equation(lg_attributes_from(b->node->attributes, is_gradient), types, count, &equation))
    return LG_FAILED;
  // A gradient differs by example even for an operand that they share, and the result needs Z from some
  // operand.
  int32_t index = is_gradient ? (int32_t)b->attributes[0] : LG_NONE;
  int32_t repeated = index == count ? 0 : index;
  double text[LG_LONGEST_EQUATION];
  int32_t length = 0, used = 0;
  if (is_gradient) text[length++] = index;
  uint8_t letters[LG_LABEL_COUNT] = {0};
  for (int32_t i = 0; i <= count; i++) {
    if (i == count) text[length++] = '-';
    if (i) text[length++] = i == count ? '>' : ',';
    bool needs_batch = i == count || i == repeated;
    if (needs_batch && i < b->node->input_count) repeat_if_shared(b, i);
    if (needs_batch || b->is_batched[i]) text[length++] = 'Z';
    for (int axis = 0; axis < equation.terms[i].rank; axis++) {
      uint8_t *letter = &letters[equation.terms[i].labels[axis]];
      if (!*letter && ++used > 51) return LG_NONE;
      if (!*letter) *letter = (uint8_t)(used <= 26 ? 'a' + used - 1 : 'A' + used - 27);
      text[length++] = *letter;
    }
  }
  return lg_add_op(b->graph, b->node->op, b->x, b->node->input_count, (lg_attributes){text, length});
}

// A batch of batches of images is one long batch.
static lg_id batch_images(const lg_batching *b, int32_t filter) {
  lg_graph *graph = b->graph;
  if (filter != LG_NONE && b->is_batched[filter]) return LG_NONE;
  lg_id like = result_like(b);
  repeat_all_but(b, filter);
  for (int32_t i = 0; i < b->node->input_count; i++) {
    if (i == filter) continue;
    lg_id inputs[5] = {b->x[i], lg_add_op(graph, &lg_op_size_of, &b->x[i], 1, LG_ATTRIBUTES(false, 0, 1))};
    for (int axis = 2; axis < 5; axis++)
      inputs[axis] = lg_add_op(graph, &lg_op_size_of, &b->x[i], 1, LG_ATTRIBUTES(false, axis));
    b->x[i] = lg_add_op(graph, &lg_op_reshape, inputs, 5, LG_ATTRIBUTES(NAN, NAN, NAN, NAN));
  }
  return give_shape(graph, &lg_op_reshape, apply_as_is(b), b->size, &b->node->type, like);
}

static lg_id batch_by_descriptor(const lg_batching *b) {
  const lg_op *op = b->node->op;
  if (op->flags & LG_PER_ELEMENT) return batch_broadcasting(b, false);
  // Parts are sure to be right. Only a composite with a gradient of its own would lose by them.
  lg_id result = op->decompose && !op->gradient ? LG_NONE : batch_along_axes(b);
  return result == LG_NONE && op->view == lg_view_reshaped ? batch_view(b, &lg_op_reshape) : result;
}

lg_id lg_batch_by_rule(lg_batching b) {
  const lg_node *node = b.node;
  if (node->type.rank == LG_UNKNOWN || (node->op->flags & LG_NOT_PURE)) return LG_NONE;
  for (int32_t i = 0; i < lg_operand_count(node); i++) {
    if (rank_of(&b, i) == LG_UNKNOWN) return LG_NONE;
  }
  switch (node->op->kind) {
  case LG_KIND_identity:
  case LG_KIND_stop_gradient:
  case LG_KIND_recompute:
  case LG_KIND_matrix_transpose:
  case LG_KIND_cholesky:
  case LG_KIND_inverse:
  case LG_KIND_log_det:
  case LG_KIND_one_hot:
  case LG_KIND_all_reduce:
  case LG_KIND_smoothed_cross_entropy:
  case LG_KIND_softmax_cross_entropy:
  case LG_KIND_softmax_cross_entropy_gradient: return batch_leading(&b, node->attributes.count);
  case LG_KIND_sum_to_shape:
  case LG_KIND_broadcast_like:
    if (lg_same_shape(&node->type, lg_type_of(b.graph, node->inputs[0]))) return b.x[0];
    return batch_broadcasting(&b, false);
  case LG_KIND_matmul_to_shape: return batch_broadcasting(&b, false);
  case LG_KIND_attention:
  case LG_KIND_attention_gradient: return batch_broadcasting(&b, true);
  case LG_KIND_broadcast_to: return batch_view(&b, &lg_op_broadcast_to);
  case LG_KIND_transpose: return batch_transpose(&b);
  case LG_KIND_slice:
  case LG_KIND_slice_gradient: return batch_slice(&b);
  case LG_KIND_pad:
  case LG_KIND_pad_gradient: return batch_pad(&b);
  case LG_KIND_gather:
  case LG_KIND_index_add:
  case LG_KIND_scatter_add: return batch_indexed(&b, 1);
  case LG_KIND_update_slice: return batch_indexed(&b, 2);
  case LG_KIND_einsum:
  case LG_KIND_einsum_gradient: return batch_einsum(&b);
  case LG_KIND_solve:
  case LG_KIND_triangular_solve:
  case LG_KIND_matmul: return batch_matmul(&b);
  case LG_KIND_conv2d:
  case LG_KIND_conv2d_transpose:
  case LG_KIND_conv2d_input_gradient: return batch_images(&b, 1);
  case LG_KIND_max_pool2d:
  case LG_KIND_max_pool2d_gradient:
  case LG_KIND_max_pool2d_select:
  case LG_KIND_avg_pool2d:
  case LG_KIND_avg_pool2d_gradient: return batch_images(&b, LG_NONE);
  default: return batch_by_descriptor(&b);
  }
}
