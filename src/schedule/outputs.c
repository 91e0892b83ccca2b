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

// A new value goes straight into its variable if nothing after it can fail or still needs the old one.
static bool fits_in_place(const lg_scheduler *scheduler, lg_id end, int32_t last_fallible, int32_t old) {
  const lg_schedule *schedule = scheduler->schedule;
  const lg_buffer *before = &schedule->buffers.items[old];
  const lg_buffer *after = buffer_of(scheduler, end);
  if (after->home != LG_HOME_ARENA || after->bytes != before->bytes || after->bytes == 0) return false;
  if (after->first <= last_fallible || after->first < before->last) return false;
  if (after->first > before->last) return true;
  return scheduler->lowered->target->overwrites_inputs &&
         lg_can_overwrite(schedule, &schedule->steps.items[after->first], old);
}

static lg_status add_commits(lg_scheduler *scheduler, const int32_t *old_buffers) {
  lg_schedule *schedule = scheduler->schedule;
  const lg_lowered *lowered = scheduler->lowered;
  int32_t last_fallible = schedule->steps.count - 1;
  while (last_fallible >= 0 && !can_fail(&schedule->steps.items[last_fallible])) last_fallible--;
  LG_TRY(LG_RESERVE(&schedule->commits, lowered->updates.count));
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    lg_id end = lowered->updates.items[i].end;
    const lg_buffer *variable = &schedule->buffers.items[old_buffers[i]];
    if (fits_in_place(scheduler, end, last_fallible, old_buffers[i])) {
      buffer_of(scheduler, end)->home = variable->home;
      buffer_of(scheduler, end)->index = variable->index;
      buffer_of(scheduler, end)->node = variable->node;
    } else if (variable->bytes) {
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
