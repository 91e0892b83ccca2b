// Reductions along the middle axis of a contiguous [outer, length, inner] block.
#ifndef LG_KERNELS_REDUCE_REDUCE_H
#define LG_KERNELS_REDUCE_REDUCE_H

#include "tensor/type.h"

typedef enum lg_reduction {
  LG_REDUCE_SUM,
  LG_REDUCE_PROD,
  LG_REDUCE_MAX, // these four never get a length of 0
  LG_REDUCE_MIN,
  LG_REDUCE_ARG_MAX, // these two write int32
  LG_REDUCE_ARG_MIN,
  LG_REDUCE_MEAN,
  LG_REDUCE_NORM,
  LG_REDUCE_LOG_SUM_EXP,
} lg_reduction;

// Writes [outer, inner]. Each outer slice is independent, so a caller may split the work there.
void lg_reduce(lg_reduction reduction, lg_dtype dtype, void *out, const void *in, size_t outer, size_t length,
               size_t inner);

#endif
