// Where each lowered value lives, and for how long.
#ifndef LG_RUNTIME_VALUES_H
#define LG_RUNTIME_VALUES_H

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

lg_status lg_add_buffer(lg_plan *plan, lg_buffer buffer, int32_t *index);
// Gives a node a contiguous buffer of its own.
lg_status lg_place_value(lg_scheduler *scheduler, lg_id id, lg_buffer buffer);
lg_view lg_value_view(const lg_scheduler *scheduler, lg_id id);
// Has *pointer set to a value's data, which keeps its buffer alive until step `until`.
lg_status lg_bind_value(lg_scheduler *scheduler, lg_id id, void **pointer, int32_t until);
// These make `view` an input or the output of the step that is being added.
lg_status lg_read_value(lg_scheduler *scheduler, lg_id id, lg_view *view);
lg_status lg_write_value(lg_scheduler *scheduler, lg_id id, lg_view *view);

#endif
