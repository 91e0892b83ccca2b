// The drivers of cond, scan and while_loop, which run the plans of their bodies.
#ifndef LG_CPU_CONTROL_H
#define LG_CPU_CONTROL_H

#include "cpu/plan.h"

// A call's state.
typedef struct lg_cpu_control {
  const lg_bodies *layout;
  const lg_cpu_plan *outer;
  lg_cpu_plan *bodies; // two
  size_t second_arena; // where the second body's arena starts, in the call's scratch
  lg_feed *feeds;      // for each parameter
  lg_request request;
} lg_cpu_control;

lg_status lg_run_cond(const lg_call *call);
lg_status lg_run_loop(const lg_call *call);

#endif
