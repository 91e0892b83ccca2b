#include "cpu/axes.h"

enum { ELEMENTS_PER_TASK = 32768 };

lg_span lg_span_of(const lg_type *type, uint32_t axes, bool must_be_last) {
  lg_span span = {1, 1, 1, axes, false};
  for (int axis = 0; axis < type->rank; axis++) {
    size_t dim = (size_t)type->dims[axis];
    if (dim == 1) continue;
    if (axes >> axis & 1) {
      span.reordered |= span.inner != 1;
      span.length *= dim;
    } else if (span.length == 1) span.outer *= dim;
    else span.inner *= dim;
  }
  span.reordered |= must_be_last && span.inner != 1;
  if (span.reordered) {
    span.outer *= span.inner;
    span.inner = 1;
  }
  return span;
}

static lg_view with_axes_last(const lg_view *tensor, uint32_t axes) {
  lg_view view = *tensor;
  int placed = 0;
  for (uint32_t chosen = 0; chosen <= 1; chosen++) {
    for (int axis = 0; axis < tensor->type.rank; axis++) {
      if ((axes >> axis & 1) != chosen) continue;
      view.type.dims[placed] = tensor->type.dims[axis];
      view.strides[placed++] = tensor->strides[axis];
    }
  }
  return view;
}

void lg_reorder(void *reordered, const lg_view *tensor, uint32_t axes) {
  lg_view from = with_axes_last(tensor, axes);
  lg_view to = lg_view_of(&from.type, reordered);
  lg_copy_view(&to, &from);
}

void lg_restore_order(const lg_view *tensor, void *reordered, uint32_t axes) {
  lg_view to = with_axes_last(tensor, axes);
  lg_view from = lg_view_of(&to.type, reordered);
  lg_copy_view(&to, &from);
}

size_t lg_slices_per_task(const lg_span *span) {
  // A multiple of the lane group, so that kernels that work across short rows stay on their fast path.
  size_t slices = ELEMENTS_PER_TASK / lg_max_size(1, span->length * span->inner);
  return slices > LG_LANE_GROUP ? slices - slices % LG_LANE_GROUP : lg_max_size(1, slices);
}
