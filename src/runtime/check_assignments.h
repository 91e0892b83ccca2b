// A gradient by a variable is the sum over all its readers, whichever assignment's result each one saw, and
// none flows from such a reader into the assignment. Nudging the variable's first value does neither.
#ifndef LG_RUNTIME_CHECK_ASSIGNMENTS_H
#define LG_RUNTIME_CHECK_ASSIGNMENTS_H

#include "runtime/session.h"

// Adds a copy of y that has y's value and answers to nudges as its gradients say. `stand_ins` has an entry
// for each node, which is set to that node's copy, or to the node itself where it needs none.
lg_status lg_hold_assignments(lg_session *session, lg_request request, lg_id y, lg_id *stand_ins);

#endif
