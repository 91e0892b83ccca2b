// The thread pool: every task runs once, loops nest, idle workers wake, and no result depends on their
// number.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "cpu/products.h"
#include "cpu/windows.h"
#include "kernel_call.h"
#include "tensor/sparse.h"

enum { THREADS = 4, MAX_TASKS = 40 };

static void *serve(void *worker) {
  lg_serve_tasks(*(int *)worker);
  return NULL;
}

// Plain variables, so that ThreadSanitizer reports any two threads that meet in them.
static int visits[MAX_TASKS], tasks_done_by[THREADS];

static void visit(const void *context, size_t index, int worker) {
  REQUIRE(worker >= 0 && worker < lg_thread_count(), "worker %d", worker);
  visits[index] += *(const int *)context;
  tasks_done_by[worker]++;
}

static void add_to_outer(const void *context, size_t index, int worker) {
  REQUIRE(worker == 0, "inner task %zu ran as worker %d", index, worker);
  visits[*(const size_t *)context]++;
}

static void visit_by_inner_loop(const void *context, size_t index, int worker) {
  (void)worker;
  lg_parallel_for((size_t) * (const int *)context, add_to_outer, &index);
}

static void check_every_task_runs_once(int rounds) {
  for (int round = 0; round < rounds; round++) {
    int count = draw(MAX_TASKS + 1), amount = 1 + draw(5);
    memset(visits, 0, sizeof visits);
    lg_parallel_for((size_t)count, round % 3 || count < 2 ? visit : visit_by_inner_loop, &amount);
    for (int i = 0; i < MAX_TASKS; i++)
      REQUIRE(visits[i] == (i < count ? amount : 0), "round %d, task %d", round, i);
  }
}

static atomic_int arrived;

// Ends only if every thread takes one task.
static void meet(const void *context, size_t index, int worker) {
  (void)context, (void)index, (void)worker;
  time_t deadline = time(NULL) + 60;
  for (arrived++; arrived < THREADS; sched_yield()) REQUIRE(time(NULL) < deadline, "a worker never woke");
}

static void check_sleepers_wake(void) {
  for (int round = 0; round < 10; round++) {
    nanosleep(&(struct timespec){0, 10000000L * round}, NULL);
    arrived = 0;
    lg_parallel_for(THREADS, meet, NULL);
  }
}

typedef struct kernel {
  lg_status (*run)(const lg_call *);
  lg_status (*prepare)(lg_call *, const lg_window *, lg_pool *);
  const lg_window *window;
} kernel;

static void check_same_bits(kernel op, lg_view a, lg_view b, lg_type out) {
  void *alone = NULL;
  for (int threads = 1; threads <= THREADS; threads++) {
    lg_use_threads(threads, threads % 2);
    lg_view in[2] = {a, b};
    lg_call call = new_call(in, 2, out);
    call.attributes = (lg_attributes){&(double){0}, 1};
    lg_pool pool = {0};
    in[1].data = NULL;
    if (op.prepare) REQUIRE(op.prepare(&call, op.window, &pool) == LG_OK, "%s", lg_last_error()->message);
    in[1] = b;
    run_call(&call, op.run, &pool, op.run == lg_run_matmul || op.run == lg_run_conv);
    if (alone)
      REQUIRE(!memcmp(alone, call.out.data, lg_bytes(&out)), "%d threads, %zu elements", threads,
              lg_size(&out));
    free(alone);
    alone = call.out.data;
  }
  free(alone);
}

static lg_status prepare_sparse(lg_call *call, const lg_window *window, lg_pool *pool) {
  (void)window;
  return lg_prepare_sparse_matmul(call, pool);
}

static lg_status prepare_matmul(lg_call *call, const lg_window *window, lg_pool *pool) {
  (void)window;
  return lg_prepare_matmul(call, pool);
}

static void check_matmul(int32_t batch, int32_t m, int32_t k, int32_t n, bool transposed) {
  lg_view a = draw_tensor((lg_type){LG_FLOAT32, 0, 3, {batch, m, k}}, 0.1);
  lg_view b = draw_tensor((lg_type){LG_FLOAT32, 0, 3, {batch, k, n}}, 0.7);
  if (transposed) a.strides[1] = b.strides[1] = 1, a.strides[2] = m, b.strides[2] = k;
  check_same_bits((kernel){lg_run_matmul, prepare_matmul, NULL}, a, b,
                  (lg_type){LG_FLOAT32, 0, 3, {batch, m, n}});
  free(a.data), free(b.data);
}

static void check_windows(int32_t channels, int32_t groups) {
  const lg_window_axis axis = {31, 31, 3, 1, 1, 1};
  const lg_window w = {5, channels, channels, groups, axis, axis};
  lg_view x = draw_tensor((lg_type){LG_FLOAT32, 0, 4, {5, 31, 31, channels}}, 0.1),
          g = draw_tensor(x.type, 0.3);
  lg_view f = draw_tensor((lg_type){LG_FLOAT32, 0, 4, {3, 3, channels / groups, channels}}, 0.7);
  check_same_bits((kernel){lg_run_conv, lg_prepare_conv, &w}, x, f, x.type);
  check_same_bits((kernel){lg_run_conv_input_gradient, lg_prepare_conv_input_gradient, &w}, g, f, x.type);
  check_same_bits((kernel){lg_run_conv_filter_gradient, lg_prepare_conv_filter_gradient, &w}, x, g, f.type);
  check_same_bits((kernel){lg_run_max_pool, lg_prepare_pool, &w}, x, x, x.type);
  check_same_bits((kernel){lg_run_max_pool_gradient, lg_prepare_pool, &w}, g, x, x.type);
  free(x.data), free(g.data), free(f.data);
}

static void check_sparse(void) {
  enum { ENTRIES = 20000, SIDE = 50 };
  int32_t *block = exact_buffer(lg_coo_bytes(ENTRIES, LG_FLOAT32));
  block[0] = ENTRIES;
  lg_coo coo = lg_coo_of(block, LG_FLOAT32);
  for (int i = 0; i < ENTRIES; i++)
    ((float *)coo.values)[i] = 0.1F * draw(9), coo.rows[i] = draw(SIDE), coo.columns[i] = draw(SIDE);
  lg_view dense = draw_tensor((lg_type){LG_FLOAT32, 0, 2, {SIDE, SIDE}}, 0.7);
  check_same_bits((kernel){lg_run_sparse_matmul, prepare_sparse, NULL}, (lg_view){.data = block}, dense,
                  dense.type);
  free(block), free(dense.data);
}

// Scratch memory starts as NaNs here, and has its exact size.
static void check_attention(int32_t heads, int32_t queries, int32_t keys, int32_t width, bool backward) {
  lg_view q = draw_tensor((lg_type){LG_FLOAT32, 0, 3, {heads, queries, width}}, 0.1);
  lg_view k = draw_tensor((lg_type){LG_FLOAT32, 0, 3, {heads, keys, width}}, 0.3);
  lg_view in[] = {q, k, k, lg_view_of(&(lg_type){.dtype = LG_BOOL}, &(bool){true}), q};
  size_t count = lg_size(&q.type) + (backward ? 2 * lg_size(&k.type) : 0);
  float *alone = NULL;
  for (int threads = 1; threads <= THREADS; threads += THREADS - 1) {
    lg_use_threads(threads, true);
    float *results = exact_buffer(count * sizeof(float)), *sums = results + lg_size(&q.type);
    lg_view later[] = {lg_view_of(&k.type, sums),
                       lg_view_of(&k.type, backward ? sums + lg_size(&k.type) : NULL)};
    lg_call call = {.in = in, .count = 4 + backward, .out = lg_view_of(&q.type, results), .later_out = later};
    call.attributes = (lg_attributes){(double[]){true, true, 1}, 3};
    lg_pool pool = {0};
    REQUIRE(lg_prepare_attention(&call, &pool) == LG_OK, "%s", lg_last_error()->message);
    run_call(&call, lg_run_attention, &pool, false);
    for (size_t i = 0; alone && i < count; i++)
      REQUIRE(alone[i] == results[i], "element %zu, with %d queries and %d keys", i, queries, keys);
    free(alone);
    alone = results;
  }
  free(alone), free(q.data), free(k.data);
}

int main(void) {
  static int numbers[THREADS];
  for (int worker = 1; worker < THREADS; worker++) {
    pthread_t thread;
    numbers[worker] = worker;
    REQUIRE(!pthread_create(&thread, NULL, serve, &numbers[worker]) && !pthread_detach(thread), "worker %d",
            worker);
  }
  for (int threads = 2; threads <= THREADS; threads++) {
    lg_use_threads(threads, threads % 2 == 0);
    check_every_task_runs_once(3000);
  }
  check_sleepers_wake();
  for (int transposed = 0; transposed < 2; transposed++) {
    check_matmul(1, 261, 130, 131, transposed);
    check_matmul(1, 1, 700, 1001, transposed);
    check_matmul(1, 6, 400, 777, transposed);
    check_matmul(1, 1501, 500, 1, transposed);
    check_matmul(1, 9, 20000, 9, transposed);
    check_matmul(37, 33, 35, 31, transposed);
  }
  for (int backward = 0; backward < 2; backward++) {
    check_attention(1, 520, 512, 5, backward);
    check_attention(2, 70, 3, 300, backward);
    check_attention(3, 1, 2100, 40, backward);
    check_attention(1, 9, 1100, 70, backward);
    check_attention(5, 2, 1, 1, backward);
  }
  check_windows(10, 1);
  check_windows(30, 30);
  check_sparse();
  return 0;
}
