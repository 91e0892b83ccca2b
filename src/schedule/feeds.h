// Checking what a request feeds against what the graph declares.
#ifndef LG_SCHEDULE_FEEDS_H
#define LG_SCHEDULE_FEEDS_H

#include "graph/graph.h"

// Checks each feed's type. Notes in `feed_of`, by node id, the place of each node's feed.
lg_status lg_match_feeds(const lg_request *request, bool widened, int32_t *feed_of);
// Just after the walk over a run's nodes: fails if a node is fed that only a body could read.
lg_status lg_refuse_feeds_in_bodies(const lg_request *request);
// Fails, naming them, if any of the placeholders among `needed` has no feed.
lg_status lg_require_feeds(const lg_graph *graph, const lg_ids *needed, const int32_t *feed_of);
// Checks what only the data can tell. Unlike the types, this is done on every run.
lg_status lg_check_feed_data(const lg_request *request);

#endif
