#include "cpu/control.h"

#include <string.h>

#include "graph/streams.h"
#include "ops/control.h"

static const lg_view *output_of(const lg_call *call, int32_t index) {
  return index ? &call->later_out[index - 1] : &call->out;
}

static bool is_wanted(const lg_view *output) {
  return output->type.dtype != LG_NO_VALUE;
}

static size_t step_bytes(const lg_view *sequence) {
  return lg_size_between(&sequence->type, 1, sequence->type.rank) * lg_dtype_size(sequence->type.dtype);
}

static char *step_of(const lg_view *sequence, int32_t position) {
  return (char *)sequence->data + (size_t)position * step_bytes(sequence);
}

static void feed_inputs(const lg_call *call) {
  const lg_cpu_control *control = call->state;
  int32_t first = control->layout->selects;
  for (int32_t i = first; i < call->count; i++) control->feeds[i - first].value.data = call->in[i].data;
}

static lg_status run_body(const lg_call *call, int body, uint64_t salt) {
  const lg_cpu_control *control = call->state;
  lg_cpu_plan *plan = &control->bodies[body];
  if (plan->failure) {
    lg_set_error(plan->failure->status, "%s", plan->failure->message);
    lg_point_at(plan->failure->node);
    return lg_failure();
  }
  plan->salt = salt;
  return lg_execute(plan, call->shared_scratch + (body ? control->second_arena : 0), &control->request);
}

lg_status lg_run_cond(const lg_call *call) {
  const lg_cpu_control *control = call->state;
  int branch = !*(const uint8_t *)call->in[0].data;
  feed_inputs(call);
  LG_TRY(run_body(call, branch, control->outer->salt));
  const lg_tensor *result = control->bodies[branch].results;
  for (int32_t i = 0; i < control->layout->output_count; i++) {
    const lg_view *output = output_of(call, i);
    if (is_wanted(output)) memcpy(output->data, result++->data, lg_bytes(&output->type));
  }
  return LG_OK;
}

// The states live in the first outputs, where the body itself updates them.
static lg_status take_step(const lg_call *call, int32_t position, uint64_t salt) {
  const lg_cpu_control *control = call->state;
  const lg_bodies *layout = control->layout;
  for (int32_t i = 0; i < layout->states; i++) {
    const lg_view *history = output_of(call, lg_first_history(layout) + i);
    if (is_wanted(history)) memcpy(step_of(history, position), output_of(call, i)->data, step_bytes(history));
  }
  for (int32_t i = layout->states; i < layout->states + layout->sequences; i++)
    control->feeds[i].value.data = step_of(&call->in[layout->selects + i], position);
  LG_TRY(run_body(call, 1, salt));
  const lg_tensor *result = control->bodies[1].results + layout->states;
  for (int32_t i = layout->states; i < lg_first_history(layout); i++) {
    const lg_view *stacked = output_of(call, i);
    if (is_wanted(stacked)) memcpy(step_of(stacked, position), result++->data, step_bytes(stacked));
  }
  return LG_OK;
}

// Both return how many steps they took, or LG_FAILED. Draws depend on a step's position and not on its turn,
// so a gradient, which goes the other way, meets the same ones.
static uint64_t salt_at(const lg_cpu_control *control, int32_t position) {
  return lg_scramble(control->outer->salt + (uint64_t)position);
}

static int32_t fail_at(int32_t position) {
  lg_blame(LG_NONE, "at step %d: ", position);
  return LG_FAILED;
}

static int32_t run_scan(const lg_call *call) {
  const lg_cpu_control *control = call->state;
  const lg_bodies *layout = control->layout;
  int32_t count = call->in[layout->selects + layout->states].type.dims[0];
  int32_t limit = layout->selects ? *(const int32_t *)call->in[0].data : count;
  if (limit < count) count = limit < 0 ? 0 : limit;
  for (int32_t turn = 0; turn < count; turn++) {
    int32_t position = call->attributes.at[LG_SCAN_REVERSE] != 0 ? count - 1 - turn : turn;
    if (take_step(call, position, salt_at(control, position))) return fail_at(position);
  }
  return count;
}

static int32_t run_while(const lg_call *call) {
  const lg_cpu_control *control = call->state;
  int32_t most = (int32_t)call->attributes.at[LG_WHILE_MOST];
  int32_t count = 0;
  for (; count != most; count++) {
    if (run_body(call, 0, salt_at(control, count))) return fail_at(count);
    if (!*(const uint8_t *)control->bodies[0].results->data) break;
    if (most < 0 && count == LG_MAX_ITERATIONS) {
      lg_set_error(LG_ERROR_LIMIT,
                   "its test still holds after %d steps; if that is right, give it maxIterations", count);
      return LG_FAILED;
    }
    if (take_step(call, count, salt_at(control, count))) return fail_at(count);
  }
  const lg_view *steps = output_of(call, control->layout->output_count - 1);
  if (is_wanted(steps)) *(int32_t *)steps->data = count;
  return count;
}

lg_status lg_run_loop(const lg_call *call) {
  const lg_cpu_control *control = call->state;
  const lg_bodies *layout = control->layout;
  feed_inputs(call);
  for (int32_t i = 0; i < layout->states; i++) {
    const lg_view *state = output_of(call, i);
    control->feeds[i].value.data =
        memcpy(state->data, call->in[layout->selects + i].data, lg_bytes(&state->type));
  }
  int32_t count = call->kind == LG_KIND_scan ? run_scan(call) : run_while(call);
  if (count == LG_FAILED) return lg_failure();
  // Steps that were not taken give zeros.
  for (int32_t i = layout->states; i < lg_first_history(layout) + layout->states; i++) {
    const lg_view *stacked = output_of(call, i);
    if (is_wanted(stacked))
      memset(step_of(stacked, count), 0, (size_t)(stacked->type.dims[0] - count) * step_bytes(stacked));
  }
  return LG_OK;
}
