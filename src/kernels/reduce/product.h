// Products whose partial results can neither overflow nor underflow, and their derivatives. Floats only.
#ifndef LG_KERNELS_REDUCE_PRODUCT_H
#define LG_KERNELS_REDUCE_PRODUCT_H

#include "tensor/type.h"

// The `length` elements of a tensor at `first`, `first + step` and so on.
typedef struct lg_line {
  lg_dtype dtype;
  size_t first, step, length;
} lg_line;

double lg_line_product(const void *x, lg_line line);

// Gives each element the product of the others, differentiated once along each direction. in[0] is x, and
// the directions follow it.
void lg_line_product_gradient(void *out, const void *const *in, int directions, lg_line line, void *scratch);
double lg_product_gradient_scratch_bytes(size_t length, int directions);

#endif
