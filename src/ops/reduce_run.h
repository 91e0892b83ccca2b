// How reductions run. Their shape and gradient rules are in reduce.c.
#ifndef LG_OPS_REDUCE_RUN_H
#define LG_OPS_REDUCE_RUN_H

#include "graph/call.h"
#include "kernels/reduce/reduce.h"

// Reduces in[0] over a set of axes.
lg_status lg_prepare_reduction(lg_call *call, lg_reduction reduction, uint32_t axes, lg_pool *pool);
lg_status lg_run_reduction(const lg_call *call);

// prod_gradient(x, directions...), for a product over a set of axes.
lg_status lg_prepare_prod_gradient(lg_call *call, uint32_t axes, lg_pool *pool);
lg_status lg_run_prod_gradient(const lg_call *call);

#endif
