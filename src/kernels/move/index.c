#include "kernels/move/index.h"

#include <string.h>

#include "base/memory.h"

enum { SUMS_AT_ONCE = 64, END_OF_CHAIN = -1 };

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

// The picks of one table row form a chain: first[row], next[first[row]], and so on, in their own order.
static void chain_picks(const lg_indexing *indexing, int32_t *first, int32_t *next) {
  for (size_t row = 0; row < indexing->length; row++) first[row] = END_OF_CHAIN;
  for (size_t pick = indexing->count; pick-- > 0;) {
    size_t row = table_row(indexing, 0, pick);
    next[pick] = first[row];
    first[row] = (int32_t)pick;
  }
}

// Sums in float64, since one row may be picked a million times.
static void sum_floats(float *row, const float *picked, size_t inner, int32_t first, const int32_t *next) {
  for (size_t column = 0; column < inner; column += SUMS_AT_ONCE) {
    size_t width = lg_min_size(SUMS_AT_ONCE, inner - column);
    double sums[SUMS_AT_ONCE];
    const float *more = picked + (size_t)first * inner + column;
    for (size_t i = 0; i < width; i++) sums[i] = 0.0 + more[i];
    for (int32_t pick = next[first]; pick != END_OF_CHAIN; pick = next[pick]) {
      more = picked + (size_t)pick * inner + column;
      for (size_t i = 0; i < width; i++) sums[i] += more[i];
    }
    for (size_t i = 0; i < width; i++) row[column + i] = (float)sums[i];
  }
}

static void sum_doubles(double *restrict row, const double *restrict picked, size_t inner, int32_t first,
                        const int32_t *next) {
  for (int32_t pick = first; pick != END_OF_CHAIN; pick = next[pick]) {
    for (size_t i = 0; i < inner; i++) row[i] += picked[(size_t)pick * inner + i];
  }
}

size_t lg_scatter_scratch_bytes(const lg_indexing *indexing) {
  return (indexing->length + indexing->count) * sizeof(int32_t);
}

void lg_scatter_add_rows(const lg_indexing *indexing, void *table, const void *picked, void *scratch) {
  size_t inner = indexing->inner;
  int32_t *first = scratch;
  int32_t *next = first + indexing->length;
  chain_picks(indexing, first, next);
  memset(table, 0, indexing->outer * indexing->length * inner * lg_dtype_size(indexing->dtype));
  for (size_t slice = 0; slice < indexing->outer; slice++) {
    size_t from = slice * indexing->count * inner;
    for (size_t row = 0; row < indexing->length; row++) {
      if (first[row] == END_OF_CHAIN) continue;
      size_t to = (slice * indexing->length + row) * inner;
      if (indexing->dtype == LG_FLOAT32) {
        sum_floats((float *)table + to, (const float *)picked + from, inner, first[row], next);
      } else {
        sum_doubles((double *)table + to, (const double *)picked + from, inner, first[row], next);
      }
    }
  }
}
