// The gradients of cond, scan and while_loop.
#ifndef LG_AUTODIFF_CONTROL_H
#define LG_AUTODIFF_CONTROL_H

#include "graph/graph.h"

typedef struct lg_backprop lg_backprop;

// What to differentiate, and by what. Without `seeds`, each is ones.
typedef struct lg_question {
  const lg_id *ys, *seeds, *xs;
  int32_t y_count, x_count;
  int32_t depth; // shallower nodes are taken as given
} lg_question;

// Reverse mode over a body, in the middle of the walk `outer`. A gradient is a node, or LG_ZERO if only zeros
// reach that x, or LG_NONE if nothing does.
lg_status lg_differentiate_body(lg_backprop *outer, lg_question question, lg_id *gradients);

// Whether a gradient can flow through a node to its inputs.
bool lg_lets_gradient_through(const lg_node *node);

// The gradients of all inputs at once. `gradients` comes with LG_ZERO for those that are wanted, and LG_NONE
// for the others.
lg_status lg_control_gradients(lg_backprop *outer, lg_graph *graph, lg_backward b, lg_id *gradients);

#endif
