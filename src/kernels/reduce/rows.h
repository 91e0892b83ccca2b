// Network kernels that work on each contiguous row of floats while it is in cache.
#ifndef LG_KERNELS_REDUCE_ROWS_H
#define LG_KERNELS_REDUCE_ROWS_H

#include "tensor/type.h"

typedef struct lg_rows {
  lg_dtype dtype;
  lg_dtype b_dtype; // int32 or int64 when `b` has one class label a row, already checked to be in range
  size_t count;
  size_t length; // may be 0
  double epsilon;
  const void *a;
  const void *b;
  void *out; // overlaps no input
} lg_rows;

typedef void (*lg_row_kernel)(const lg_rows *rows);

void lg_rows_softmax(const lg_rows *rows);
void lg_rows_log_softmax(const lg_rows *rows);
// a is the upstream gradient, b the softmax.
void lg_rows_softmax_gradient(const lg_rows *rows);
// a is the logits, b the labels. Writes one loss a row; a label of 0 ignores its logit, even -Infinity.
void lg_rows_cross_entropy(const lg_rows *rows);
// softmax(a) * sum(b) - b
void lg_rows_cross_entropy_gradient(const lg_rows *rows);
void lg_rows_layer_norm(const lg_rows *rows);
// a is the upstream gradient, b the layer norm's input.
void lg_rows_layer_norm_gradient(const lg_rows *rows);

#endif
