// Ops that take indices.
#include <string.h>

#include "kernels/move/index.h"
#include "ops/indices.h"
#include "ops/rules.h"

static lg_status infer_gather(const lg_inputs *inputs, lg_type *out) {
  const lg_type *x = &inputs->in[0];
  const lg_type *indices = &inputs->in[1];
  int axis;
  LG_TRY(lg_require_integers(indices, "indices"));
  LG_TRY(lg_read_axis(inputs->attributes.at[0], x->rank, &axis));
  bool known = x->rank != LG_UNKNOWN && indices->rank != LG_UNKNOWN;
  LG_TRY(lg_take_rank(out, known ? x->rank - 1 + indices->rank : LG_UNKNOWN));
  for (int i = 0; i < out->rank; i++) {
    out->dims[i] = i < axis                   ? x->dims[i]
                   : i < axis + indices->rank ? indices->dims[i - axis]
                                              : x->dims[i + 1 - indices->rank];
  }
  return LG_OK;
}

static lg_indexing indexing_of(const lg_call *call, const lg_type *table) {
  int axis = lg_axis_index(call->attributes.at[0], table->rank);
  const lg_view *indices = &call->in[1];
  return (lg_indexing){.dtype = table->dtype,
                       .index_dtype = indices->type.dtype,
                       .indices = indices->data,
                       .outer = lg_size_between(table, 0, axis),
                       .length = (size_t)table->dims[axis],
                       .count = lg_size(&indices->type),
                       .inner = lg_size_between(table, axis + 1, table->rank)};
}

// The table is gather's first input, and scatter_add's result.
static lg_status check_rows(const lg_call *call) {
  int32_t length =
      lg_dim(call->count == 2 ? &call->in[0].type : &call->out.type, (int)call->attributes.at[0]);
  return lg_check_indices(&call->in[1], "index", -length, length);
}

static lg_status run_gather(const lg_call *call) {
  lg_indexing indexing = indexing_of(call, &call->in[0].type);
  lg_gather_rows(&indexing, call->out.data, call->in[0].data);
  return LG_OK;
}

static lg_id gather_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_scatter_add, b.g, b.x[1], b.x[0]);
}

#define INDEXED                                                                                              \
  .attributes = "axis", .own_dtype = LG_INPUT(1), .check = check_rows, .checked_input = 1,                   \
  .checked_dtypes = LG_INTEGERS

const lg_op lg_op_gather = {
    .name = "gather",
    .arity = 2,
    .dtypes = LG_ALL_DTYPES,
    .flags = LG_MOVES,
    INDEXED,
    .infer = infer_gather,
    .gradient = gather_gradient,
    .run = run_gather,
};

static lg_status infer_scatter_add(const lg_inputs *inputs, lg_type *out) {
  return lg_infer_backward(inputs, infer_gather, out);
}

static lg_status prepare_scatter_add(lg_call *call, lg_pool *pool) {
  (void)pool;
  lg_indexing indexing = indexing_of(call, &call->out.type);
  call->shared_bytes = lg_scatter_scratch_bytes(&indexing);
  return LG_OK;
}

static lg_status run_scatter_add(const lg_call *call) {
  lg_indexing indexing = indexing_of(call, &call->out.type);
  lg_scatter_add_rows(&indexing, call->out.data, call->in[0].data, call->shared_scratch);
  return LG_OK;
}

static lg_id scatter_add_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_gather, b.g, b.x[1], LG_NONE);
}

const lg_op lg_op_scatter_add = {
    .name = "scatter_add",
    .arity = 3,
    .dtypes = LG_FLOATS,
    .shape_only = LG_INPUT(2),
    INDEXED,
    .infer = infer_scatter_add,
    .gradient = scatter_add_gradient,
    .prepare = prepare_scatter_add,
    .run = run_scatter_add,
};

static lg_status infer_one_hot(const lg_inputs *inputs, lg_type *out) {
  const lg_type *indices = &inputs->in[0];
  LG_TRY(lg_read_dtype(inputs->attributes.at[0], LG_ALL_DTYPES, &out->dtype));
  if (indices->rank == LG_UNKNOWN) return lg_take_rank(out, LG_UNKNOWN);
  LG_TRY(lg_take_rank(out, indices->rank + 1));
  memcpy(out->dims, indices->dims, (size_t)indices->rank * sizeof(int32_t));
  return lg_read_size(inputs->attributes.at[1], &out->dims[indices->rank]);
}

static lg_status check_one_hot(const lg_call *call) {
  return lg_check_indices(&call->in[0], "index", 0, lg_dim(&call->out.type, -1));
}

static lg_status run_one_hot(const lg_call *call) {
  const lg_view *indices = &call->in[0];
  size_t depth = (size_t)lg_dim(&call->out.type, -1);
  memset(call->out.data, 0, lg_bytes(&call->out.type));
  for (size_t i = 0, count = lg_size(&indices->type); i < count; i++) {
    lg_write(call->out.data, call->out.type.dtype,
             i * depth + (size_t)lg_read(indices->data, indices->type.dtype, i), 1);
  }
  return LG_OK;
}

const lg_op lg_op_one_hot = {
    .name = "one_hot",
    .attributes = "dtype# depth",
    .arity = 1,
    .dtypes = LG_INTEGERS,
    .flags = LG_SIZED,
    .infer = infer_one_hot,
    .run = run_one_hot,
    .check = check_one_hot,
    .checked_dtypes = LG_INTEGERS,
};
