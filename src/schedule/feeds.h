// Checking what a request feeds against what the graph declares.
#ifndef LG_SCHEDULE_FEEDS_H
#define LG_SCHEDULE_FEEDS_H

#include "graph/graph.h"

// Checks each feed's type. Fills `feed_of`, by node id, with the place of each node's feed, or LG_NONE.
lg_status lg_match_feeds(const lg_request *request, bool widened, int32_t *feed_of);
// Fails, naming them, if any of the placeholders among `needed` has no feed.
lg_status lg_require_feeds(const lg_graph *graph, const lg_ids *needed, const int32_t *feed_of);
// Checks what only the data can tell. Unlike the types, this is done on every run.
lg_status lg_check_feed_data(const lg_request *request);

#endif
