// What the ops that are views, and their gradients, share.
#ifndef LG_OPS_VIEWS_H
#define LG_OPS_VIEWS_H

#include "graph/op.h"

// The view of ops that keep their elements in order.
bool lg_view_reshaped(const lg_view *in, lg_attributes attributes, lg_view *out, ptrdiff_t *offset);

// The kernel of a view's gradient: zeros, with in[0] where `forward` would look.
lg_status lg_run_into_view(const lg_call *call, const lg_op *forward);

#endif
