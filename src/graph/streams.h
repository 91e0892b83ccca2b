// The streams that random nodes draw from. They belong to the graph, so all sessions share them.
#ifndef LG_GRAPH_STREAMS_H
#define LG_GRAPH_STREAMS_H

#include "graph/graph.h"

lg_status lg_check_seed(double seed);
// A stream keyed by `own_seed`, or if that is negative by the graph's seed and the stream's place. NULL on
// failure.
lg_random_state *lg_add_stream(lg_graph *graph, double own_seed);
// The SplitMix64 finaliser: nearby numbers give unrelated bits.
uint64_t lg_scramble(uint64_t bits);

#endif
