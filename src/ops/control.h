// What others need to know of cond, scan and while_loop.
#ifndef LG_OPS_CONTROL_H
#define LG_OPS_CONTROL_H

#include "ops/ops.h"

// The attributes of scan, and of while_loop.
enum { LG_LOOP_STATES, LG_SCAN_SEQUENCES, LG_SCAN_REVERSE, LG_SCAN_LIMITED };
enum { LG_WHILE_MOST = 1 };

// From a sequence's type to that of one step of it.
lg_status lg_slice_type(lg_type *type);

// A parameter with the type of `like`, or of one step of it.
LG_API lg_id lg_parameter_like(lg_graph *graph, lg_id like, int32_t sliced);
// `draft` has the op, inputs and attributes, and `bodies` the parameters, results and depth.
lg_id lg_add_control(lg_graph *graph, lg_node draft, lg_bodies bodies);

// Which of a loop's outputs is the history of its first state.
static inline int32_t lg_first_history(const lg_bodies *bodies) {
  return bodies->result_count - bodies->split;
}

#endif
