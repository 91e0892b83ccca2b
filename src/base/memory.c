#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/shared.h"

// AddressSanitizer sees only whole malloc blocks, so it is told which of their bytes are padding.
#ifdef LG_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

// Sits just before the memory that is handed out.
typedef struct header {
  void *start;
  size_t bytes;
} header;

typedef struct lg_pool_block {
  struct lg_pool_block *next;
  size_t used;
  size_t capacity;
} pool_block;

// Memory outside the blocks: either the pool's own, or shared.
typedef struct lg_pool_holding {
  struct lg_pool_holding *next;
  void *own;
  lg_shared *shared;
} holding;

enum { VECTOR_ALIGNMENT = 16, POOL_BLOCK_BYTES = 4096 };

#ifndef LG_LARGEST_ALLOCATION
#define LG_LARGEST_ALLOCATION (SIZE_MAX - 2 * (size_t)POOL_BLOCK_BYTES)
#endif

static size_t live_bytes;
static int64_t successes_before_fault = -1;
static bool (*reclaim_memory)(void);

void lg_when_out_of_memory(bool (*reclaim)(void)) {
  reclaim_memory = reclaim;
}

bool lg_fail_allocation_after(int64_t successes) {
  bool pending = successes_before_fault >= 0;
  successes_before_fault = successes;
  return pending;
}

static bool must_fail(size_t count, size_t item_size) {
  if (successes_before_fault >= 0 && successes_before_fault-- == 0) return true;
  return item_size && count > LG_LARGEST_ALLOCATION / item_size;
}

static void *out_of_memory(size_t count, size_t item_size) {
  lg_set_error(LG_ERROR_MEMORY, "out of memory: %g more bytes were needed, with %g in use",
               (double)count * (double)item_size, (double)live_bytes);
  return NULL;
}

static void *allocate(size_t count, size_t item_size, size_t alignment) {
  if (must_fail(count, item_size)) return out_of_memory(count, item_size);
  size_t bytes = count * item_size;
  char *start;
  do start = malloc(bytes + sizeof(header) + alignment - 1);
  while (!start && reclaim_memory && reclaim_memory());
  if (!start) return out_of_memory(count, item_size);
  char *memory = start + sizeof(header);
  memory += (0 - (uintptr_t)memory) % alignment;
  ((header *)memory)[-1] = (header){start, bytes};
  ASAN_POISON_MEMORY_REGION(memory + bytes, (size_t)(start + sizeof(header) + alignment - 1 - memory));
  live_bytes += bytes;
  return memory;
}

void *lg_alloc_aligned(size_t bytes) {
  return allocate(bytes, 1, LG_ALIGNMENT);
}

void *lg_alloc(size_t count, size_t item_size) {
  void *memory = allocate(count, item_size, sizeof(double));
  return memory ? memset(memory, 0, count * item_size) : NULL;
}

void lg_free(void *memory) {
  if (!memory) return;
  header before = ((header *)memory)[-1];
  live_bytes -= before.bytes;
  free(before.start);
}

size_t lg_live_bytes(void) {
  return live_bytes;
}

lg_status lg_reserve(void *items, int32_t *capacity, int32_t needed, size_t item_size) {
  if (needed <= *capacity) return LG_OK;
  int32_t larger = needed < INT32_MAX / 2 ? 2 * needed + 6 : needed;
  void *grown = lg_alloc((size_t)larger, item_size);
  if (!grown) return LG_ERROR_MEMORY;
  void *old;
  memcpy((void *)&old, items, sizeof old);
  if (old) memcpy(grown, old, (size_t)*capacity * item_size);
  lg_free(old);
  memcpy(items, (void *)&grown, sizeof grown);
  *capacity = larger;
  return LG_OK;
}

lg_status lg_ids_push(lg_ids *list, lg_id id) {
  LG_TRY(LG_RESERVE(list, 1));
  list->items[list->count++] = id;
  return LG_OK;
}

void *lg_pool_alloc(lg_pool *pool, size_t count, size_t item_size) {
  if (must_fail(count, item_size)) return out_of_memory(count, item_size);
  size_t bytes = lg_round_up(count * item_size, VECTOR_ALIGNMENT) + GUARD_BYTES;
  pool_block *block = pool->blocks;
  if (!block || bytes > block->capacity - block->used) {
    size_t capacity = lg_max_size(bytes + LG_ALIGNMENT, POOL_BLOCK_BYTES);
    block = lg_alloc_aligned(capacity);
    if (!block) return NULL;
    *block = (pool_block){pool->blocks, LG_ALIGNMENT, capacity};
    ASAN_POISON_MEMORY_REGION(block + 1, capacity - sizeof *block);
    pool->blocks = block;
    pool->bytes += capacity;
  }
  char *memory = (char *)block + block->used;
  block->used += bytes;
  ASAN_UNPOISON_MEMORY_REGION(memory, count * item_size);
  return memset(memory, 0, count * item_size);
}

void *lg_pool_copy(lg_pool *pool, const void *items, size_t count, size_t item_size) {
  void *copy = lg_pool_alloc(pool, count, item_size);
  return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

static holding *add_holding(lg_pool *pool) {
  holding *added = lg_pool_alloc(pool, 1, sizeof *added);
  if (!added) return NULL;
  added->next = pool->holdings;
  return pool->holdings = added;
}

lg_status lg_pool_adopt(lg_pool *pool, void *memory, size_t bytes) {
  holding *held = add_holding(pool);
  if (!held) return LG_ERROR_MEMORY;
  held->own = memory;
  pool->bytes += bytes;
  return LG_OK;
}

void **lg_pool_share(lg_pool *pool, const void *key, size_t key_bytes) {
  holding *held = add_holding(pool);
  if (held) held->shared = lg_hold_shared(key, key_bytes);
  return held && held->shared ? &held->shared->memory : NULL;
}

void lg_pool_free(lg_pool *pool) {
  for (; pool->holdings; pool->holdings = pool->holdings->next) {
    lg_free(pool->holdings->own);
    if (pool->holdings->shared) lg_release_shared(pool->holdings->shared);
  }
  while (pool->blocks) {
    pool_block *block = pool->blocks;
    pool->blocks = block->next;
    lg_free(block);
  }
  pool->bytes = 0;
}
