// The memory plan: gives each buffer an offset in one arena, and reuses the space of those that are dead.
#include "runtime/plan.h"

// Keeping only so many gaps makes planning linear in the size of the graph.
enum { MOST_GAPS = 128 };

typedef struct gap {
  uint64_t start, end;
} gap;

typedef struct layout {
  gap gaps[MOST_GAPS]; // in no order, and never touching each other
  int count;
  uint64_t size;
} layout;

static uint64_t padded_bytes(const lg_buffer *buffer) {
  return ((uint64_t)buffer->bytes + LG_ALIGNMENT - 1) / LG_ALIGNMENT * LG_ALIGNMENT;
}

static uint64_t length_of(gap space) {
  return space.end - space.start;
}

// The tightest gap that fits, else the arena's end, starting in the gap there if there is one.
static uint64_t take(layout *arena, uint64_t bytes) {
  gap *best = NULL;
  gap *at_end = NULL;
  for (gap *space = arena->gaps; space < arena->gaps + arena->count; space++) {
    if (space->end == arena->size) at_end = space;
    if (length_of(*space) >= bytes && (!best || length_of(*space) < length_of(*best))) best = space;
  }
  if (!best) best = at_end;
  uint64_t start = best ? best->start : arena->size;
  if (start + bytes > arena->size) arena->size = start + bytes;
  if (best) {
    best->start += bytes;
    if (best->start >= best->end) *best = arena->gaps[--arena->count];
  }
  return start;
}

// Joins the space to the gaps that it touches. When the list is full, the smallest gap is forgotten.
static void give_back(layout *arena, gap freed) {
  gap *smallest = NULL;
  for (int i = arena->count - 1; i >= 0; i--) {
    gap *space = &arena->gaps[i];
    if (space->end == freed.start) freed.start = space->start;
    else if (space->start == freed.end) freed.end = space->end;
    else {
      if (!smallest || length_of(*space) < length_of(*smallest)) smallest = space;
      continue;
    }
    *space = arena->gaps[--arena->count];
  }
  if (arena->count < MOST_GAPS) arena->gaps[arena->count++] = freed;
  else if (smallest && length_of(*smallest) < length_of(freed)) *smallest = freed;
}

static bool needs_space(const lg_buffer *buffer) {
  return buffer->home == LG_HOME_ARENA && buffer->bytes > 0;
}

// `dying` and `next` chain the buffers by the step that last uses them, each index stored plus 1.
static lg_status sweep(lg_plan *plan, int32_t *dying, int32_t *next) {
  layout arena = {0};
  int32_t born = 0;
  for (int32_t step = 0; step < plan->steps.count;) {
    // Steps that run side by side need all their buffers at once.
    int32_t end = step + plan->steps.items[step].together;
    for (; born < plan->buffers.count && plan->buffers.items[born].first < end; born++) {
      lg_buffer *buffer = &plan->buffers.items[born];
      if (!needs_space(buffer)) continue;
      buffer->offset = (size_t)take(&arena, padded_bytes(buffer));
      next[born] = dying[buffer->last];
      dying[buffer->last] = born + 1;
    }
    if (arena.size > SIZE_MAX - LG_ALIGNMENT) {
      return lg_fail(LG_ERROR_MEMORY, "this run needs at least %g bytes at once, more than can be addressed",
                     (double)arena.size);
    }
    for (; step < end; step++) {
      for (int32_t link = dying[step]; link; link = next[link - 1]) {
        const lg_buffer *buffer = &plan->buffers.items[link - 1];
        give_back(&arena, (gap){buffer->offset, buffer->offset + padded_bytes(buffer)});
      }
    }
  }
  plan->arena_bytes = (size_t)arena.size;
  return LG_OK;
}

lg_status lg_lay_out_arena(lg_plan *plan) {
  int32_t *dying = lg_alloc((size_t)plan->steps.count + 1, sizeof(int32_t));
  int32_t *next = lg_alloc((size_t)plan->buffers.count, sizeof(int32_t));
  lg_status status = dying && next ? sweep(plan, dying, next) : LG_ERROR_MEMORY;
  lg_free(dying);
  lg_free(next);
  return status;
}
