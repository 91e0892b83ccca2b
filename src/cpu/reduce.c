#include "cpu/reduce.h"

#include <string.h>

#include "cpu/axes.h"
#include "cpu/parallel.h"
#include "kernels/reduce/product.h"
#include "kernels/reduce/running.h"
#include "ops/attributes.h"
#include "ops/ops.h"

typedef struct reduction_state {
  lg_reduction reduction;
  lg_span span;
  size_t slices_per_task;
} reduction_state;

// The axes that `x` has and `out` lacks, or has only once.
static uint32_t broadcast_axes(const lg_type *x, const lg_type *out) {
  int added = x->rank - out->rank;
  uint32_t axes = (1U << added) - 1;
  for (int axis = 0; axis < out->rank; axis++) axes |= (uint32_t)(out->dims[axis] == 1) << (added + axis);
  return axes;
}

lg_status lg_prepare_reduction(lg_call *call, lg_pool *pool) {
  const lg_type *x = &call->in[0].type;
  lg_reduction reduction = (lg_reduction)call->variant;
  uint32_t axes;
  if (call->kind == LG_KIND_sum_to_shape) axes = broadcast_axes(x, &call->out.type);
  else LG_TRY(lg_read_reduced_axes(call->attributes, x->rank, &axes));
  lg_span span = lg_span_of(x, axes, false);
  call->state = lg_pool_copy(pool, &(reduction_state){reduction, span, lg_slices_per_task(&span)}, 1,
                             sizeof(reduction_state));
  call->shared_bytes = span.reordered ? lg_bytes(x) : 0;
  return call->state ? LG_OK : LG_ERROR_MEMORY;
}

static void reduce_task(const void *context, size_t index, int worker) {
  (void)worker;
  const lg_call *call = context;
  const reduction_state *state = call->state;
  const lg_span *span = &state->span;
  lg_dtype dtype = call->in[0].type.dtype;
  size_t first = index * state->slices_per_task;
  const char *in = span->reordered ? call->shared_scratch : call->in[0].data;
  if (span->length) in += first * span->length * span->inner * lg_dtype_size(dtype);
  char *out = (char *)call->out.data + first * span->inner * lg_dtype_size(call->out.type.dtype);
  lg_reduce(state->reduction, dtype, out, in, lg_min_size(state->slices_per_task, span->outer - first),
            span->length, span->inner);
}

lg_status lg_run_reduction(const lg_call *call) {
  const reduction_state *state = call->state;
  const lg_span *span = &state->span;
  // A sum of one number is that number, even when it is -0.
  if (span->length == 1 && state->reduction == LG_REDUCE_SUM) {
    memcpy(call->out.data, call->in[0].data, lg_bytes(&call->out.type));
    return LG_OK;
  }
  if (span->reordered) lg_reorder(call->shared_scratch, &call->in[0], span->axes);
  lg_parallel_for((span->outer + state->slices_per_task - 1) / state->slices_per_task, reduce_task, call);
  return LG_OK;
}

lg_status lg_prepare_prod_gradient(lg_call *call, lg_pool *pool) {
  const lg_type *x = &call->in[0].type;
  uint32_t axes;
  LG_TRY(lg_read_factor_axes(call->attributes, x->rank, &axes));
  lg_span span = lg_span_of(x, axes, false);
  double line_bytes = lg_product_gradient_scratch_bytes(span.length, call->count - 1);
  double copy_bytes = span.reordered ? (double)lg_bytes(x) * (call->count + 1) : 0;
  if (line_bytes + copy_bytes > (double)(SIZE_MAX / 2)) {
    return lg_fail(LG_ERROR_MEMORY, "the product of %S is too large to differentiate", x);
  }
  call->worker_bytes = (size_t)line_bytes;
  call->shared_bytes = (size_t)copy_bytes;
  call->state = lg_pool_copy(pool, &span, 1, sizeof span);
  return call->state ? LG_OK : LG_ERROR_MEMORY;
}

lg_status lg_run_prod_gradient(const lg_call *call) {
  const lg_span *span = call->state;
  // Reordered copies lie in the scratch memory: the result first, then the inputs.
  void *out = span->reordered ? call->shared_scratch : call->out.data;
  const void *in[1 + LG_MAX_DIRECTIONS];
  for (int32_t i = 0; i < call->count; i++) {
    in[i] = call->in[i].data;
    if (!span->reordered) continue;
    char *copy = call->shared_scratch + (size_t)(i + 1) * lg_bytes(&call->out.type);
    lg_reorder(copy, &call->in[i], span->axes);
    in[i] = copy;
  }
  for (size_t slice = 0; slice < span->outer; slice++) {
    for (size_t column = 0; column < span->inner; column++) {
      lg_line line = {call->out.type.dtype, slice * span->length * span->inner + column, span->inner,
                      span->length};
      lg_line_product_gradient(out, in, call->count - 1, line, lg_worker_scratch(call, 0));
    }
  }
  if (span->reordered) lg_restore_order(&call->out, out, span->axes);
  return LG_OK;
}

lg_status lg_run_running(const lg_call *call) {
  enum { AXIS, REVERSE, EXCLUSIVE };
  const lg_type *x = &call->out.type;
  const double *at = call->attributes.at;
  int axis = lg_axis_index(at[AXIS], x->rank);
  lg_run_totals(&(lg_running){.dtype = x->dtype,
                              .reverse = at[REVERSE] != 0,
                              .exclusive = call->kind == LG_KIND_linear_recurrence || at[EXCLUSIVE] != 0,
                              .outer = lg_size_between(x, 0, axis),
                              .length = (size_t)x->dims[axis],
                              .inner = lg_size_between(x, axis + 1, x->rank),
                              .factors = call->kind == LG_KIND_cum_sum ? NULL : call->in[0].data,
                              .terms = call->kind == LG_KIND_cum_prod ? NULL : call->in[call->count - 1].data,
                              .out = call->out.data});
  return LG_OK;
}

lg_status lg_prepare_all_reduce(lg_call *call, lg_pool *pool) {
  (void)pool;
  lg_type stacked = {
      .dtype = call->out.type.dtype, .rank = 2, .dims = {call->count, (int32_t)lg_size(&call->out.type)}};
  LG_TRY(lg_check_type(&stacked));
  call->shared_bytes = lg_bytes(&stacked);
  return LG_OK;
}

// The shards are first copied side by side, which is the communication, and then summed.
lg_status lg_run_all_reduce(const lg_call *call) {
  const lg_type *type = &call->out.type;
  for (int32_t i = 0; i < call->count; i++) {
    lg_view received = lg_view_of(type, call->shared_scratch + (size_t)i * lg_bytes(type));
    lg_copy_view(&received, &call->in[i]);
  }
  lg_reduce(LG_REDUCE_SUM, type->dtype, call->out.data, call->shared_scratch, 1, (size_t)call->count,
            lg_size(type));
  return LG_OK;
}
