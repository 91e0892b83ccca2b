// How the matrix products run. Their shape and gradient rules are in ops/matmul.c.
#ifndef LG_CPU_PRODUCTS_H
#define LG_CPU_PRODUCTS_H

#include "cpu/call.h"

// NumPy's matmul on inputs with any strides. Takes an epilogue.
lg_status lg_prepare_matmul(lg_call *call, lg_pool *pool);
lg_status lg_run_matmul(const lg_call *call);

// in[0] is sparse, and attribute 0 says whether to transpose it. in[1] is a contiguous vector or matrix.
lg_status lg_prepare_sparse_matmul(lg_call *call, lg_pool *pool);
lg_status lg_run_sparse_matmul(const lg_call *call);

// Attention or its gradient, on inputs with any strides.
lg_status lg_prepare_attention(lg_call *call, lg_pool *pool);
lg_status lg_run_attention(const lg_call *call);

// The factorisations and linear systems of ops/linear.c, which take turns on one thread.
lg_status lg_prepare_linear(lg_call *call, lg_pool *pool);
lg_status lg_run_linear(const lg_call *call);

#endif
