// The drivers of ops that read no tensor's elements, and of the user's own ops.
#ifndef LG_CPU_SOURCES_H
#define LG_CPU_SOURCES_H

#include "cpu/call.h"

lg_status lg_run_range(const lg_call *call);
lg_status lg_run_shape_of(const lg_call *call);
lg_status lg_run_size_of(const lg_call *call);
lg_status lg_run_fill(const lg_call *call);
lg_status lg_run_draws(const lg_call *call);

lg_status lg_prepare_custom(lg_call *call, lg_pool *pool);
lg_status lg_run_custom(const lg_call *call);

#endif
