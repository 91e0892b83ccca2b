// Reverse mode in its general form, on which the transforms and control flow are built.
#ifndef LG_AUTODIFF_GRADIENTS_H
#define LG_AUTODIFF_GRADIENTS_H

#include "graph/graph.h"

// Adds the gradients of the sum of all sum(ys[i] * seeds[i]), with the seeds held still. A seed has its y's
// type, or is LG_ZERO or LG_NONE to leave that y out. `gradients[i]` is a node, or LG_ZERO where nothing
// flows to xs[i], as for one that is no float. The graph may be private.
lg_status lg_backpropagate(lg_graph *graph, const lg_id *ys, const lg_id *seeds, int32_t y_count,
                           const lg_id *xs, int32_t x_count, lg_id *gradients);

// Fails unless each is a dense float node of the graph.
lg_status lg_require_floats(const lg_graph *graph, const lg_id *ids, int32_t count);
// `direction` with the dtype and shape of `like`, to which it must broadcast. `what` names it in an error.
lg_id lg_fit_direction(lg_graph *graph, lg_id direction, lg_id like, const char *what);

#endif
