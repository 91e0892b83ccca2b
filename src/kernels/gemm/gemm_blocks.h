// What planning a product and running it must agree on.
#ifndef LG_KERNELS_GEMM_GEMM_BLOCKS_H
#define LG_KERNELS_GEMM_GEMM_BLOCKS_H

#include "kernels/gemm/gemm.h"
#include "kernels/gemm/tiles.h"

// The rows of A that are packed at a time, and the length of one piece of a dot product.
enum { ROW_BLOCK = 16, DOTS_DEPTH = 1024 };

static inline size_t panel_width(size_t size) {
  return size == sizeof(float) ? LG_PANEL_BYTES / sizeof(float) : LG_PANEL_BYTES / sizeof(double);
}

static inline lg_gemm transpose(const lg_gemm *gemm) {
  lg_gemm other = *gemm;
  other.m = gemm->n;
  other.a_row = gemm->b_column;
  other.a_column = gemm->b_row;
  other.n = gemm->m;
  other.b_row = gemm->a_column;
  other.b_column = gemm->a_row;
  other.c_row = (ptrdiff_t)lg_dtype_size(gemm->dtype);
  return other;
}

#endif
