// Moving elements between strided layouts.
#ifndef LG_KERNELS_MOVE_COPY_H
#define LG_KERNELS_MOVE_COPY_H

#include "tensor/tensor.h"

// A view's shape and strides with as few axes as possible, and at least one.
typedef struct lg_layout {
  int32_t rank;
  int32_t element_size;
  int32_t dims[LG_MAX_RANK];
  int32_t strides[LG_MAX_RANK];
} lg_layout;

lg_layout lg_layout_of(const lg_view *view);
// Copies `count` elements, from the `begin`th in row-major order, to contiguous memory. A layout that
// repeats along its first axis may be read past its end.
void lg_read_range(void *out, const void *data, const lg_layout *layout, size_t begin, size_t count);
// Copies between two views of one shape and dtype.
void lg_copy_view(const lg_view *to, const lg_view *from);
// Like memcpy, but with no call into the host for a few elements.
void lg_copy_elements(void *out, const void *in, size_t element_size, size_t count);
void lg_fill(void *out, const void *element, size_t element_size, size_t count);

#endif
