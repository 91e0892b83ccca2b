// How the ops that work row by row run: softmax, cross-entropy, layer norm and their gradients.
#ifndef LG_CPU_ROWS_H
#define LG_CPU_ROWS_H

#include "cpu/call.h"
#include "kernels/reduce/rows.h"

// in[1] and the result have the shape of in[0], or one element for each row.
lg_status lg_prepare_rows(lg_call *call, lg_pool *pool);
lg_status lg_run_rows(const lg_call *call);

#endif
