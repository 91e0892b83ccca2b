// Shares pooling among threads.
#include <string.h>

#include "cpu/parallel.h"
#include "cpu/windows.h"
#include "kernels/window/pool.h"

enum { TASK_CELLS = 1 << 17 };

typedef struct pool_tasks {
  lg_pool_job job;
  size_t rows, task_rows;
} pool_tasks;

lg_status lg_prepare_pool(lg_call *call, const lg_window *window, lg_pool *pool) {
  call->state = lg_pool_copy(pool, window, 1, sizeof *window);
  return call->state ? LG_OK : LG_ERROR_MEMORY;
}

static void pool_some_rows(const void *context, size_t task, int worker) {
  (void)worker;
  const pool_tasks *tasks = context;
  size_t begin = task * tasks->task_rows;
  lg_pool_rows(&tasks->job, begin, lg_min_size(begin + tasks->task_rows, tasks->rows));
}

static lg_status run(const lg_call *call, lg_pooling pooling, const void *x, const void *other) {
  const lg_window *window = call->state;
  bool is_gradient = pooling == LG_POOL_MAX_GRADIENT || pooling == LG_POOL_AVERAGE_GRADIENT;
  if (is_gradient) memset(call->out.data, 0, lg_bytes(&call->out.type));
  if (!window->y.output || !window->x.output) return LG_OK;

  pool_tasks tasks = {{pooling, call->out.type.dtype, window, x, other, call->out.data},
                      (size_t)window->batch * (size_t)window->y.output,
                      0};
  double row_cells = (double)window->x.output * window->in_channels * window->y.size * window->x.size;
  tasks.task_rows = 1 + (size_t)(TASK_CELLS / row_cells);
  // Windows may overlap, so one image's gradient is never shared.
  if (is_gradient) tasks.task_rows = lg_round_up(tasks.task_rows, (size_t)window->y.output);
  lg_parallel_for((tasks.rows + tasks.task_rows - 1) / tasks.task_rows, pool_some_rows, &tasks);
  return LG_OK;
}

lg_status lg_run_max_pool(const lg_call *call) {
  return run(call, LG_POOL_MAX, call->in[0].data, NULL);
}

lg_status lg_run_max_pool_gradient(const lg_call *call) {
  return run(call, LG_POOL_MAX_GRADIENT, call->in[1].data, call->in[0].data);
}

lg_status lg_run_max_pool_select(const lg_call *call) {
  return run(call, LG_POOL_MAX_SELECT, call->in[1].data, call->in[0].data);
}

lg_status lg_run_avg_pool(const lg_call *call) {
  return run(call, LG_POOL_AVERAGE, call->in[0].data, NULL);
}

lg_status lg_run_avg_pool_gradient(const lg_call *call) {
  return run(call, LG_POOL_AVERAGE_GRADIENT, NULL, call->in[0].data);
}
