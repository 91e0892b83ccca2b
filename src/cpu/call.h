// One kernel call: what a driver's `prepare` and `run` are given. All shapes are known here.
#ifndef LG_CPU_CALL_H
#define LG_CPU_CALL_H

#include "graph/op.h"
#include "kernels/elementwise/program.h"

typedef struct lg_call {
  int32_t kind;
  lg_view *in; // contiguous without LG_READS_STRIDES; an input read only for its shape has no data
  int32_t count;
  lg_view out; // contiguous, not empty, uninitialised, and overlaps no input but the first of an LG_AMENDS op
  lg_view
      *later_out; // the second of several outputs, and those after it. Any but one of them all may be empty.
  lg_attributes attributes;
  int32_t variant;            // from the driver
  const lg_stream *stream;    // of a random op
  const lg_custom_op *custom; // of a custom op

  // Set by `prepare`, during which only inputs that never change have data.
  void *state; // anything worked out in advance, allocated from the pool that `prepare` is given
  size_t shared_bytes;
  size_t worker_bytes;

  // Set by the caller. Scratch is aligned, and lasts only for one run of this call.
  char *shared_scratch;
  char *worker_scratch;
  size_t worker_stride;
  const lg_program *epilogue; // elementwise work fused behind an LG_TAKES_EPILOGUE op, or NULL
} lg_call;

// The scratch memory that a prepared call needs, and handing it over.
uint64_t lg_scratch_bytes(const lg_call *call);
void lg_give_scratch(lg_call *call, char *scratch);

// The driver of a call whose whole work is its epilogue.
lg_status lg_run_elementwise(const lg_call *call);

static inline void *lg_worker_scratch(const lg_call *call, int worker) {
  return call->worker_scratch + (size_t)worker * call->worker_stride;
}

// An LG_TAKES_EPILOGUE op calls this once for every element of `out`, in ranges that are still in cache,
// and does not touch them again. Each call has a set-up cost, so ranges should be thousands of elements.
static inline void lg_finish_range(const lg_call *call, size_t begin, size_t end, int worker) {
  if (!call->epilogue) return;
  char *registers = (char *)lg_worker_scratch(call, worker) + lg_round_up(call->worker_bytes, LG_ALIGNMENT);
  lg_program_run(call->epilogue, begin, end, registers);
}

#endif
