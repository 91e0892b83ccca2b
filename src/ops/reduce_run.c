#include "ops/reduce_run.h"

#include <string.h>

#include "base/parallel.h"
#include "ops/axes.h"

typedef struct reduction_state {
  lg_reduction reduction;
  lg_span span;
  size_t slices_per_task;
} reduction_state;

lg_status lg_prepare_reduction(lg_call *call, lg_reduction reduction, uint32_t axes, lg_pool *pool) {
  const lg_type *x = &call->in[0].type;
  lg_span span = lg_span_of(x, axes, false);
  call->state = lg_pool_copy(pool, &(reduction_state){reduction, span, lg_slices_per_task(&span)}, 1,
                             sizeof(reduction_state));
  call->shared_bytes = span.reordered ? lg_bytes(x) : 0;
  call->flops = (double)lg_size(x);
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
