// The gradient of a slice or a gather is as large as the whole tensor, and nearly all zeros. Adding such a
// term to a sum, or subtracting it from a variable, need only touch its other elements. That is what makes
// the gradient through T pieces linear in T, and a step on a few rows of a table cost only those rows.
//
// The zeros are never added or scaled. So where every term of a sum is -0 the result may be 0, and a rate
// that is not finite spoils only the rows that have a gradient.
#ifndef LG_SCHEDULE_SPARSE_SUMS_H
#define LG_SCHEDULE_SPARSE_SUMS_H

#include "graph/graph.h"
#include "schedule/schedule.h"

// If the draft is such a sum, adds nodes that have its value and returns the last. Otherwise LG_NONE.
lg_id lg_add_sparse_sum(lg_graph *graph, const lg_target *target, const lg_node *draft);

#endif
