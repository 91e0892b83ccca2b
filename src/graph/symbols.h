// Which unknown sizes are the same. The batch of relu(x @ w) is x's batch, whatever that turns out to be, and
// so is shapeOf(x)[0]. Knowing that, a reshape of [null, 8, 4] to [batch, -1] can tell that the -1 is 32.
#ifndef LG_GRAPH_SYMBOLS_H
#define LG_GRAPH_SYMBOLS_H

#include "graph/graph.h"

// Sets the `symbols` of a node of known rank.
lg_status lg_find_symbols(lg_graph *graph, lg_id id);
// A symbol for each of a sized node's resolved attributes. The caller frees the list. NULL on failure.
lg_symbol *lg_attribute_symbols(const lg_graph *graph, const lg_node *node);

#endif
