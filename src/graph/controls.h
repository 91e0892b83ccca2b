// A node's control inputs. All nodes of one control scope share one list, and the list of a nested scope
// points to the outer one, so that many readers under many controls cost their sum and not their product.
#ifndef LG_GRAPH_CONTROLS_H
#define LG_GRAPH_CONTROLS_H

#include "graph/graph.h"

// NULL is the empty list. Equal lists are one object, which lasts as long as the graph.
struct lg_controls {
  lg_controls *outer; // whose nodes come first
  lg_id newest;
  bool needs_assignment; // as for a node, of any node in the list
  bool needs_effect;

  uint32_t visited; // the last walk that met this list
  bool has_assignments;
  const struct lg_assignment_map *assignments; // those that its nodes need, once a reader has asked
  lg_controls *rewritten;                      // its replacement in the pass that is numbered `rewritten_in`
  uint32_t rewritten_in;
  lg_id *listed; // the whole list with each node once, if anyone has asked
  int32_t listed_count;

  int32_t count;
  lg_id ids[];
};

// Replaces *list by itself followed by `ids`.
lg_status lg_extend_controls(lg_graph *graph, lg_controls **list, const lg_id *ids, int32_t count);
// Sets list->listed.
lg_status lg_list_controls(lg_graph *graph, lg_controls *list);

#endif
