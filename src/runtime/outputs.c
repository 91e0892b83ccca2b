// What outlasts a plan's last step: the results, and the variables' new values.
#include "runtime/steps.h"

static lg_buffer *buffer_of(const lg_scheduler *scheduler, lg_id id) {
  return &scheduler->plan->buffers.items[scheduler->values[id].buffer];
}

// A result or a new value must not point into a variable that this run overwrites.
static lg_status settle(lg_scheduler *scheduler, lg_id id) {
  return buffer_of(scheduler, id)->is_assigned ? lg_add_copy(scheduler, id)
                                               : lg_make_contiguous(scheduler, id);
}

// Whether a step reads the old value only where it is about to write: element by element, in its epilogue.
static bool reads_in_lockstep(const lg_plan *plan, int32_t index, int32_t old) {
  const lg_step *step = &plan->steps.items[index];
  const lg_program *program = step->call->epilogue;
  for (int32_t i = step->first_binding; i < step->end_binding; i++) {
    const lg_binding *binding = &plan->bindings.items[i];
    // A product that shares its epilogue's buffer would overwrite the old value before the epilogue reads it.
    bool is_product =
        binding->pointer == &step->call->out.data && program && program->out != &step->call->out;
    if (is_product && binding->buffer == step->output) return false;
    if (binding->buffer != old) continue;
    bool in_lockstep = false;
    for (int32_t j = 0; program && j < program->input_count; j++) {
      const lg_view *input = &program->inputs[j];
      in_lockstep |= binding->pointer == &input->data && lg_is_contiguous(input) &&
                     lg_same_shape(&input->type, &program->out->type);
    }
    if (!in_lockstep) return false;
  }
  return true;
}

// A new value goes straight into its variable if nothing after it can fail or still needs the old one.
static bool fits_in_place(const lg_scheduler *scheduler, const lg_update *update, int32_t last_fallible,
                          int32_t old) {
  const lg_plan *plan = scheduler->plan;
  const lg_buffer *before = &plan->buffers.items[old];
  const lg_buffer *after = buffer_of(scheduler, update->end);
  if (after->home != LG_HOME_ARENA || after->bytes != before->bytes || after->bytes == 0) return false;
  if (after->first <= last_fallible || after->first < before->last ||
      plan->steps.items[after->first].is_shard) {
    return false;
  }
  return after->first > before->last || reads_in_lockstep(plan, after->first, old);
}

static lg_status add_commits(lg_scheduler *scheduler, const int32_t *old_buffers) {
  lg_plan *plan = scheduler->plan;
  const lg_lowered *lowered = scheduler->lowered;
  int32_t last_fallible = plan->steps.count - 1;
  while (last_fallible >= 0 && !plan->steps.items[last_fallible].can_fail) last_fallible--;
  plan->commits = lg_pool_alloc(&plan->pool, (size_t)lowered->updates.count, sizeof(lg_commit));
  if (!plan->commits) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    const lg_update *update = &lowered->updates.items[i];
    const lg_buffer *variable = &plan->buffers.items[old_buffers[i]];
    if (fits_in_place(scheduler, update, last_fallible, old_buffers[i])) {
      buffer_of(scheduler, update->end)->home = LG_HOME_VARIABLE;
      buffer_of(scheduler, update->end)->data = variable->data;
    } else if (variable->bytes) {
      lg_commit *commit = &plan->commits[plan->commit_count++];
      *commit = (lg_commit){.variable = variable->data, .bytes = variable->bytes};
      LG_TRY(lg_bind_value(scheduler, update->end, &commit->value, plan->steps.count));
    }
  }
  return LG_OK;
}

static lg_status add_results(lg_scheduler *scheduler) {
  lg_plan *plan = scheduler->plan;
  const lg_ids *ids = &scheduler->lowered->results;
  lg_tensor *results = lg_pool_alloc(&plan->pool, (size_t)ids->count, sizeof(lg_tensor));
  if (!results) return LG_ERROR_MEMORY;
  plan->report.results = results;
  plan->report.result_count = ids->count;
  for (int32_t i = 0; i < ids->count; i++) {
    results[i].type.dtype = LG_NO_VALUE;
    if (ids->items[i] == LG_NONE) continue;
    results[i].type = *lg_type_of(scheduler->lowered->graph, ids->items[i]);
    LG_TRY(lg_bind_value(scheduler, ids->items[i], &results[i].data, plan->steps.count));
  }
  return LG_OK;
}

lg_status lg_add_outputs(lg_scheduler *scheduler) {
  const lg_lowered *lowered = scheduler->lowered;
  // Settling may move a variable's start value to a copy, so its own buffer is noted first.
  int32_t *old_buffers =
      lg_pool_alloc(&scheduler->plan->pool, (size_t)lowered->updates.count, sizeof(int32_t));
  if (!old_buffers) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    old_buffers[i] = scheduler->values[lowered->updates.items[i].start].buffer;
    buffer_of(scheduler, lowered->updates.items[i].start)->is_assigned = true;
  }
  for (int32_t i = 0; i < lowered->results.count; i++) {
    if (lowered->results.items[i] != LG_NONE) LG_TRY(settle(scheduler, lowered->results.items[i]));
  }
  for (int32_t i = 0; i < lowered->updates.count; i++) {
    LG_TRY(settle(scheduler, lowered->updates.items[i].end));
  }
  LG_TRY(add_commits(scheduler, old_buffers));
  return add_results(scheduler);
}
