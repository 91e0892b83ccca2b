// The memory plan: gives each buffer an offset in one arena, and reuses the space of those that are dead.
#include "schedule/schedule.h"

// Keeping only so many gaps makes planning linear in the size of the graph.
enum { MOST_GAPS = 128 };

typedef struct gap {
  uint64_t start, end;
} gap;

typedef struct layout {
  gap gaps[MOST_GAPS]; // in no order, and never touching each other
  int count;
  uint64_t size;
  uint64_t in_use, most_in_use;
} layout;

static uint64_t padded_bytes(const lg_buffer *buffer, int32_t alignment) {
  return (buffer->bytes + (uint64_t)alignment - 1) / (uint64_t)alignment * (uint64_t)alignment;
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
  arena->in_use += bytes;
  if (arena->in_use > arena->most_in_use) arena->most_in_use = arena->in_use;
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
  arena->in_use -= length_of(freed);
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

// Buffers, chained by a step. Each chain is in the buffers' own order, and ends with LG_NONE.
typedef struct chains {
  int32_t *first; // by step
  int32_t *next;  // by buffer
} chains;

static chains chain_buffers(const lg_schedule *schedule, bool by_last_step, int32_t *room) {
  chains by_step = {room, room + schedule->steps.count + 1};
  for (int32_t step = 0; step <= schedule->steps.count; step++) by_step.first[step] = LG_NONE;
  for (int32_t i = schedule->buffers.count - 1; i >= 0; i--) {
    const lg_buffer *buffer = &schedule->buffers.items[i];
    if (!needs_space(buffer)) continue;
    int32_t step = by_last_step ? buffer->last : buffer->first;
    by_step.next[i] = by_step.first[step];
    by_step.first[step] = i;
  }
  return by_step;
}

// Goes through the steps, giving room to the buffers in `takers` and taking it back from those in `givers`.
// Returns the bytes that are lost to gaps.
static uint64_t sweep(lg_schedule *schedule, int32_t alignment, chains takers, chains givers,
                      bool backwards) {
  lg_buffer *buffers = schedule->buffers.items;
  layout arena = {0};
  for (int32_t turn = 0; turn <= schedule->steps.count; turn++) {
    int32_t step = backwards ? schedule->steps.count - turn : turn;
    for (int32_t i = takers.first[step]; i != LG_NONE; i = takers.next[i]) {
      buffers[i].offset = take(&arena, padded_bytes(&buffers[i], alignment));
    }
    for (int32_t i = givers.first[step]; i != LG_NONE; i = givers.next[i]) {
      give_back(&arena, (gap){buffers[i].offset, buffers[i].offset + padded_bytes(&buffers[i], alignment)});
    }
  }
  schedule->arena_bytes = arena.size;
  return arena.size - arena.most_in_use;
}

lg_status lg_lay_out_arena(lg_schedule *schedule, int32_t alignment) {
  size_t links = (size_t)schedule->steps.count + 1 + (size_t)schedule->buffers.count;
  int32_t *room = lg_alloc(links, 2 * sizeof(int32_t));
  if (!room) return LG_ERROR_MEMORY;
  chains born = chain_buffers(schedule, false, room);
  chains dying = chain_buffers(schedule, true, room + links);
  // Gaps that are just too small are a matter of luck, which may be better from the last step to the first.
  uint64_t lost = sweep(schedule, alignment, born, dying, false);
  if (lost > schedule->arena_bytes / 16 && sweep(schedule, alignment, dying, born, true) > lost) {
    sweep(schedule, alignment, born, dying, false);
  }
  lg_free(room);
  return LG_OK;
}
