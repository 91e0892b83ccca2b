// Seeing a tensor as [outer, length, inner], where `length` spans a chosen set of axes.
#ifndef LG_CPU_AXES_H
#define LG_CPU_AXES_H

#include "kernels/elementwise/program.h"
#include "ops/rules.h"

typedef struct lg_span {
  size_t outer, length, inner;
  uint32_t axes;
  bool reordered; // the span describes a copy that has the chosen axes last
} lg_span;

// Axes that are not neighbours, or that must be last and are not, need the reordered copy.
lg_span lg_span_of(const lg_type *type, uint32_t axes, bool must_be_last);
// Copy a contiguous tensor to and from its reordered form.
void lg_reorder(void *reordered, const lg_view *tensor, uint32_t axes);
void lg_restore_order(const lg_view *tensor, void *reordered, uint32_t axes);

// Splits `outer` into tasks of a size worth giving to a thread. Returns the slices in each.
size_t lg_slices_per_task(const lg_span *span);

#endif
