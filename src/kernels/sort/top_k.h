// The first k elements of a line in sorted order. Equal elements keep their order, and NaN is the largest.
#ifndef LG_KERNELS_SORT_TOP_K_H
#define LG_KERNELS_SORT_TOP_K_H

#include "tensor/type.h"

// From [outer, length, inner] to two results of [outer, k, inner], with k from 1 to length.
typedef struct lg_ranking {
  lg_dtype dtype;
  bool descending;
  size_t length, k, inner;
  const void *x;
  void *values;
  int32_t *indices;
} lg_ranking;

// `line` is below outer * inner.
void lg_top_k_of_line(const lg_ranking *ranking, size_t line, void *scratch);
uint64_t lg_top_k_scratch_bytes(const lg_ranking *ranking);

#endif
