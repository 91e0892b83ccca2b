// Moving single elements between a table and a tensor that has an index for each of its own.
#ifndef LG_KERNELS_MOVE_ALONG_AXIS_H
#define LG_KERNELS_MOVE_ALONG_AXIS_H

#include <string.h>

#include "tensor/tensor.h"

// With a constant size, an element is a load and a store, and no call.
static inline void lg_copy_element(void *to, size_t at, const void *from, size_t index, size_t size) {
  if (size == 4) memcpy((char *)to + 4 * at, (const char *)from + 4 * index, 4);
  else if (size == 8) memcpy((char *)to + 8 * at, (const char *)from + 8 * index, 8);
  else ((char *)to)[at] = ((const char *)from)[index];
}

// All three views are contiguous, and the indices are checked already. Negative ones count from the end.
void lg_take_along_axis(const lg_view *table, const lg_view *indices, int axis, const lg_view *picked);
// Floats only. Sets each element of the table to the sum of those picked from it. Since there may be a
// million of them, they are added up in `sums`: a float64 for each element, which a float64 table is itself.
void lg_scatter_along_axis(const lg_view *table, const lg_view *indices, int axis, const lg_view *picked,
                           double *sums);

#endif
