// Copies each matrix of a batch into float64 scratch, eliminates there, and reads off what the op asks for.
#include <math.h>

#include "cpu/products.h"
#include "kernels/linear/eliminate.h"
#include "ops/ops.h"

// No product of a large system packs more than this, and one that did would only be slower.
enum { PRODUCT_BYTES = 384 << 10, SMALL_SYSTEM = 1024 };

// The system's sizes, and the bytes that its cells take.
typedef struct sizes {
  size_t n, sides, cell_bytes;
} sizes;

static sizes sizes_of(const lg_call *call) {
  size_t n = (size_t)lg_dim(&call->in[0].type, -1), sides = call->kind == LG_KIND_inverse ? n : 0;
  if (call->count == 2) sides = call->in[1].type.rank == 1 ? 1 : (size_t)lg_dim(&call->out.type, -1);
  return (sizes){n, sides, lg_round_up(n * (n + sides), LG_LANE_GROUP) * sizeof(double)};
}

static size_t product_bytes(sizes size) {
  return size.cell_bytes > SMALL_SYSTEM * sizeof(double) ? PRODUCT_BYTES : 0;
}

lg_status lg_prepare_linear(lg_call *call, lg_pool *pool) {
  (void)pool;
  sizes size = sizes_of(call);
  if (size.n * (size.n + size.sides) > LG_MAX_TENSOR_BYTES / sizeof(double)) {
    return lg_fail(LG_ERROR_LIMIT, "a linear system is limited to 2 GiB in float64");
  }
  call->shared_bytes = size.cell_bytes + product_bytes(size) + size.n * sizeof(size_t);
  return LG_OK;
}

// Which of an input's matrices serves this place in a batch.
static size_t matrix_at(lg_type input, const lg_type *batch, size_t place) {
  input.rank = input.rank > 2 ? input.rank - 2 : 0;
  lg_view own = lg_view_of(&input, NULL), wide = lg_broadcast_view(&own, batch);
  return (size_t)lg_element_offset(&wide, place);
}

static void load_and_factor(const lg_call *call, const lg_system *system, size_t n, size_t matrix) {
  const lg_view *a = &call->in[0];
  for (size_t i = 0; i < n; i++) {
    if (system->order) system->order[i] = i;
    for (size_t j = 0; j < n; j++) {
      double cell = lg_read(a->data, a->type.dtype, (matrix * n + i) * n + j);
      if (!system->order) cell = cell / 2 + lg_read(a->data, a->type.dtype, (matrix * n + j) * n + i) / 2;
      system->cells[i * system->width + j] = cell;
    }
  }
  if (n && call->kind != LG_KIND_triangular_solve) lg_factor(system, n, (lg_span){0, n});
}

// Without an input, the right-hand sides are the identity.
static void solve(const lg_call *call, const lg_system *system, sizes size, size_t matrix) {
  for (size_t i = 0; i < size.n; i++) {
    for (size_t j = 0, from = (matrix * size.n + system->order[i]) * size.sides; j < size.sides; j++) {
      system->cells[i * system->width + size.n + j] =
          call->count == 2 ? lg_read(call->in[1].data, call->out.type.dtype, from + j)
                           : j == system->order[i];
    }
  }
  lg_span rows = {0, size.n}, sides = {size.n, size.sides};
  bool is_factored = call->kind != LG_KIND_triangular_solve;
  if (is_factored) lg_substitute(system, LG_MULTIPLIERS, rows, sides);
  lg_substitute(system, is_factored || call->attributes.at[0] == 0 ? LG_UPPER : LG_LOWER, rows, sides);
}

// Uses up the factors.
static double log_of_diagonal(double *cells, size_t n) {
  size_t padded = lg_round_up(n, LG_LANE_GROUP);
  for (size_t i = 0; i < padded; i++) cells[i] = i < n ? fabs(cells[i * (n + 1)]) : 1;
  lg_lanes_log[LG_FLOAT64](cells, cells, NULL, NULL, padded);
  double sum = 0;
  for (size_t i = 0; i < n; i++) sum += cells[i];
  return sum;
}

// A symmetric matrix has L = Uᵀ / diag(U), so sharing the diagonal between them gives the Cholesky factor.
static double cholesky_element(const lg_system *system, size_t i, size_t j) {
  const double *row = system->cells + j * system->width;
  return j > i ? 0 : j == i ? sqrt(row[j]) : row[i] / sqrt(row[j]);
}

lg_status lg_run_linear(const lg_call *call) {
  sizes size = sizes_of(call);
  char *spare = call->shared_scratch + size.cell_bytes;
  size_t *order = call->kind == LG_KIND_cholesky ? NULL : (size_t *)(spare + product_bytes(size));
  lg_system system = {(double *)call->shared_scratch, size.n + size.sides, order, spare, product_bytes(size)};
  lg_type batch = call->out.type;
  const lg_type *last = &call->in[call->count - 1].type;
  if (call->kind != LG_KIND_log_det) batch.rank -= last->rank == 1 ? 1 : 2;

  size_t factored = SIZE_MAX, written = 0, columns = size.sides ? size.sides : size.n;
  for (size_t place = 0, count = lg_size(&batch); place < count; place++) {
    // A matrix that several right-hand sides share is factored once.
    size_t matrix = matrix_at(call->in[0].type, &batch, place);
    if (matrix != factored) load_and_factor(call, &system, size.n, matrix);
    factored = matrix;
    if (call->kind == LG_KIND_log_det) {
      lg_write(call->out.data, batch.dtype, place, log_of_diagonal(system.cells, size.n));
      continue;
    }
    if (order) solve(call, &system, size, matrix_at(*last, &batch, place));
    for (size_t i = 0; i < size.n; i++) {
      for (size_t j = 0; j < columns; j++) {
        double element =
            order ? 0 - system.cells[i * system.width + size.n + j] : cholesky_element(&system, i, j);
        lg_write(call->out.data, batch.dtype, written++, element);
      }
    }
  }
  return LG_OK;
}
