#include "ops/views.h"

#include <string.h>

// A new axis can be a view if it lies within one run of evenly spaced elements of the input.
bool lg_view_reshaped(const lg_view *in, lg_attributes attributes, lg_view *out, ptrdiff_t *offset) {
  (void)attributes;
  *offset = 0;
  lg_layout runs = lg_layout_of(in);
  int64_t stride = 0;
  int32_t left_in_run = 1;
  for (int axis = out->type.rank - 1; axis >= 0; axis--) {
    int32_t dim = out->type.dims[axis];
    if (dim == 1) continue;
    if (left_in_run == 1) {
      left_in_run = runs.dims[--runs.rank];
      stride = runs.strides[runs.rank];
    }
    if (left_in_run % dim) return false;
    out->strides[axis] = (int32_t)stride;
    stride *= dim;
    left_in_run /= dim;
  }
  return true;
}

lg_status lg_run_into_view(const lg_call *call, const lg_op *forward) {
  memset(call->out.data, 0, lg_bytes(&call->out.type));
  lg_view part = {.type = call->in[0].type};
  if (lg_size(&part.type) == 0) return LG_OK;
  ptrdiff_t offset;
  forward->view(&call->out, call->attributes, &part, &offset);
  part.data = (char *)call->out.data + offset * (ptrdiff_t)lg_dtype_size(part.type.dtype);
  lg_copy_view(&part, &call->in[0]);
  return LG_OK;
}
