// The products that the tiles do not suit: those of integers, and batches of tiny matrices.
#ifndef LG_KERNELS_GEMM_UNTILED_H
#define LG_KERNELS_GEMM_UNTILED_H

#include "kernels/gemm/gemm.h"

// Integers wrap.
void lg_multiply_integers(const lg_gemm *gemm, const lg_gemm_part *part);

// Products whose operands lie these many bytes apart, and whose results follow one another.
typedef struct lg_gemm_batch {
  size_t count;
  ptrdiff_t a_stride, b_stride;
} lg_gemm_batch;

// Whether a planned product would be over before the tiles were set up.
bool lg_is_tiny_product(const lg_gemm *gemm);
// Computes the same part of each product, and never accumulates.
void lg_multiply_tiny(const lg_gemm *gemm, const lg_gemm_part *part, lg_gemm_batch batch);

#endif
