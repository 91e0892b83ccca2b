// The values of nodes that are computed from shapes and constants, as far as they are known before a run.
// With x of shape [null, 3], shapeOf(x) is known in its second element, so a reshape by it keeps the 3.
#ifndef LG_GRAPH_KNOWN_H
#define LG_GRAPH_KNOWN_H

#include "graph/graph.h"

typedef struct lg_known {
  void *data;         // NULL if nothing is known
  lg_symbol *unknown; // for each element; NULL if all are known
} lg_known;

// Works out and remembers what is known of a static node.
lg_status lg_work_out(lg_graph *graph, lg_id id);
// After that: its data, or NULL; one element, or NaN; and that element's symbol.
void *lg_known_data(const lg_node *node);
double lg_known_element(const lg_node *node, size_t index);
lg_symbol lg_symbol_of_element(const lg_node *node, size_t index);
// Works out a static node whose shapes are all known, and hands its value over. The caller frees the data.
lg_status lg_take_value(lg_graph *graph, lg_id id, lg_tensor *value);
void lg_forget(lg_known *known);

#endif
