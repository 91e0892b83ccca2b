// Lowering control flow. Each body gets a schedule of its own, which its owner's step runs.
#ifndef LG_SCHEDULE_BODIES_H
#define LG_SCHEDULE_BODIES_H

#include "schedule/lower.h"

// Adds the user's node `id` to the lowered graph, on the lowered `inputs`, with a projection for each output.
// An output that is not `wanted` is not computed, and has the dtype LG_NO_VALUE.
lg_id lg_lower_control(const lg_request *request, lg_lowered *lowered, lg_schedule *schedule, lg_id id,
                       const lg_id *inputs, const bool *wanted);

#endif
