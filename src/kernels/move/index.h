// Moving rows by index between [outer, length, inner] and [outer, count, inner].
#ifndef LG_KERNELS_MOVE_INDEX_H
#define LG_KERNELS_MOVE_INDEX_H

#include "tensor/type.h"

typedef struct lg_indexing {
  lg_dtype dtype;
  lg_dtype index_dtype;
  const void *indices; // already checked to be from -length to length - 1
  size_t outer, length, count, inner;
} lg_indexing;

// The row of the table, counted over all its slices, that pick i of a slice names.
static inline size_t lg_table_row(const lg_indexing *indexing, size_t slice, size_t i) {
  int64_t index = indexing->index_dtype == LG_INT32 ? ((const int32_t *)indexing->indices)[i]
                                                    : ((const int64_t *)indexing->indices)[i];
  return slice * indexing->length + (size_t)(index < 0 ? index + (int64_t)indexing->length : index);
}

void lg_gather_rows(const lg_indexing *indexing, void *picked, const void *table);
// Floats only. To each row of `table`, adds `factor` times the sum of the rows that were picked from it.
// Rows that were not picked cost nothing.
void lg_scatter_add_rows(const lg_indexing *indexing, void *table, const void *picked, double factor,
                         void *scratch);
size_t lg_scatter_scratch_bytes(const lg_indexing *indexing);
// The same for integers, which add up exactly in any order.
void lg_scatter_add_integers(const lg_indexing *indexing, void *table, const void *picked);

#endif
