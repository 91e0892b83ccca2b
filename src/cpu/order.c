#include "cpu/order.h"

#include "cpu/parallel.h"
#include "kernels/move/along_axis.h"
#include "kernels/sort/top_k.h"
#include "ops/attributes.h"

enum { AXIS, DESCENDING };
// Elements in one task: enough work to be worth handing to another thread.
enum { LEAST_TASK = 8192 };

static int axis_of(const lg_call *call) {
  return lg_axis_index(call->attributes.at[AXIS], call->out.type.rank);
}

static lg_status ask_for_scratch(lg_call *call, uint64_t bytes) {
  if (bytes > INT32_MAX) {
    return lg_fail(LG_ERROR_LIMIT, "it needs %g bytes to work in, over the limit of 2 GiB", (double)bytes);
  }
  call->shared_bytes = (size_t)bytes;
  return LG_OK;
}

// Scratch goes with the task and not with the thread, so one long line needs it only once.
typedef struct sharing {
  lg_ranking ranking;
  size_t lines, tasks;
  char *scratch;
} sharing;

static sharing share_lines(const lg_call *call) {
  const lg_type *x = &call->in[0].type;
  int axis = axis_of(call);
  lg_ranking ranking = {.dtype = x->dtype,
                        .descending = call->attributes.at[DESCENDING] != 0,
                        .length = (size_t)x->dims[axis],
                        .k = (size_t)call->out.type.dims[axis],
                        .inner = lg_size_between(x, axis + 1, x->rank),
                        .x = call->in[0].data,
                        .values = call->out.data,
                        .indices = call->later_out[0].data};
  size_t lines = lg_size(x) / ranking.length;
  size_t tasks = lg_min_size(lg_min_size(lines, (size_t)lg_thread_count()), 1 + lg_size(x) / LEAST_TASK);
  return (sharing){ranking, lines, tasks, call->shared_scratch};
}

lg_status lg_prepare_top_k(lg_call *call, lg_pool *pool) {
  (void)pool;
  sharing work = share_lines(call);
  return ask_for_scratch(call, work.tasks * lg_top_k_scratch_bytes(&work.ranking));
}

static void top_k_task(const void *context, size_t task, int worker) {
  (void)worker;
  const sharing *work = context;
  char *scratch = work->scratch + task * (size_t)lg_top_k_scratch_bytes(&work->ranking);
  size_t share = (work->lines + work->tasks - 1) / work->tasks;
  for (size_t line = task * share; line < lg_min_size((task + 1) * share, work->lines); line++)
    lg_top_k_of_line(&work->ranking, line, scratch);
}

lg_status lg_run_top_k(const lg_call *call) {
  sharing work = share_lines(call);
  lg_parallel_for(work.tasks, top_k_task, &work);
  return LG_OK;
}

lg_status lg_run_take_along_axis(const lg_call *call) {
  lg_take_along_axis(&call->in[0], &call->in[1], axis_of(call), &call->out);
  return LG_OK;
}

lg_status lg_prepare_scatter_along_axis(lg_call *call, lg_pool *pool) {
  (void)pool;
  const lg_type *table = &call->out.type;
  return ask_for_scratch(call, table->dtype == LG_FLOAT64 ? 0 : (uint64_t)lg_size(table) * sizeof(double));
}

lg_status lg_run_scatter_along_axis(const lg_call *call) {
  void *sums = call->out.type.dtype == LG_FLOAT64 ? call->out.data : call->shared_scratch;
  lg_scatter_along_axis(&call->out, &call->in[1], axis_of(call), &call->in[0], sums);
  return LG_OK;
}
