// How convolution and pooling run. Their shape and gradient rules are in ops/.
#ifndef LG_CPU_WINDOWS_H
#define LG_CPU_WINDOWS_H

#include "cpu/call.h"
#include "tensor/window.h"

// Reads the window from the attributes, and calls the right one of those below.
lg_status lg_prepare_window(lg_call *call, lg_pool *pool);

// All inputs are contiguous floats, and may be empty. Each `prepare` sets call->state for its `run`.

// conv2d(x, filter). Takes an epilogue.
lg_status lg_prepare_conv(lg_call *call, const lg_window *window, lg_pool *pool);
lg_status lg_run_conv(const lg_call *call);
// conv2d_input_gradient(g, filter)
lg_status lg_prepare_conv_input_gradient(lg_call *call, const lg_window *window, lg_pool *pool);
lg_status lg_run_conv_input_gradient(const lg_call *call);
// conv2d_filter_gradient(x, g)
lg_status lg_prepare_conv_filter_gradient(lg_call *call, const lg_window *window, lg_pool *pool);
lg_status lg_run_conv_filter_gradient(const lg_call *call);

// A window that is all padding has a maximum of -Infinity, an average of 0, and no gradient.
lg_status lg_prepare_pool(lg_call *call, const lg_window *window, lg_pool *pool);
lg_status lg_run_max_pool(const lg_call *call);          // (x)
lg_status lg_run_max_pool_gradient(const lg_call *call); // (g, x)
lg_status lg_run_max_pool_select(const lg_call *call);   // (h, x)
lg_status lg_run_avg_pool(const lg_call *call);          // (x)
lg_status lg_run_avg_pool_gradient(const lg_call *call); // (g)

#endif
