// Max and average pooling over NHWC images, a vector of channels at a time.
#ifndef LG_KERNELS_WINDOW_POOL_H
#define LG_KERNELS_WINDOW_POOL_H

#include "tensor/type.h"
#include "tensor/window.h"

typedef enum lg_pooling {
  LG_POOL_MAX,              // out = the maximum of x
  LG_POOL_MAX_SELECT,       // out = `other`, which has x's shape, at x's first maximum
  LG_POOL_MAX_GRADIENT,     // out at x's first maximum += `other`
  LG_POOL_AVERAGE,          // out = the mean of x
  LG_POOL_AVERAGE_GRADIENT, // out, all over the window, += its share of `other`
} lg_pooling;

typedef struct lg_pool_job {
  lg_pooling pooling;
  lg_dtype dtype;
  const lg_window *window;
  const void *x, *other;
  void *out;
} lg_pool_job;

// Visits the windows of output rows [begin, end), which are numbered through the batch.
void lg_pool_rows(const lg_pool_job *job, size_t begin, size_t end);

#endif
