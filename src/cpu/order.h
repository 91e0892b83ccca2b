// The drivers of top_k, and of the ops that take the indices that it gives.
#ifndef LG_CPU_ORDER_H
#define LG_CPU_ORDER_H

#include "cpu/call.h"

lg_status lg_prepare_top_k(lg_call *call, lg_pool *pool);
lg_status lg_run_top_k(const lg_call *call);
lg_status lg_run_take_along_axis(const lg_call *call);
lg_status lg_prepare_scatter_along_axis(lg_call *call, lg_pool *pool);
lg_status lg_run_scatter_along_axis(const lg_call *call);

#endif
