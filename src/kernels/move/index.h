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

void lg_gather_rows(const lg_indexing *indexing, void *picked, const void *table);
// Floats only. To each row of `table`, adds `factor` times the sum of the rows that were picked from it.
// Rows that were not picked cost nothing.
void lg_scatter_add_rows(const lg_indexing *indexing, void *table, const void *picked, double factor,
                         void *scratch);
size_t lg_scatter_scratch_bytes(const lg_indexing *indexing);

#endif
