// Counted allocation. Each function that can fail sets a memory error when it does.
#ifndef LG_BASE_MEMORY_H
#define LG_BASE_MEMORY_H

#include <stdbool.h>

#include "base/status.h"

enum { LG_ALIGNMENT = 64 };

// Zeroed memory for `count` items. Free it with lg_free().
void *lg_alloc(size_t count, size_t item_size);

static inline size_t lg_round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static inline size_t lg_min_size(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t lg_max_size(size_t a, size_t b) {
  return a > b ? a : b;
}

// A list that grows. All zeros is an empty one.
#define LG_LIST(item_type)                                                                                   \
  struct {                                                                                                   \
    item_type *items;                                                                                        \
    int32_t count;                                                                                           \
    int32_t capacity;                                                                                        \
  }
typedef LG_LIST(lg_id) lg_ids;

// Makes room for `needed` items in the array that *items points to.
lg_status lg_reserve(void *items, int32_t *capacity, int32_t needed, size_t item_size);
// NOLINTBEGIN(bugprone-sizeof-expression): an item may well be a pointer.
#define LG_RESERVE(list, extra)                                                                              \
  lg_reserve((void *)&(list)->items, &(list)->capacity, (list)->count + (extra), sizeof((list)->items[0]))
// NOLINTEND(bugprone-sizeof-expression)
lg_status lg_ids_push(lg_ids *list, lg_id id);

// Many allocations that are freed together. All zeros is an empty pool.
typedef struct lg_pool {
  struct lg_pool_block *blocks;
  struct lg_pool_holding *holdings;
  size_t bytes; // not counting what is shared
} lg_pool;

// Zeroed, and aligned for any vector.
void *lg_pool_alloc(lg_pool *pool, size_t count, size_t item_size);
void *lg_pool_copy(lg_pool *pool, const void *items, size_t count, size_t item_size);
// Makes `memory` the pool's to free. On failure it stays the caller's.
lg_status lg_pool_adopt(lg_pool *pool, void *memory, size_t bytes);
// A place for one allocation, common to all pools that ask with the same key. It starts as NULL, and what is
// put there is freed with the last of those pools. Returns NULL on failure.
void **lg_pool_share(lg_pool *pool, const void *key, size_t key_bytes);
void lg_pool_free(lg_pool *pool);

// Before an allocation fails, `reclaim` is called for as long as it says that it has freed something.
void lg_when_out_of_memory(bool (*reclaim)(void));

// For fault tests: lets `successes` allocations through, then fails one. Negative turns it off. Returns
// whether the previous call's failure was still to come.
bool lg_fail_allocation_after(int64_t successes);

#endif
