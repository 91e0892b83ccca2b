// Control flow. A node of kind cond, scan or while_loop owns bodies: nodes that run only when it says so.
//
// A body's nodes are in the same list as all others, and are told apart by their depth. A body is only a list
// of results, with what they need down to that depth. The shallower nodes that it reads are captured: they
// become inputs of the owner. So walks that follow inputs see the owner as one op, and running a body is a
// request like any other, which feeds the parameters and fetches the results.
#ifndef LG_GRAPH_BODIES_H
#define LG_GRAPH_BODIES_H

#include "graph/graph.h"

// Appends a body's nodes to `order`, each after its inputs. With `captured`, those that it captures too.
lg_status lg_walk_body(lg_graph *graph, const lg_id *results, int32_t count, int32_t depth, bool captured,
                       lg_ids *order);

// Makes a draft's inputs, after its own, exactly the nodes that its bodies need. `bodies` is the draft's, and
// the new lists are put in `pool`.
lg_status lg_capture(lg_graph *graph, lg_node *draft, lg_bodies *bodies, lg_pool *pool);

// For the bindings. A node that is no cond, scan or while_loop has NULL for bodies.
LG_API const lg_bodies *lg_bodies_of(const lg_graph *graph, lg_id node);
LG_API int32_t lg_depth_of(const lg_graph *graph, lg_id node);
// For readers of stored graphs: sets the depth of the newest node.
LG_API lg_status lg_restore_depth(lg_graph *graph, int32_t depth);

#endif
