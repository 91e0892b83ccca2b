// Runs an op's `prepare` and `run` without a graph. Every buffer has its exact size, so that a sanitizer
// sees any access past its end.
#ifndef LG_TESTS_KERNEL_CALL_H
#define LG_TESTS_KERNEL_CALL_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/call.h"
#include "cpu/parallel.h"

#define REQUIRE(condition, ...)                                                                              \
  do {                                                                                                       \
    if (condition) break;                                                                                    \
    fprintf(stderr, "%s:%d: %s: ", __FILE__, __LINE__, #condition);                                          \
    fprintf(stderr, __VA_ARGS__);                                                                            \
    fprintf(stderr, "\n");                                                                                   \
    _Exit(1);                                                                                                \
  } while (0)

static uint64_t draw_state = 1;

static inline int32_t draw(int32_t count) {
  draw_state = draw_state * 6364136223846793005U + 1442695040888963407U;
  return (int32_t)((draw_state >> 33) % (uint64_t)count);
}

// Full of NaNs, which show up if they are ever read.
static inline void *exact_buffer(size_t bytes) {
  void *buffer = malloc(bytes ? bytes : 1);
  REQUIRE(buffer, "%zu bytes", bytes);
  return memset(buffer, 0xff, bytes);
}

// Small whole numbers times `unit`. With a unit of 1, every order of summation gives the same result.
static inline void *draw_numbers(lg_dtype dtype, size_t count, double unit) {
  void *data = exact_buffer(count * lg_dtype_size(dtype));
  for (size_t i = 0; i < count; i++) lg_write(data, dtype, i, (draw(7) - 3) * unit);
  return data;
}

static inline lg_view draw_tensor(lg_type type, double unit) {
  return lg_view_of(&type, draw_numbers(type.dtype, lg_size(&type), unit));
}

static inline bool same_number(double a, double b) {
  return a == b || (isnan(a) && isnan(b));
}

static inline lg_call new_call(lg_view *in, int32_t count, lg_type out) {
  return (lg_call){.in = in, .count = count, .out = lg_view_of(&out, exact_buffer(lg_bytes(&out)))};
}

// With `negate`, the op gets an epilogue that negates its result, so an element finished twice or never
// shows.
static inline void run_call(lg_call *call, lg_status (*run)(const lg_call *), lg_pool *pool, bool negate) {
  lg_dtype dtype = call->out.type.dtype;
  lg_instruction instruction = {.kernel = lg_lanes_negative[dtype], .dtype = dtype};
  lg_program epilogue = {.inputs = &call->out,
                         .input_count = 1,
                         .instructions = &instruction,
                         .instruction_count = 1,
                         .out = &call->out};
  call->worker_stride = call->worker_bytes;
  if (negate) {
    REQUIRE(lg_program_prepare(&epilogue, pool) == LG_OK, "%s", lg_last_error()->message);
    call->epilogue = &epilogue;
    call->worker_stride = lg_round_up(call->worker_bytes, LG_ALIGNMENT) + epilogue.register_bytes;
  }
  call->shared_scratch = exact_buffer(call->shared_bytes);
  call->worker_scratch = exact_buffer(call->worker_stride * (size_t)lg_thread_count());
  REQUIRE(run(call) == LG_OK, "%s", lg_last_error()->message);
  call->epilogue = NULL;
  free(call->shared_scratch);
  free(call->worker_scratch);
  lg_pool_free(pool);
}

#endif
