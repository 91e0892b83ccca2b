// What outlasts a schedule's last step: the results, and the variables' new values.
#include "ops/ops.h"
#include "schedule/steps.h"

static lg_buffer *buffer_of(const lg_scheduler *scheduler, lg_id id) {
  return &scheduler->schedule->buffers.items[scheduler->values[id].buffer];
}

// A result or a new value must not point into a variable that this run overwrites.
static lg_status settle(lg_scheduler *scheduler, lg_id id, const bool *is_assigned) {
  bool is_overwritten =
      buffer_of(scheduler, id)->home != LG_HOME_ARENA && is_assigned[scheduler->values[id].buffer];
  return is_overwritten ? lg_add_copy(scheduler, id) : lg_make_contiguous(scheduler, id);
}

static bool can_fail(const lg_step *step) {
  return step->action == LG_STEP_CHECK || step->bodies != LG_NONE ||
         (step->action == LG_STEP_KERNEL && step->kind == LG_KIND_custom);
}

// A run that fails must leave the variables as they were. A loop's states are lost with it anyway.
static int32_t last_step_that_can_fail(const lg_scheduler *scheduler) {
  const lg_schedule *schedule = scheduler->schedule;
  int32_t last = scheduler->lowered->depth ? LG_NONE : schedule->steps.count - 1;
  while (last >= 0 && !can_fail(&schedule->steps.items[last])) last--;
  return last;
}

// A new value goes straight into its variable if nothing after it can fail or still needs the old one.
static bool fits_in_place(const lg_scheduler *scheduler, const lg_buffer *after, int32_t last_fallible,
                          int32_t old) {
  const lg_schedule *schedule = scheduler->schedule;
  const lg_buffer *before = &schedule->buffers.items[old];
  if (after->home != LG_HOME_ARENA || after->bytes != before->bytes || after->bytes == 0) return false;
  if (after->first <= last_fallible || after->first < before->last) return false;
  if (after->first > before->last) return true;
  return scheduler->lowered->target->overwrites_inputs &&
         lg_can_overwrite(schedule, &schedule->steps.items[after->first], old);
}

// The buffer that this one is amended from, if it has no further use; else NULL.
static lg_buffer *amended_from(const lg_scheduler *scheduler, const lg_buffer *after) {
  const lg_schedule *schedule = scheduler->schedule;
  const lg_step *step = &schedule->steps.items[after->first];
  if (!lg_amends(step) || !scheduler->lowered->target->overwrites_inputs) return NULL;
  int32_t index = schedule->operands.items[step->inputs.first].buffer;
  lg_buffer *before = &schedule->buffers.items[index];
  return before->last == after->first && lg_can_overwrite(schedule, step, index) ? before : NULL;
}

// Returns whether a new value could be put in the place of the old. So are the values that lead up to it by
// amendments, each of which would otherwise copy the whole for the sake of a few elements.
static bool put_in_place(const lg_scheduler *scheduler, lg_id end, int32_t last_fallible, int32_t old) {
  const lg_buffer *variable = &scheduler->schedule->buffers.items[old];
  bool is_in_place = false;
  for (lg_buffer *after = buffer_of(scheduler, end);
       after && fits_in_place(scheduler, after, last_fallible, old); after = amended_from(scheduler, after)) {
    after->home = variable->home;
    after->index = variable->index;
    after->node = variable->node;
    is_in_place = true;
  }
  return is_in_place;
}

static lg_status add_commits(lg_scheduler *scheduler, const int32_t *old_buffers) {
  lg_schedule *schedule = scheduler->schedule;
  const lg_lowered *lowered = scheduler->lowered;
  int32_t last_fallible = last_step_that_can_fail(scheduler);
  LG_TRY(LG_RESERVE(&schedule->commits, lowered->updates.count));
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    lg_id end = lowered->updates.items[i].end;
    const lg_buffer *variable = &schedule->buffers.items[old_buffers[i]];
    if (variable->bytes && !put_in_place(scheduler, end, last_fallible, old_buffers[i])) {
      schedule->commits.items[schedule->commits.count++] =
          (lg_commit){variable->node, schedule->operands.count, old_buffers[i]};
      LG_TRY(lg_read_value(scheduler, end));
    }
  }
  return LG_OK;
}

static lg_status add_results(lg_scheduler *scheduler) {
  const lg_ids *ids = &scheduler->lowered->results;
  scheduler->schedule->results = (lg_range){scheduler->schedule->operands.count, ids->count};
  for (int32_t i = 0; i < ids->count; i++) {
    if (ids->items[i] == LG_NONE) LG_TRY(lg_read_type(scheduler, &(lg_type){.dtype = LG_NO_VALUE}));
    else LG_TRY(lg_read_value(scheduler, ids->items[i]));
  }
  return LG_OK;
}

// No step may write over these.
static void keep_to_the_end(const lg_scheduler *scheduler, lg_id id) {
  if (id != LG_NONE) buffer_of(scheduler, id)->last = scheduler->schedule->steps.count;
}

static lg_status add_outputs(lg_scheduler *scheduler, int32_t *old_buffers, bool *is_assigned) {
  const lg_lowered *lowered = scheduler->lowered;
  // Settling may move a variable's start value to a copy, so its own buffer is noted first.
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    old_buffers[i] = scheduler->values[lowered->updates.items[i].start].buffer;
    is_assigned[old_buffers[i]] = true;
  }
  for (int32_t i = 0; i < lowered->results.count; i++) {
    if (lowered->results.items[i] != LG_NONE)
      LG_TRY(settle(scheduler, lowered->results.items[i], is_assigned));
  }
  for (int32_t i = 0; i < lowered->updates.count; i++)
    LG_TRY(settle(scheduler, lowered->updates.items[i].end, is_assigned));
  for (int32_t i = 0; i < lowered->results.count; i++) keep_to_the_end(scheduler, lowered->results.items[i]);
  for (int32_t i = 0; i < lowered->updates.count; i++)
    keep_to_the_end(scheduler, lowered->updates.items[i].end);
  LG_TRY(add_commits(scheduler, old_buffers));
  return add_results(scheduler);
}

lg_status lg_add_outputs(lg_scheduler *scheduler) {
  int32_t *old_buffers = lg_alloc((size_t)scheduler->lowered->updates.count, sizeof(int32_t));
  bool *is_assigned = lg_alloc((size_t)scheduler->schedule->buffers.count, sizeof(bool));
  lg_status status =
      old_buffers && is_assigned ? add_outputs(scheduler, old_buffers, is_assigned) : LG_ERROR_MEMORY;
  lg_free(old_buffers);
  lg_free(is_assigned);
  return status;
}
