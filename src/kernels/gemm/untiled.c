#include "kernels/gemm/untiled.h"

#include "base/memory.h"
#include "kernels/gemm/pack.h"

enum {
  TINY_MULTIPLY_ADDS = 128,
  // Integer products take this much of the shared axis at a time, and copy this many scattered columns of B.
  DEPTH = 128,
  COLUMNS = 32,
  DOTS_MIN_DEPTH = 16,
};

#define LG_TEMPLATE "kernels/gemm/untiled.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

void lg_multiply_integers(const lg_gemm *gemm, const lg_gemm_part *part) {
  (gemm->dtype == LG_INT32 ? multiply_i32 : multiply_i64)(gemm, part);
}

bool lg_is_tiny_product(const lg_gemm *gemm) {
  double multiply_adds = (double)gemm->m * (double)gemm->n * (double)gemm->k;
  return multiply_adds <= TINY_MULTIPLY_ADDS && !gemm->dots && gemm->b_packing != LG_PREPACKED;
}

void lg_multiply_tiny(const lg_gemm *gemm, const lg_gemm_part *part, lg_gemm_batch batch) {
  static void (*const squares[])(const lg_gemm *, const lg_gemm_part *, lg_gemm_batch) = {
      [LG_FLOAT32] = square_f32, [LG_FLOAT64] = square_f64, [LG_INT32] = square_i32, [LG_INT64] = square_i64};
  for (size_t row = 0; row < part->m; row += 2) {
    for (size_t column = 0; column < part->n; column += 2) {
      lg_gemm_part corner = {part->a + (ptrdiff_t)row * gemm->a_row,
                             part->b + (ptrdiff_t)column * gemm->b_column,
                             part->c + (ptrdiff_t)row * gemm->c_row + column * lg_dtype_size(gemm->dtype),
                             part->m - row,
                             part->n - column,
                             part->k,
                             false};
      squares[gemm->dtype](gemm, &corner, batch);
    }
  }
}
