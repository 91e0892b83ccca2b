// The drivers of ops that put elements in other places.
#ifndef LG_CPU_MOVES_H
#define LG_CPU_MOVES_H

#include "cpu/call.h"

lg_status lg_run_copy(const lg_call *call);
lg_status lg_run_join(const lg_call *call); // concat and stack
lg_status lg_run_pad(const lg_call *call);
// The gradient of a slice or a split: zeros, with in[0] where that would look.
lg_status lg_run_into_view(const lg_call *call);
lg_status lg_run_add_into_view(const lg_call *call);
lg_status lg_run_update_slice(const lg_call *call);
lg_status lg_run_gather(const lg_call *call);
lg_status lg_prepare_scatter(lg_call *call, lg_pool *pool);
lg_status lg_run_scatter(const lg_call *call);
lg_status lg_run_one_hot(const lg_call *call);

#endif
