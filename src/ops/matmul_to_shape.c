// sum_to_shape(a @ b, like), without the product before the sum. It is the gradient of a matrix that serves a
// whole batch: for 512 examples, the product alone would be 512 times the size of that matrix.
//
// Summing over a batch axis is what a product does over its inner axis. So the summed axes are moved next to
// the inner axis and merged with it, and one product does both sums.
#include "ops/rules.h"

enum { A, B, LIKE, INPUTS };

// The size of an axis counted from the end, where the axes that broadcasting would add have size 1.
static int32_t size_from_end(const lg_type *type, int back) {
  return type->rank != LG_UNKNOWN && back > type->rank ? 1 : lg_dim(type, -back);
}

// A batch axis is one of all three inputs, or of two. That holds again for the gradients, which only change
// the inputs' places.
static lg_status check_batch_axis(const lg_type *in, int back) {
  int32_t size = LG_UNKNOWN;
  int ones = 0;
  for (int i = 0; i < INPUTS; i++) {
    int32_t own = size_from_end(&in[i], back);
    ones += own == 1;
    if (own != 1 && !lg_merge_dim(&size, own)) ones = 2;
  }
  if (ones != 2 || size == LG_UNKNOWN) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE, "the batch axes of %S and %S cannot be summed to those of %S", &in[A],
                 &in[B], &in[LIKE]);
}

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  const lg_type *in = inputs->in;
  for (int i = 0; i < INPUTS; i++) {
    if (in[i].rank == 0 || in[i].rank == 1) return lg_fail(LG_ERROR_SHAPE, "needs matrices, got %S", &in[i]);
  }
  int32_t rows = lg_dim(&in[A], -2);
  int32_t inner = lg_dim(&in[A], -1);
  int32_t columns = lg_dim(&in[B], -1);
  if (!lg_merge_dim(&inner, lg_dim(&in[B], -2)) || !lg_merge_dim(&rows, lg_dim(&in[LIKE], -2)) ||
      !lg_merge_dim(&columns, lg_dim(&in[LIKE], -1))) {
    return lg_fail(LG_ERROR_SHAPE, "%S times %S does not give matrices like %S", &in[A], &in[B], &in[LIKE]);
  }
  if (in[A].rank > 0 && in[B].rank > 0 && in[LIKE].rank > in[A].rank && in[LIKE].rank > in[B].rank) {
    return lg_fail(LG_ERROR_SHAPE, "%S times %S has fewer axes than %S", &in[A], &in[B], &in[LIKE]);
  }
  for (int back = 3; back <= LG_MAX_RANK; back++) LG_TRY(check_batch_axis(in, back));
  lg_take_shape(out, &in[LIKE]);
  return LG_OK;
}

static lg_id gradient(lg_graph *graph, lg_backward b) {
  lg_id other = lg_unary(graph, &lg_op_matrix_transpose, b.x[1 - b.input]);
  return b.input == A ? lg_ternary(graph, &lg_op_matmul_to_shape, b.g, other, b.x[A])
                      : lg_ternary(graph, &lg_op_matmul_to_shape, other, b.g, b.x[B]);
}

// The batch axes of an operand that are summed over, as bits.
static uint32_t summed_axes(const lg_type *operand, const lg_type *like) {
  uint32_t axes = 0;
  for (int axis = 0; axis < operand->rank - 2; axis++) {
    if (operand->dims[axis] != 1 && size_from_end(like, operand->rank - axis) == 1) axes |= 1U << axis;
  }
  return axes;
}

// Moves an operand's summed axes into its inner axis, which is `inner` from the front. Each leaves an axis of
// size 1 behind, so that the other batch axes still line up.
static lg_id merge_into_inner(lg_graph *graph, lg_id operand, uint32_t summed, int inner) {
  const lg_type *type = lg_type_of(graph, operand);
  double order[LG_MAX_RANK];
  double shape[LG_MAX_RANK];
  int placed = 0;
  for (int axis = 0; axis < type->rank; axis++) shape[axis] = summed >> axis & 1 ? 1 : type->dims[axis];
  for (int axis = 0; axis < type->rank; axis++) {
    for (int moved = 0; axis == inner && moved < type->rank; moved++) {
      if (!(summed >> moved & 1)) continue;
      order[placed++] = moved;
      shape[inner] *= type->dims[moved];
    }
    if (!(summed >> axis & 1)) order[placed++] = axis;
  }
  lg_id moved = lg_add_op(graph, &lg_op_transpose, &operand, 1, (lg_attributes){order, placed});
  return lg_add_op(graph, &lg_op_reshape, &moved, 1, (lg_attributes){shape, placed});
}

static lg_id decompose(lg_graph *graph, lg_forward f) {
  lg_id a = f.x[A];
  lg_id b = f.x[B];
  const lg_type *left = lg_type_of(graph, a);
  const lg_type *right = lg_type_of(graph, b);
  const lg_type *like = lg_type_of(graph, f.x[LIKE]);
  // A plan knows every size. An export may not, and then gets the plain product and its sum.
  if (lg_is_known(left) && lg_is_known(right) && lg_is_known(like) && summed_axes(left, like)) {
    a = merge_into_inner(graph, a, summed_axes(left, like), left->rank - 1);
    b = merge_into_inner(graph, b, summed_axes(right, like), right->rank - 2);
  }
  return lg_binary(graph, &lg_op_sum_to_shape, lg_binary(graph, &lg_op_matmul, a, b), f.x[LIKE]);
}

const lg_op lg_op_matmul_to_shape = {
    LG_KIND(matmul_to_shape), LG_INPUTS(LG_VALUE(a), LG_VALUE(b), LG_LIKE(like)),
    .dtypes = LG_NUMBERS,     .infer = infer,
    .gradient = gradient,     .decompose = decompose,
};
