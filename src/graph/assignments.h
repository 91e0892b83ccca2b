// Which assignments a node needs, directly or through other nodes.
#ifndef LG_GRAPH_ASSIGNMENTS_H
#define LG_GRAPH_ASSIGNMENTS_H

#include "graph/graph.h"

// The last assignment to `variable` among `controls` and all that they need, or LG_NONE.
lg_status lg_latest_assignment(lg_graph *graph, lg_controls *controls, lg_id variable, lg_id *latest);

#endif
