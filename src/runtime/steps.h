// Writing a plan's steps, and keeping track of where each lowered value lives.
#ifndef LG_RUNTIME_STEPS_H
#define LG_RUNTIME_STEPS_H

#include "runtime/fusion.h"
#include "runtime/plan.h"

// A value is a strided window on a buffer, so a view needs neither a step nor memory of its own.
typedef struct lg_value {
  int32_t buffer;
  ptrdiff_t offset; // in bytes
  int32_t strides[LG_MAX_RANK];
} lg_value;

typedef struct lg_scheduler {
  lg_plan *plan;
  lg_lowered *lowered;
  const lg_fusion *fusion;
  lg_value *values; // by lowered id
} lg_scheduler;

// Gives a node a contiguous buffer of its own.
lg_status lg_place_value(lg_scheduler *scheduler, lg_id id, lg_buffer buffer);
lg_view lg_value_view(const lg_scheduler *scheduler, lg_id id);
// Has *pointer set to a value's data, which keeps its buffer alive until step `until`.
lg_status lg_bind_value(lg_scheduler *scheduler, lg_id id, void **pointer, int32_t until);

// Moves a value to a contiguous buffer in the arena.
lg_status lg_add_copy(lg_scheduler *scheduler, lg_id id);
lg_status lg_make_contiguous(lg_scheduler *scheduler, lg_id id);
lg_status lg_add_check(lg_scheduler *scheduler, lg_id id);
// The kernel of a whole group.
lg_status lg_add_kernel(lg_scheduler *scheduler, lg_id root);

// Binds the results, and has each variable's new value written in place or committed after the last step.
lg_status lg_add_outputs(lg_scheduler *scheduler);

#endif
