// Naming nodes.
#ifndef LG_GRAPH_SCOPES_H
#define LG_GRAPH_SCOPES_H

#include "graph/graph.h"

// The name that a draft would get as the graph's next node: draft->name or a default, inside the open scope.
// A draft that comes with a name_entry asks for that full name instead.
lg_name *lg_choose_name(lg_graph *graph, const lg_node *draft, lg_id id);

#endif
