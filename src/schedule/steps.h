// Writing a schedule's steps: kernels, programs, copies and checks.
#ifndef LG_SCHEDULE_STEPS_H
#define LG_SCHEDULE_STEPS_H

#include "schedule/values.h"

// Moves a value to a contiguous buffer in the arena.
lg_status lg_add_copy(lg_scheduler *scheduler, lg_id id);
lg_status lg_make_contiguous(lg_scheduler *scheduler, lg_id id);
lg_status lg_add_check(lg_scheduler *scheduler, lg_id id);
// The step of a whole group.
lg_status lg_add_group(lg_scheduler *scheduler, lg_id root);

// The stages after fusion. First every step, in its order.
lg_status lg_add_steps(lg_scheduler *scheduler);
// Then the results, and each variable's new value: written in place, or committed after the last step.
lg_status lg_add_outputs(lg_scheduler *scheduler);
// Then each step that can, writes over an input that it is the last to read.
lg_status lg_overwrite_dead_inputs(lg_schedule *schedule);

// Whether a step gives its first input with a few elements changed.
bool lg_amends(const lg_step *step);
// Whether a step's result may be in this buffer, because the step reads it only where it is about to write.
bool lg_can_overwrite(const lg_schedule *schedule, const lg_step *step, int32_t buffer);

// One past a step's last operand.
static inline int32_t lg_operands_end(const lg_step *step) {
  return step->program_inputs.first + step->program_inputs.count + (step->instructions.count > 0);
}

#endif
