// Each kernel is written once, for a "strip": either one long row, or LANES short rows turned on their side.
// Either way, a fold gives each lane the result for its own row.
#include "kernels/reduce/rows.h"

#include "kernels/reduce/fold.h"
#include "kernels/reduce/rescaled_norm.h"

typedef enum row_op {
  SOFTMAX,
  LOG_SOFTMAX,
  SOFTMAX_GRADIENT,
  CROSS_ENTROPY,
  CROSS_ENTROPY_GRADIENT,
  LAYER_NORM,
  LAYER_NORM_GRADIENT,
} row_op;

static bool has_classes(const lg_rows *rows) {
  return lg_dtype_in(rows->b_dtype, LG_INTEGERS);
}

static size_t class_of(const lg_rows *rows, size_t row) {
  return rows->b_dtype == LG_INT32 ? (size_t)((const int32_t *)rows->b)[row]
                                   : (size_t)((const int64_t *)rows->b)[row];
}

#define LG_TEMPLATE "kernels/reduce/rows.inc"
#include "kernels/simd/each_dtype.h"

static void run_rows(row_op op, const lg_rows *rows) {
  if (rows->dtype == LG_FLOAT32) run_rows_f32(op, rows);
  else run_rows_f64(op, rows);
}

void lg_rows_softmax(const lg_rows *rows) {
  run_rows(SOFTMAX, rows);
}

void lg_rows_log_softmax(const lg_rows *rows) {
  run_rows(LOG_SOFTMAX, rows);
}

void lg_rows_softmax_gradient(const lg_rows *rows) {
  run_rows(SOFTMAX_GRADIENT, rows);
}

void lg_rows_cross_entropy(const lg_rows *rows) {
  run_rows(CROSS_ENTROPY, rows);
}

void lg_rows_cross_entropy_gradient(const lg_rows *rows) {
  run_rows(CROSS_ENTROPY_GRADIENT, rows);
}

void lg_rows_layer_norm(const lg_rows *rows) {
  run_rows(LAYER_NORM, rows);
}

void lg_rows_layer_norm_gradient(const lg_rows *rows) {
  run_rows(LAYER_NORM_GRADIENT, rows);
}
