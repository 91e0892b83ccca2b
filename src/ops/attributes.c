#include "ops/attributes.h"

#include <math.h>

lg_status lg_read_whole(double value, const char *name, int32_t least, int32_t *out) {
  if (!isfinite(value) || value != floor(value) || value < least) {
    return lg_fail(LG_ERROR_ARGUMENT, "%s must be a whole number of at least %d, got %g", name, least, value);
  }
  if (value > INT32_MAX) {
    return lg_fail(LG_ERROR_LIMIT, "%s is %g, over the limit of %d", name, value, INT32_MAX);
  }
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
  if (value != floor(value)) {
    return lg_fail(LG_ERROR_ARGUMENT, "an axis must be a whole number, got %g", value);
  }
  int axes = rank == LG_UNKNOWN ? LG_MAX_RANK : rank;
  if (value < -axes || value >= axes) {
    return lg_fail(LG_ERROR_SHAPE, "axis %g is out of range for rank %d", value, axes);
  }
  *axis = lg_axis_index(value, axes);
  return LG_OK;
}

lg_status lg_read_axes(lg_attributes axes, int rank, uint32_t *set) {
  *set = 0;
  if (axes.count > LG_MAX_RANK) {
    return lg_fail(LG_ERROR_SHAPE, "%d axes are more than any tensor has", axes.count);
  }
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
