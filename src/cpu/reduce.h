// How reductions run. Their shape and gradient rules are in ops/.
#ifndef LG_CPU_REDUCE_H
#define LG_CPU_REDUCE_H

#include "cpu/call.h"
#include "kernels/reduce/reduce.h"

// The call's variant is its lg_reduction.
lg_status lg_prepare_reduction(lg_call *call, lg_pool *pool);
lg_status lg_run_reduction(const lg_call *call);

lg_status lg_prepare_prod_gradient(lg_call *call, lg_pool *pool);
lg_status lg_run_prod_gradient(const lg_call *call);

// cum_sum, cum_prod and linear_recurrence.
lg_status lg_run_running(const lg_call *call);

lg_status lg_prepare_all_reduce(lg_call *call, lg_pool *pool);
lg_status lg_run_all_reduce(const lg_call *call);

#endif
