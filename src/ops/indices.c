#include "ops/indices.h"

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
