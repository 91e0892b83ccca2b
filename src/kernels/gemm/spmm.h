// A sparse matrix times a dense one, at a cost that follows the non-zeros.
#ifndef LG_KERNELS_GEMM_SPMM_H
#define LG_KERNELS_GEMM_SPMM_H

#include "tensor/sparse.h"

// Computes rows [begin, end) of `out`. It and `dense` are contiguous, with `width` columns.
// `scratch` is as large as `out`.
void lg_spmm(void *out, void *scratch, const lg_coo *sparse, const void *dense, size_t width, lg_dtype dtype,
             size_t begin, size_t end);

#endif
