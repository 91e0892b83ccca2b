// Each element becomes an unsigned key that is in the same order, so one merge sort serves every dtype and
// both directions.
//
// Candidates collect in a list with room for 2k. When it is full, it is sorted and cut to its best k, and
// from then on only what beats the last of those gets in. A sort of 2k for each k elements is O(n log k) at
// worst.
#include "kernels/sort/top_k.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/move/along_axis.h"

enum { SHORT_RUN = 12 };
static const uint64_t SIGN = (uint64_t)1 << 63;

typedef struct candidate {
  uint64_t key;
  int32_t index;
} candidate;

static uint64_t key_of(const void *x, lg_dtype dtype, size_t at) {
  if (dtype == LG_BOOL) return ((const uint8_t *)x)[at];
  if (dtype == LG_INT32) return (uint64_t)((const int32_t *)x)[at] ^ SIGN;
  if (dtype == LG_INT64) return (uint64_t)((const int64_t *)x)[at] ^ SIGN;
  double value = dtype == LG_FLOAT32 ? ((const float *)x)[at] : ((const double *)x)[at];
  if (isnan(value)) return UINT64_MAX;
  // A float's bits are a sign and a magnitude. Both zeros land in the middle.
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits & SIGN ? SIGN - (bits ^ SIGN) : SIGN + bits;
}

static void insertion_sort(candidate *list, size_t count) {
  for (size_t i = 1; i < count; i++) {
    candidate moving = list[i];
    size_t place = i;
    for (; place > 0 && moving.key < list[place - 1].key; place--) list[place] = list[place - 1];
    list[place] = moving;
  }
}

// `spare` has room for half of the list.
static void merge_sort(candidate *list, size_t count, candidate *spare) {
  if (count <= SHORT_RUN) {
    insertion_sort(list, count);
    return;
  }
  size_t half = count / 2;
  merge_sort(list, half, spare);
  merge_sort(list + half, count - half, spare);
  memcpy(spare, list, half * sizeof(candidate));
  const candidate *left = spare;
  const candidate *right = list + half;
  candidate *out = list;
  // Which side is next is a coin toss, so it is chosen by arithmetic and not by a branch.
  while (left < spare + half && right < list + count) {
    bool from_right = right->key < left->key;
    *out++ = *(from_right ? right : left);
    right += from_right;
    left += !from_right;
  }
  memcpy(out, left, (size_t)(spare + half - left) * sizeof(candidate));
}

static size_t list_room(const lg_ranking *ranking) {
  return lg_min_size(ranking->length, 2 * ranking->k);
}

uint64_t lg_top_k_scratch_bytes(const lg_ranking *ranking) {
  return ((uint64_t)list_room(ranking) + list_room(ranking) / 2) * sizeof(candidate);
}

// Leaves the best k of the line that starts at element `first` at the front of the list, in order.
static void select_best(lg_ranking ranking, size_t first, candidate *list) {
  size_t room = list_room(&ranking);
  uint64_t flip = ranking.descending ? UINT64_MAX : 0;
  size_t count = 0;
  for (size_t i = 0; i < ranking.length; i++) {
    uint64_t key = key_of(ranking.x, ranking.dtype, first + i * ranking.inner) ^ flip;
    if (i >= room && key >= list[ranking.k - 1].key) continue;
    list[count++] = (candidate){key, (int32_t)i};
    if (count < room) continue;
    merge_sort(list, count, list + room);
    count = ranking.k;
  }
  if (count > ranking.k) merge_sort(list, count, list + room);
}

void lg_top_k_of_line(const lg_ranking *ranking, size_t line, void *scratch) {
  size_t inner = ranking->inner;
  size_t first = line / inner * ranking->length * inner + line % inner;
  size_t to = line / inner * ranking->k * inner + line % inner;
  candidate *list = scratch;
  select_best(*ranking, first, list);
  size_t size = lg_dtype_size(ranking->dtype);
  for (size_t i = 0; i < ranking->k; i++, to += inner) {
    ranking->indices[to] = list[i].index;
    lg_copy_element(ranking->values, to, ranking->x, first + (size_t)list[i].index * inner, size);
  }
}
