#include "kernels/move/index.h"

#include <string.h>

#include "base/memory.h"

enum { SUMS_AT_ONCE = 64, END_OF_CHAIN = -1 };

void lg_gather_rows(const lg_indexing *indexing, void *picked, const void *table) {
  size_t bytes = indexing->inner * lg_dtype_size(indexing->dtype);
  char *to = picked;
  for (size_t slice = 0; slice < indexing->outer; slice++) {
    for (size_t i = 0; i < indexing->count; i++, to += bytes) {
      const char *from = (const char *)table + lg_table_row(indexing, slice, i) * bytes;
      // With a constant size, a single element is a load and a store, and no call.
      if (bytes == sizeof(float)) memcpy(to, from, sizeof(float));
      else memcpy(to, from, bytes);
    }
  }
}

// The picks of one table row form a chain, in their own order. A hash table holds the first pick of each.
typedef struct chains {
  int32_t *first; // by slot
  int32_t *next;  // by pick
  size_t slots;
} chains;

// A small table has a slot for each row. For a large one, half of the slots stay empty.
static size_t slot_count(const lg_indexing *indexing) {
  return lg_min_size(indexing->length, 2 * indexing->count);
}

static int32_t *slot_of(const lg_indexing *indexing, chains picks, size_t row) {
  if (picks.slots == indexing->length) return &picks.first[row];
  size_t slot = (size_t)((uint64_t)(uint32_t)(row * 2654435761U) * picks.slots >> 32);
  while (picks.first[slot] != END_OF_CHAIN && lg_table_row(indexing, 0, (size_t)picks.first[slot]) != row) {
    slot = slot + 1 < picks.slots ? slot + 1 : 0;
  }
  return &picks.first[slot];
}

static chains chain_picks(const lg_indexing *indexing, int32_t *scratch) {
  chains picks = {scratch, scratch + slot_count(indexing), slot_count(indexing)};
  for (size_t slot = 0; slot < picks.slots; slot++) picks.first[slot] = END_OF_CHAIN;
  for (size_t pick = indexing->count; pick-- > 0;) {
    int32_t *first = slot_of(indexing, picks, lg_table_row(indexing, 0, pick));
    picks.next[pick] = *first;
    *first = (int32_t)pick;
  }
  return picks;
}

// Sums in float64, since one row may be picked a million times.
static void add_floats(float *row, const float *picked, size_t inner, int32_t first, const int32_t *next,
                       float factor) {
  for (size_t column = 0; column < inner; column += SUMS_AT_ONCE) {
    size_t width = lg_min_size(SUMS_AT_ONCE, inner - column);
    double sums[SUMS_AT_ONCE];
    const float *more = picked + (size_t)first * inner + column;
    for (size_t i = 0; i < width; i++) sums[i] = 0.0 + more[i];
    for (int32_t pick = next[first]; pick != END_OF_CHAIN; pick = next[pick]) {
      more = picked + (size_t)pick * inner + column;
      for (size_t i = 0; i < width; i++) sums[i] += more[i];
    }
    for (size_t i = 0; i < width; i++) row[column + i] += factor * (float)sums[i];
  }
}

static void add_doubles(double *row, const double *picked, size_t inner, int32_t first, const int32_t *next,
                        double factor) {
  for (size_t column = 0; column < inner; column++) {
    double sum = 0;
    for (int32_t pick = first; pick != END_OF_CHAIN; pick = next[pick])
      sum += picked[(size_t)pick * inner + column];
    row[column] += factor * sum;
  }
}

size_t lg_scatter_scratch_bytes(const lg_indexing *indexing) {
  // Both counts are of elements of four bytes or more, so the sum cannot overflow.
  return (slot_count(indexing) + indexing->count) * sizeof(int32_t);
}

void lg_scatter_add_rows(const lg_indexing *indexing, void *table, const void *picked, double factor,
                         void *scratch) {
  size_t inner = indexing->inner;
  chains picks = chain_picks(indexing, scratch);
  for (size_t slice = 0; slice < indexing->outer; slice++) {
    size_t from = slice * indexing->count * inner;
    for (size_t slot = 0; slot < picks.slots; slot++) {
      int32_t first = picks.first[slot];
      if (first == END_OF_CHAIN) continue;
      size_t to = lg_table_row(indexing, slice, (size_t)first) * inner;
      if (indexing->dtype == LG_FLOAT32) {
        add_floats((float *)table + to, (const float *)picked + from, inner, first, picks.next,
                   (float)factor);
      } else {
        add_doubles((double *)table + to, (const double *)picked + from, inner, first, picks.next, factor);
      }
    }
  }
}
