#include "cpu/call.h"

#include "cpu/parallel.h"

// Elements in one task: enough work to be worth handing to another thread.
enum { ELEMENTWISE_TASK = 32768 };

static size_t worker_stride(const lg_call *call) {
  size_t registers = call->epilogue ? call->epilogue->register_bytes : 0;
  return lg_round_up(call->worker_bytes, LG_ALIGNMENT) + lg_round_up(registers, LG_ALIGNMENT);
}

uint64_t lg_scratch_bytes(const lg_call *call) {
  return lg_round_up(call->shared_bytes, LG_ALIGNMENT) +
         (uint64_t)worker_stride(call) * (uint64_t)lg_thread_count();
}

void lg_give_scratch(lg_call *call, char *scratch) {
  call->shared_scratch = scratch;
  call->worker_scratch = scratch + lg_round_up(call->shared_bytes, LG_ALIGNMENT);
  call->worker_stride = worker_stride(call);
}

static void elementwise_task(const void *context, size_t index, int worker) {
  const lg_call *call = context;
  size_t begin = index * ELEMENTWISE_TASK;
  lg_finish_range(call, begin, lg_min_size(begin + ELEMENTWISE_TASK, lg_size(&call->out.type)), worker);
}

lg_status lg_run_elementwise(const lg_call *call) {
  size_t size = lg_size(&call->out.type);
  if (size <= ELEMENTWISE_TASK) lg_finish_range(call, 0, size, 0);
  else lg_parallel_for((size + ELEMENTWISE_TASK - 1) / ELEMENTWISE_TASK, elementwise_task, call);
  return LG_OK;
}
