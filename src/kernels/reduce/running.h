// Running totals along an axis: at each step, total = total * factor + term.
#ifndef LG_KERNELS_REDUCE_RUNNING_H
#define LG_KERNELS_REDUCE_RUNNING_H

#include "tensor/type.h"

// All tensors are [outer, length, inner]. A sum has no factors, and a product no terms. Only floats may have
// both.
typedef struct lg_running {
  lg_dtype dtype;
  bool reverse;
  bool exclusive; // each result is the total before its step
  size_t outer, length, inner;
  const void *factors, *terms;
  void *out;
} lg_running;

void lg_run_totals(const lg_running *running);

#endif
