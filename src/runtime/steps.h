// Writing a plan's steps: kernels, copies and checks.
#ifndef LG_RUNTIME_STEPS_H
#define LG_RUNTIME_STEPS_H

#include "runtime/values.h"

// Moves a value to a contiguous buffer in the arena.
lg_status lg_add_copy(lg_scheduler *scheduler, lg_id id);
lg_status lg_make_contiguous(lg_scheduler *scheduler, lg_id id);
lg_status lg_add_check(lg_scheduler *scheduler, lg_id id);
// The kernel of a whole group.
lg_status lg_add_kernel(lg_scheduler *scheduler, lg_id root);

// Binds the results, and has each variable's new value written in place or committed after the last step.
lg_status lg_add_outputs(lg_scheduler *scheduler);

#endif
