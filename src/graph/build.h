// Adding nodes. Every function here returns LG_FAILED on failure, and passes an input of LG_FAILED on.
#ifndef LG_GRAPH_BUILD_H
#define LG_GRAPH_BUILD_H

#include "graph/graph.h"

#define LG_NO_ATTRIBUTES ((lg_attributes){0})
#define LG_ATTRIBUTES(...)                                                                                   \
  ((lg_attributes){(const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double)})

// Infers a draft's type, places it in the open scopes, and adds it.
lg_id lg_add_node(lg_graph *graph, lg_node *draft);
lg_id lg_add_op(lg_graph *graph, const lg_op *op, const lg_id *inputs, int32_t count,
                lg_attributes attributes);
// Adds a draft that has its type, in the open scopes. It takes the draft's data as lg_append() does.
lg_id lg_place_draft(lg_graph *graph, lg_node *draft);
// Adds a draft that is complete: type, links, gradient_of and origin (LG_NONE for a new node). It takes
// draft->data unless the draft borrows it, and frees it on failure.
lg_id lg_append(lg_graph *graph, const lg_node *draft);

// Adds a source in the open scopes. `draft` gives the op, the name and the flags.
lg_id lg_add_source(lg_graph *graph, lg_node draft, const lg_tensor *value);
// A constant of rank 0. `name` may be NULL.
lg_id lg_scalar(lg_graph *graph, lg_dtype dtype, double value, const char *name);

#endif
