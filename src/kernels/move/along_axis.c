#include "kernels/move/along_axis.h"

// Pairs each picked element with its place in the table. It is added to `sums` there, or else copied from
// there.
static void visit(const lg_view *table, const lg_view *indices, int axis, const lg_view *picked,
                  double *sums) {
  const lg_type *shape = &picked->type;
  lg_view line_starts = *table;
  line_starts.type.dims[axis] = 1;
  line_starts = lg_broadcast_view(&line_starts, shape);
  line_starts.strides[axis] = 0;
  lg_view wide = lg_broadcast_view(indices, shape);
  int last = shape->rank - 1;
  ptrdiff_t width = shape->dims[last];
  size_t size = lg_dtype_size(shape->dtype);
  for (size_t at = 0, count = lg_size(shape); at < count;) {
    ptrdiff_t row_start = lg_element_offset(&line_starts, at);
    ptrdiff_t row_indices = lg_element_offset(&wide, at);
    for (ptrdiff_t column = 0; column < width; column++, at++) {
      ptrdiff_t which = row_indices + column * wide.strides[last];
      ptrdiff_t index = wide.type.dtype == LG_INT32 ? ((const int32_t *)wide.data)[which]
                                                    : (ptrdiff_t)((const int64_t *)wide.data)[which];
      if (index < 0) index += table->type.dims[axis];
      ptrdiff_t place = row_start + column * line_starts.strides[last] + index * table->strides[axis];
      if (sums)
        sums[place] += size == 4 ? ((const float *)picked->data)[at] : ((const double *)picked->data)[at];
      else lg_copy_element(picked->data, at, table->data, (size_t)place, size);
    }
  }
}

void lg_take_along_axis(const lg_view *table, const lg_view *indices, int axis, const lg_view *picked) {
  visit(table, indices, axis, picked, NULL);
}

void lg_scatter_along_axis(const lg_view *table, const lg_view *indices, int axis, const lg_view *picked,
                           double *sums) {
  size_t count = lg_size(&table->type);
  memset(sums, 0, count * sizeof(double));
  visit(table, indices, axis, picked, sums);
  for (size_t i = 0; table->type.dtype == LG_FLOAT32 && i < count; i++)
    ((float *)table->data)[i] = (float)sums[i];
}
