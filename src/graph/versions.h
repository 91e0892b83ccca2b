// Which value of a variable each reader sees. It is decided once, when the reader is made.
#ifndef LG_GRAPH_VERSIONS_H
#define LG_GRAPH_VERSIONS_H

#include "graph/graph.h"

// Links a new draft to its surroundings: the open control dependencies, the forward node that is being
// differentiated, and a version for each variable that it reads.
lg_status lg_link_draft(lg_graph *graph, lg_node *draft);

#endif
