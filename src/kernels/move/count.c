// Scattering integers, as a histogram does.
#include "kernels/move/index.h"

void lg_scatter_add_integers(const lg_indexing *indexing, void *table, const void *picked) {
  size_t inner = indexing->inner;
  for (size_t pick = 0, from = 0; pick < indexing->outer * indexing->count; pick++) {
    size_t to = lg_table_row(indexing, pick / indexing->count, pick % indexing->count) * inner;
    for (size_t end = from + inner; from < end; from++, to++) {
      if (indexing->dtype == LG_INT32) ((uint32_t *)table)[to] += ((const uint32_t *)picked)[from];
      else ((uint64_t *)table)[to] += ((const uint64_t *)picked)[from];
    }
  }
}
