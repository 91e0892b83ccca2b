// What a plan tells its caller: the nodes and kernels, and what a run has cost.
#ifndef LG_RUNTIME_REPORT_H
#define LG_RUNTIME_REPORT_H

#include "runtime/plan.h"

// Once the schedule has been bound.
lg_status lg_write_report(lg_plan *plan, const lg_schedule *schedule);

// Before and after a run. With no `totals` to add to, there was no run, and the report says what to expect.
void lg_start_tally(lg_plan *plan);
void lg_tally_run(lg_plan *plan, lg_stats *totals);

#endif
