// The matrix product, by NumPy's rules, and the product of a sparse matrix with a dense one.
#include "ops/products.h"
#include "ops/rules.h"

static lg_status require_inner_sizes(int32_t left, int32_t right) {
  if (lg_merge_dim(&left, right)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE,
                 "the inner sizes must be equal, but the left has %d columns and the right has %d rows", left,
                 right);
}

// All axes before the last two.
static lg_type batch_of(const lg_type *operand) {
  lg_type batch = *operand;
  batch.rank = operand->rank > 2 ? operand->rank - 2 : 0;
  return batch;
}

static lg_status infer_matmul(const lg_inputs *inputs, lg_type *out) {
  const lg_type *a = &inputs->in[0];
  const lg_type *b = &inputs->in[1];
  if (a->rank == 0 || b->rank == 0) {
    return lg_fail(LG_ERROR_SHAPE, "needs vectors or matrices; for a scalar use multiply");
  }
  if (a->rank == LG_UNKNOWN || b->rank == LG_UNKNOWN) return lg_take_rank(out, LG_UNKNOWN);
  LG_TRY(require_inner_sizes(lg_dim(a, -1), lg_dim(b, b->rank == 1 ? 0 : -2)));
  LG_TRY(lg_infer_broadcast(&(lg_inputs){.in = (lg_type[]){batch_of(a), batch_of(b)}, .count = 2}, out));
  if (a->rank > 1) out->dims[out->rank++] = lg_dim(a, -2);
  if (b->rank > 1) out->dims[out->rank++] = lg_dim(b, -1);
  return LG_OK;
}

static lg_id product(lg_graph *graph, lg_id a, lg_id b) {
  return lg_binary(graph, &lg_op_matmul, a, b);
}

// g @ bᵀ by a, and aᵀ @ g by b.
static lg_id matrix_gradient(lg_graph *graph, const lg_op *transpose, lg_id a, lg_id b, lg_id g,
                             int32_t input) {
  return input == 0 ? product(graph, g, lg_unary(graph, transpose, b))
                    : product(graph, lg_unary(graph, transpose, a), g);
}

static lg_id matmul_gradient(lg_graph *graph, lg_backward b) {
  int left_rank = lg_type_of(graph, b.x[0])->rank;
  int right_rank = lg_type_of(graph, b.x[1])->rank;
  if (left_rank == 2 && right_rank == 2) {
    return matrix_gradient(graph, &lg_op_transpose, b.x[0], b.x[1], b.g, b.input);
  }
  if (right_rank == 2) {
    // One matrix serves every row of every batch, so a single tall product sums over them all.
    if (b.input == 0) return matrix_gradient(graph, &lg_op_transpose, b.x[0], b.x[1], b.g, 0);
    lg_id rows = lg_as_matrix(graph, b.x[0], LG_MERGE_ROWS);
    return matrix_gradient(graph, &lg_op_transpose, rows, b.x[1], lg_as_matrix(graph, b.g, LG_MERGE_ROWS), 1);
  }
  if (left_rank >= 2 && right_rank >= 2) {
    return lg_unbroadcast(graph, b,
                          matrix_gradient(graph, &lg_op_matrix_transpose, b.x[0], b.x[1], b.g, b.input));
  }
  // Either side may be a vector. The extra product only lends its shape, so an optimised plan skips it.
  lg_id left = lg_as_matrix(graph, b.x[0], LG_VECTOR_AS_ROW);
  lg_id right = lg_as_matrix(graph, b.x[1], LG_VECTOR_AS_COLUMN);
  lg_id g = lg_binary(graph, &lg_op_reshape_like, b.g, product(graph, left, right));
  lg_id batched = matrix_gradient(graph, &lg_op_matrix_transpose, left, right, g, b.input);
  lg_id summed = lg_binary(graph, &lg_op_sum_to_shape, batched, b.input == 0 ? left : right);
  return lg_binary(graph, &lg_op_reshape_like, summed, b.x[b.input]);
}

const lg_op lg_op_matmul = {
    .name = "matmul",
    .arity = 2,
    .dtypes = LG_NUMBERS,
    .flags = LG_STRIDED | LG_TAKES_EPILOGUE,
    .infer = infer_matmul,
    .gradient = matmul_gradient,
    .prepare = lg_prepare_matmul,
    .run = lg_run_matmul,
};

static lg_status infer_sparse_matmul(const lg_inputs *inputs, lg_type *out) {
  const lg_type *sparse = &inputs->in[0];
  const lg_type *dense = &inputs->in[1];
  bool transposed = inputs->attributes.at[0] != 0;
  if (!sparse->sparse) {
    return lg_fail(LG_ERROR_DTYPE, "the first input must be sparse; for two dense ones use matmul");
  }
  if (dense->rank == 0 || dense->rank > 2) {
    return lg_fail(LG_ERROR_SHAPE, "the dense input must be a vector or a matrix, got %S", dense);
  }
  lg_take_shape(out, dense);
  out->dims[0] = sparse->dims[transposed];
  return require_inner_sizes(sparse->dims[!transposed], lg_dim(dense, 0));
}

static lg_id sparse_matmul_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 1) {
    return lg_add_op(graph, &lg_op_sparse_matmul, (lg_id[]){b.x[0], b.g}, 2,
                     LG_ATTRIBUTES(b.node->attributes.at[0] == 0));
  }
  lg_set_error(LG_ERROR_GRAPH, "the sparse side has no gradient; use matmul on a dense matrix");
  return LG_FAILED;
}

const lg_op lg_op_sparse_matmul = {
    .name = "sparse_matmul",
    .attributes = "transposed?",
    .arity = 2,
    .dtypes = LG_NUMBERS,
    .flags = LG_TAKES_SPARSE,
    .infer = infer_sparse_matmul,
    .gradient = sparse_matmul_gradient,
    .prepare = lg_prepare_sparse_matmul,
    .run = lg_run_sparse_matmul,
};
