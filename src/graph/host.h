// The one thing that a graph asks of a device. Sizes, folded constants and ops on plain tensors are needed
// before any run, so they are computed on the spot, by whatever the engine itself runs on: cpu/at_once.c.
#ifndef LG_GRAPH_HOST_H
#define LG_GRAPH_HOST_H

#include "graph/graph.h"

bool lg_host_computes(const lg_op *op);
// From contiguous inputs into contiguous outputs, one for each that the op has. The first is not empty.
lg_status lg_compute_on_host(const lg_node *node, lg_view *inputs, lg_view *outputs);

#endif
