// Turns a matmul of any rank into matrix products, and shares them among threads.
#include <string.h>

#include "cpu/packing.h"
#include "cpu/parallel.h"
#include "cpu/products.h"
#include "kernels/gemm/gemm.h"
#include "kernels/gemm/untiled.h"
#include "kernels/window/conv.h"

enum {
  // A smaller task would take longer to hand to another thread than to do.
  TASK_MULTIPLY_ADDS = 1 << 19,
  TASKS_PER_THREAD = 4,
  // Tasks that share columns each pack B again, and those that share rows each read A again. Sides this long
  // make that cheap.
  MIN_TASK_SIDE = 128,
  TASK_ROWS = 512,
  // About this much of the result is finished at a time, while it is still in cache.
  RANGE_ELEMENTS = 1 << 14,
  // A longer shared axis is cut into spans whose results are added in float64. The cuts follow from the
  // shapes alone, so the threads may share them without changing a bit.
  SPAN_DEPTH = 8192,
  PARTIAL_BYTES = 16 << 20,
};

typedef struct batch_axis {
  size_t size;
  ptrdiff_t a_stride, b_stride; // in bytes
} batch_axis;

typedef struct matmul {
  lg_gemm gemm;
  const char *prepacked;
  size_t batch; // products, which are numbered by `axes`, the innermost first
  int axis_count;
  size_t elements;
  // Each task takes this much of each axis.
  size_t task_batch, task_rows, task_columns, task_depth;
  size_t batch_parts, row_parts, column_parts, spans;
  batch_axis axes[LG_MAX_RANK];
} matmul;

static size_t parts_of(size_t total, size_t part) {
  return (total + part - 1) / part; // NOLINT(clang-analyzer-core.DivideZero): no size here is 0
}

// The stride in bytes of an axis counted from the end: `otherwise` if it is missing or has one element.
static ptrdiff_t stride_from_end(const lg_view *view, int from_end, ptrdiff_t otherwise) {
  int axis = view->type.rank - from_end;
  if (axis < 0 || view->type.dims[axis] <= 1) return otherwise;
  return view->strides[axis] * (ptrdiff_t)lg_dtype_size(view->type.dtype);
}

static void read_matrices(lg_gemm *gemm, const lg_view *a, const lg_view *b) {
  ptrdiff_t size = (ptrdiff_t)lg_dtype_size(a->type.dtype);
  bool b_is_vector = b->type.rank == 1;
  gemm->dtype = a->type.dtype;
  gemm->m = a->type.rank == 1 ? 1 : (size_t)lg_dim(&a->type, -2);
  gemm->k = (size_t)lg_dim(&a->type, -1);
  gemm->n = b_is_vector ? 1 : (size_t)lg_dim(&b->type, -1);
  gemm->a_row = stride_from_end(a, 2, size);
  gemm->a_column = stride_from_end(a, 1, size);
  gemm->b_row = stride_from_end(b, b_is_vector ? 1 : 2, size);
  gemm->b_column = b_is_vector ? size : stride_from_end(b, 1, size);
  gemm->c_row = (ptrdiff_t)gemm->n * size;
}

// Returns whether every product uses the same B.
static bool read_batch(matmul *plan, const lg_view *a, const lg_view *b, const lg_type *out) {
  lg_gemm *gemm = &plan->gemm;
  int batch_rank = (a->type.rank > b->type.rank ? a->type.rank : b->type.rank) - 2;
  bool one_b = true;
  plan->batch = 1;
  for (int inner = 0; inner < batch_rank; inner++) {
    batch_axis axis = {(size_t)out->dims[batch_rank - 1 - inner], stride_from_end(a, inner + 3, 0),
                       stride_from_end(b, inner + 3, 0)};
    if (axis.size == 1) continue;
    // Matrices that follow one another and meet the same B are one taller matrix.
    if (!plan->axis_count && !axis.b_stride &&
        (gemm->m == 1 || axis.a_stride == (int64_t)gemm->m * gemm->a_row)) {
      if (gemm->m == 1) gemm->a_row = axis.a_stride;
      gemm->m *= axis.size;
      continue;
    }
    plan->axes[plan->axis_count++] = axis;
    plan->batch *= axis.size;
    one_b = one_b && !axis.b_stride;
  }
  return one_b;
}

static void plan_tasks(matmul *plan) {
  const lg_gemm *gemm = &plan->gemm;
  size_t m = gemm->m, n = gemm->n, threads = (size_t)lg_thread_count();
  size_t room = 1 + PARTIAL_BYTES / lg_dtype_size(gemm->dtype) / plan->elements;
  plan->task_depth = lg_is_float(gemm->dtype) ? lg_max_size(SPAN_DEPTH, parts_of(gemm->k, room)) : gemm->k;
  plan->spans = parts_of(gemm->k, plan->task_depth);

  // Reading B costs about as much as two more rows would.
  double worth = (double)plan->batch * (double)(m + 2) * (double)n * (double)gemm->k / TASK_MULTIPLY_ADDS;
  size_t wanted = threads == 1 ? 1 : threads * TASKS_PER_THREAD;
  if (worth < (double)wanted) wanted = worth < 1 ? 1 : (size_t)worth;
  plan->task_batch = lg_max_size(1, lg_min_size(RANGE_ELEMENTS / (m * n), plan->batch / wanted));
  plan->batch_parts = parts_of(plan->batch, plan->task_batch);

  size_t pieces = parts_of(wanted, plan->batch_parts * plan->spans), needed = lg_min_size(pieces, threads);
  size_t row_parts = parts_of(m, lg_max_size(TASK_ROWS, RANGE_ELEMENTS / n));
  size_t column_parts = lg_max_size(1, lg_min_size(pieces / row_parts, n / MIN_TASK_SIDE));
  row_parts = lg_max_size(row_parts, lg_min_size(pieces / column_parts, m / MIN_TASK_SIDE));
  // A few tasks must divide evenly among the threads, or some would wait for the last.
  if (row_parts * column_parts % needed) {
    if (n >= m) column_parts = lg_round_up(column_parts, needed);
    else row_parts = lg_round_up(row_parts, needed);
  }
  plan->task_rows = plan->task_batch > 1 ? m : lg_round_up(parts_of(m, row_parts), 4);
  plan->task_columns = lg_round_up(parts_of(n, column_parts), LG_GEMM_COLUMN_UNIT);
  plan->row_parts = parts_of(m, plan->task_rows);
  plan->column_parts = parts_of(n, plan->task_columns);
}

lg_status lg_prepare_matmul(lg_call *call, lg_pool *pool) {
  matmul *plan = call->state = lg_pool_alloc(pool, 1, sizeof *plan);
  if (!plan) return LG_ERROR_MEMORY;
  const lg_view *a = &call->in[0], *b = &call->in[1];
  lg_gemm *gemm = &plan->gemm;
  read_matrices(gemm, a, b);
  plan->elements = lg_size(&call->out.type);
  if (!gemm->k || !plan->elements) return LG_OK;

  bool one_b = read_batch(plan, a, b, &call->out.type);
  lg_gemm_plan(gemm, one_b && b->data);
  if (gemm->prepacked_bytes) {
    plan->prepacked = lg_packed_constant(gemm, b->data, 1, 0, pool);
    if (!plan->prepacked) return LG_ERROR_MEMORY;
  }
  plan_tasks(plan);
  call->worker_bytes = gemm->scratch_bytes;
  call->shared_bytes = (plan->spans - 1) * lg_bytes(&call->out.type);
  return LG_OK;
}

static bool tasks_finish_their_rows(const matmul *plan) {
  return plan->spans == 1 && plan->column_parts == 1;
}

// Takes the next digit off an index that counts through several axes.
static size_t next_digit(size_t *index, size_t base) {
  if (!*index) return 0;
  size_t digit = *index % base;
  *index /= base;
  return digit;
}

static void multiply(const void *context, size_t task, int worker) {
  const lg_call *call = context;
  const matmul *plan = call->state;
  const lg_gemm *gemm = &plan->gemm;
  size_t column = next_digit(&task, plan->column_parts) * plan->task_columns;
  size_t row = next_digit(&task, plan->row_parts) * plan->task_rows;
  size_t first = next_digit(&task, plan->batch_parts) * plan->task_batch;
  size_t span = task, depth = span * plan->task_depth, size = lg_dtype_size(gemm->dtype);
  size_t end = lg_min_size(first + plan->task_batch, plan->batch);

  const char *a =
      (const char *)call->in[0].data + (ptrdiff_t)row * gemm->a_row + (ptrdiff_t)depth * gemm->a_column;
  const char *b = plan->prepacked ? plan->prepacked : call->in[1].data;
  b += lg_gemm_b_offset(gemm, depth, column);
  char *out = span ? call->shared_scratch + (span - 1) * plan->elements * size : call->out.data;
  lg_gemm_part part = {.m = lg_min_size(gemm->m - row, plan->task_rows),
                       .n = lg_min_size(gemm->n - column, plan->task_columns),
                       .k = lg_min_size(gemm->k - depth, plan->task_depth)};
  bool tiny = plan->batch > 1 && lg_is_tiny_product(gemm);
  for (size_t product = first, count = 1; product < end; product += count) {
    part.a = a;
    part.b = b;
    part.c = out + ((product * gemm->m + row) * gemm->n + column) * size;
    size_t rest = product;
    for (const batch_axis *axis = plan->axes; rest; axis++) {
      ptrdiff_t index = (ptrdiff_t)next_digit(&rest, axis->size);
      part.a += index * axis->a_stride;
      part.b += index * axis->b_stride;
    }
    if (tiny) {
      const batch_axis *inner = plan->axes;
      count = lg_min_size(end - product, inner->size - product % inner->size);
      lg_multiply_tiny(gemm, &part, (lg_gemm_batch){count, inner->a_stride, inner->b_stride});
    } else lg_gemm_run(gemm, &part, lg_worker_scratch(call, worker));
  }
  if (!tasks_finish_their_rows(plan)) return;
  lg_finish_range(call, (first * gemm->m + row) * gemm->n, ((end - 1) * gemm->m + row + part.m) * gemm->n,
                  worker);
}

static void finish(const void *context, size_t task, int worker) {
  const lg_call *call = context;
  const matmul *plan = call->state;
  size_t begin = task * RANGE_ELEMENTS, length = lg_min_size(plan->elements - begin, RANGE_ELEMENTS);
  size_t size = lg_dtype_size(plan->gemm.dtype);
  char *out = (char *)call->out.data + begin * size;
  if (!plan->spans) memset(out, 0, length * size);
  if (plan->spans > 1) {
    lg_add_partials(out, call->shared_scratch + begin * size, plan->elements * size, plan->spans - 1, length,
                    plan->gemm.dtype);
  }
  lg_finish_range(call, begin, begin + length, worker);
}

lg_status lg_run_matmul(const lg_call *call) {
  const matmul *plan = call->state;
  lg_parallel_for(plan->spans * plan->batch_parts * plan->row_parts * plan->column_parts, multiply, call);
  if (!tasks_finish_their_rows(plan)) lg_parallel_for(parts_of(plan->elements, RANGE_ELEMENTS), finish, call);
  return LG_OK;
}
