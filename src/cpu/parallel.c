// The caller opens a round, takes tasks like any worker, closes the round, and waits only for the workers who
// joined in time. So a worker that is slow to wake delays nobody.
#include "cpu/parallel.h"

static void run_serially(size_t count, lg_task task, const void *context) {
  for (size_t index = 0; index < count; index++) task(context, index, 0);
}

#ifndef LG_HAS_THREADS

int lg_thread_count(void) {
  return 1;
}

void lg_parallel_for(size_t count, lg_task task, const void *context) {
  run_serially(count, task, context);
}

#else

#include <stdatomic.h>

// About a tenth of a millisecond: enough to bridge the gap between two kernels of one run.
enum { SPINS_BEFORE_SLEEP = 200000 };

// A number that threads can wait on. Each has its own cache line, so spinning on one disturbs no other.
typedef struct counter {
  _Alignas(64) atomic_uint value;
  atomic_uint sleepers;
} counter;

static counter round_number; // odd while a round is open
static counter workers_inside;
static atomic_size_t next_index;
static atomic_int thread_count = 1;
static bool caller_sleeps;

// Written only while no round is open and no worker is taking tasks. `task` is NULL between loops.
static struct {
  size_t count;
  lg_task task;
  const void *context;
} loop;

#ifdef __wasm__

static void sleep_while_equal(counter *on, unsigned value) {
  __builtin_wasm_memory_atomic_wait32((int *)&on->value, (int)value, -1);
}

static void wake_sleepers(counter *on) {
  __builtin_wasm_memory_atomic_notify((int *)&on->value, UINT32_MAX);
}

#else

#include <pthread.h>

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t any_change = PTHREAD_COND_INITIALIZER;

static void sleep_while_equal(counter *on, unsigned value) {
  pthread_mutex_lock(&sleep_lock);
  while (on->value == value) pthread_cond_wait(&any_change, &sleep_lock);
  pthread_mutex_unlock(&sleep_lock);
}

static void wake_sleepers(counter *on) {
  (void)on;
  pthread_mutex_lock(&sleep_lock);
  pthread_cond_broadcast(&any_change);
  pthread_mutex_unlock(&sleep_lock);
}

#endif

// May return early. The caller looks at the value again.
static void wait_while_equal(counter *on, unsigned value, bool may_sleep) {
  for (int spins = 0; spins < SPINS_BEFORE_SLEEP; spins++) {
    if (on->value != value) return;
  }
  if (!may_sleep) return;
  on->sleepers++;
  sleep_while_equal(on, value);
  on->sleepers--;
}

static void announce(counter *on) {
  if (on->sleepers) wake_sleepers(on);
}

static void take_tasks(int worker) {
  for (size_t index = next_index++; index < loop.count; index = next_index++)
    loop.task(loop.context, index, worker);
}

int lg_thread_count(void) {
  return thread_count;
}

void lg_use_threads(int count, bool caller_may_sleep) {
  thread_count = count;
  caller_sleeps = caller_may_sleep;
}

void lg_serve_tasks(int worker) {
  for (;;) {
    unsigned seen = round_number.value;
    if (seen % 2 && worker < thread_count) {
      // Stepping in before looking again means that either the caller sees us, or we see the round closed.
      workers_inside.value++;
      if (round_number.value == seen) take_tasks(worker);
      workers_inside.value--;
      announce(&workers_inside);
    }
    wait_while_equal(&round_number, seen, true);
  }
}

void lg_parallel_for(size_t count, lg_task task, const void *context) {
  if (count < 2 || loop.task || thread_count == 1) {
    run_serially(count, task, context);
    return;
  }
  loop.count = count, loop.task = task, loop.context = context;
  next_index = 0;
  round_number.value++;
  announce(&round_number);
  take_tasks(0);
  round_number.value++;
  for (unsigned inside = workers_inside.value; inside; inside = workers_inside.value) {
    wait_while_equal(&workers_inside, inside, caller_sleeps);
  }
  loop.task = NULL;
}

#endif
