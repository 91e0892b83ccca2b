#include "ops/rules.h"

#include <math.h>
#include <string.h>

lg_status lg_read_whole(double value, const char *name, int32_t least, int32_t *out) {
  if (!isfinite(value) || value != floor(value) || value < least) {
    return lg_fail(LG_ERROR_ARGUMENT, "%s must be a whole number of at least %d, got %g", name, least, value);
  }
  if (value > INT32_MAX)
    return lg_fail(LG_ERROR_LIMIT, "%s is %g, over the limit of %d", name, value, INT32_MAX);
  *out = (int32_t)value;
  return LG_OK;
}

lg_status lg_read_size(double value, int32_t *dim) {
  *dim = LG_UNKNOWN;
  if (value < 0) return lg_fail(LG_ERROR_SHAPE, "a size cannot be negative, got %g", value);
  return isnan(value) ? LG_OK : lg_read_whole(value, "a size", 0, dim);
}

lg_status lg_read_dtype(double value, int allowed, lg_dtype *dtype) {
  if (!(value >= 0 && value < LG_DTYPE_COUNT) || value != floor(value)) {
    return lg_fail(LG_ERROR_DTYPE, "%g is not a dtype", value);
  }
  *dtype = (lg_dtype)value;
  return lg_dtype_in(*dtype, allowed) ? LG_OK
                                      : lg_fail(LG_ERROR_DTYPE, "cannot give %s", lg_dtype_name(*dtype));
}

lg_status lg_read_axis(double value, int rank, int *axis) {
  if (value != floor(value))
    return lg_fail(LG_ERROR_ARGUMENT, "an axis must be a whole number, got %g", value);
  int axes = rank == LG_UNKNOWN ? LG_MAX_RANK : rank;
  if (value < -axes || value >= axes)
    return lg_fail(LG_ERROR_SHAPE, "axis %g is out of range for rank %d", value, axes);
  *axis = lg_axis_index(value, axes);
  return LG_OK;
}

lg_status lg_read_axes(lg_attributes axes, int rank, uint32_t *set) {
  *set = 0;
  if (axes.count > LG_MAX_RANK)
    return lg_fail(LG_ERROR_SHAPE, "%d axes are more than any tensor has", axes.count);
  if (rank == 0 && axes.count == 1 && (axes.at[0] == 0 || axes.at[0] == -1)) return LG_OK;
  for (int32_t i = 0; i < axes.count; i++) {
    int axis;
    LG_TRY(lg_read_axis(axes.at[i], rank, &axis));
    if (rank == LG_UNKNOWN) continue;
    if (*set >> axis & 1) return lg_fail(LG_ERROR_SHAPE, "axis %d is named twice", axis);
    *set |= 1U << axis;
  }
  return LG_OK;
}

lg_status lg_read_shape(const lg_inputs *inputs, int32_t first, lg_type *out) {
  LG_TRY(lg_take_rank(out, inputs->cut_short ? LG_UNKNOWN : inputs->attributes.count - first));
  for (int axis = 0; axis < out->rank; axis++)
    LG_TRY(lg_read_size(inputs->attributes.at[first + axis], &out->dims[axis]));
  return LG_OK;
}

void lg_take_shape(lg_type *out, const lg_type *from) {
  out->rank = LG_UNKNOWN;
  lg_merge_shape(out, from);
}

lg_status lg_take_rank(lg_type *out, int rank) {
  if (rank > LG_MAX_RANK)
    return lg_fail(LG_ERROR_LIMIT, "rank %d is over the limit of %d", rank, LG_MAX_RANK);
  out->rank = rank;
  for (int axis = 0; axis < rank; axis++) out->dims[axis] = LG_UNKNOWN;
  return LG_OK;
}

lg_status lg_require_shape(lg_type *type, const lg_type *wanted, const char *name) {
  lg_type given = *type;
  if (lg_merge_shape(type, wanted)) return LG_OK;
  return lg_fail(LG_ERROR_SHAPE, "%s must have shape %S, got %S", name, wanted, &given);
}

lg_status lg_require_integers(const lg_type *type, const char *name) {
  if (lg_dtype_in(type->dtype, LG_INTEGERS)) return LG_OK;
  return lg_fail(LG_ERROR_DTYPE, "%s must be int32 or int64, got %s; convert them with cast", name,
                 lg_dtype_name(type->dtype));
}

lg_status lg_infer_same(const lg_inputs *inputs, lg_type *out) {
  lg_take_shape(out, &inputs->in[0]);
  return LG_OK;
}

lg_status lg_infer_matching(const lg_inputs *inputs, lg_type *out) {
  lg_take_shape(out, &inputs->in[0]);
  for (int32_t i = 1; i < inputs->count; i++) {
    lg_type next = inputs->in[i];
    LG_TRY(lg_require_shape(&next, out, "every input"));
    lg_take_shape(out, &next);
  }
  return LG_OK;
}

lg_status lg_infer_broadcast(const lg_inputs *inputs, lg_type *out) {
  for (int32_t i = 0; i < inputs->count; i++) {
    lg_type so_far = *out;
    if (lg_broadcast_shape(out, &inputs->in[i])) continue;
    return lg_fail(LG_ERROR_SHAPE,
                   "cannot broadcast %S with %S; counting from the last axis, sizes must be equal or 1",
                   &so_far, &inputs->in[i]);
  }
  return LG_OK;
}

lg_status lg_infer_backward(const lg_inputs *inputs, lg_status (*forward)(const lg_inputs *, lg_type *),
                            lg_type *out) {
  const lg_type *like = &inputs->in[inputs->count - 1];
  lg_type forward_types[2] = {*like, inputs->in[1]};
  lg_inputs forward_inputs = *inputs;
  forward_inputs.in = forward_types;
  forward_inputs.count = inputs->count - 1;
  lg_type result = {.dtype = out->dtype};
  LG_TRY(forward(&forward_inputs, &result));
  lg_type upstream = inputs->in[0];
  lg_take_shape(out, like);
  return lg_require_shape(&upstream, &result, "the gradient");
}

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

lg_status lg_check_indices(const lg_view *indices, const char *name, int32_t least, int32_t length) {
  bool narrow = indices->type.dtype == LG_INT32;
  for (size_t i = 0, count = lg_size(&indices->type); i < count; i++) {
    int64_t index = narrow ? ((const int32_t *)indices->data)[i] : ((const int64_t *)indices->data)[i];
    if (index >= least && index < length) continue;
    return lg_fail(LG_ERROR_ARGUMENT, "%s %g, at position %d, is out of range for a size of %d", name,
                   (double)index, (int)i, length);
  }
  return LG_OK;
}
