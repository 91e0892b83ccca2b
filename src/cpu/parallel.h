// One loop, shared among the engine's threads.
#ifndef LG_CPU_PARALLEL_H
#define LG_CPU_PARALLEL_H

#include <stdbool.h>

#include "lazygrad.h"

// `worker` is below lg_thread_count() and picks scratch memory. A task never allocates or fails.
typedef void (*lg_task)(const void *context, size_t index, int worker);

// Threads that share a loop, the caller included. Fixed before the first plan is made.
LG_API int lg_thread_count(void);

// Calls task for each index below `count` and returns when all are done. A count of 1 is a plain call, so
// small work costs nothing extra. A loop inside a task runs on that task's thread, as worker 0.
void lg_parallel_for(size_t count, lg_task task, const void *context);

#if !defined(__wasm__) || defined(__wasm_atomics__)
#define LG_HAS_THREADS

// The host makes the threads, and each calls this with its own number from 1. It never returns.
LG_API void lg_serve_tasks(int worker);
// Workers from `count` on stay idle. A page's main thread may not sleep, and spins while it waits for them.
LG_API void lg_use_threads(int count, bool caller_may_sleep);
#endif

#endif
