// How the ops that work row by row run: softmax, cross-entropy, layer norm and their gradients.
#ifndef LG_OPS_ROWS_RUN_H
#define LG_OPS_ROWS_RUN_H

#include "graph/call.h"
#include "kernels/reduce/rows.h"

// Rows run along `axes` of in[0]. in[1] and the result have the same shape, or one element for each row.
lg_status lg_prepare_rows(lg_call *call, lg_row_kernel kernel, lg_attributes axes, double epsilon,
                          lg_pool *pool);
lg_status lg_run_rows(const lg_call *call);

#endif
