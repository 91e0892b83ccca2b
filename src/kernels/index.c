#include "kernels/index.h"

#include <string.h>

static size_t table_row(const lg_indexing *indexing, size_t slice, size_t i) {
  int64_t index = indexing->index_dtype == LG_INT32 ? ((const int32_t *)indexing->indices)[i]
                                                    : ((const int64_t *)indexing->indices)[i];
  return slice * indexing->length + (size_t)(index < 0 ? index + (int64_t)indexing->length : index);
}

void lg_gather_rows(const lg_indexing *indexing, void *picked, const void *table) {
  size_t bytes = indexing->inner * lg_dtype_size(indexing->dtype);
  char *to = picked;
  for (size_t slice = 0; slice < indexing->outer; slice++) {
    for (size_t i = 0; i < indexing->count; i++, to += bytes) {
      const char *from = (const char *)table + table_row(indexing, slice, i) * bytes;
      // With a constant size, a single element is a load and a store, and no call.
      if (bytes == sizeof(float)) memcpy(to, from, sizeof(float));
      else memcpy(to, from, bytes);
    }
  }
}

static void add_floats(float *restrict sum, const float *restrict more, size_t count) {
  for (size_t i = 0; i < count; i++) sum[i] += more[i];
}

static void add_doubles(double *restrict sum, const double *restrict more, size_t count) {
  for (size_t i = 0; i < count; i++) sum[i] += more[i];
}

void lg_scatter_add_rows(const lg_indexing *indexing, void *table, const void *picked) {
  size_t inner = indexing->inner;
  size_t from = 0;
  for (size_t slice = 0; slice < indexing->outer; slice++) {
    for (size_t i = 0; i < indexing->count; i++, from += inner) {
      size_t to = table_row(indexing, slice, i) * inner;
      if (indexing->dtype == LG_FLOAT32) add_floats((float *)table + to, (const float *)picked + from, inner);
      else add_doubles((double *)table + to, (const double *)picked + from, inner);
    }
  }
}
