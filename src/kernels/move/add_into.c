#include "kernels/move/add_into.h"

#include "kernels/move/copy.h"

static void add_floats(float *restrict to, ptrdiff_t step, const float *restrict from, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++) to[i * step] += from[i];
}

static void add_doubles(double *restrict to, ptrdiff_t step, const double *restrict from, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++) to[i * step] += from[i];
}

void lg_add_into_view(const lg_view *to, const void *from) {
  lg_layout layout = lg_layout_of(to);
  int last = layout.rank - 1;
  int32_t index[LG_MAX_RANK] = {0};
  ptrdiff_t at = 0;
  for (size_t done = 0, size = lg_size(&to->type); done < size; done += (size_t)layout.dims[last]) {
    if (to->type.dtype == LG_FLOAT32)
      add_floats((float *)to->data + at, layout.strides[last], (const float *)from + done, layout.dims[last]);
    else
      add_doubles((double *)to->data + at, layout.strides[last], (const double *)from + done,
                  layout.dims[last]);
    // On to the next row, as an odometer counts.
    for (int axis = last - 1; axis >= 0; axis--) {
      at += layout.strides[axis];
      if (++index[axis] < layout.dims[axis]) break;
      at -= (ptrdiff_t)index[axis] * layout.strides[axis];
      index[axis] = 0;
    }
  }
}
