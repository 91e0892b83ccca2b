// Checking what a request feeds against what the graph declares.
#ifndef LG_RUNTIME_FEEDS_H
#define LG_RUNTIME_FEEDS_H

#include "graph/graph.h"

// Checks each feed's type. `feed_of` is by node id and starts as zeros; a fed node gets its feed's place,
// from 1.
lg_status lg_match_feeds(const lg_request *request, bool widened, int32_t *feed_of);
// Fails, naming them, if any of the placeholders among `needed` has no feed.
lg_status lg_require_feeds(const lg_graph *graph, const lg_ids *needed, const int32_t *feed_of);
// Checks what only the data can tell. Unlike the types, this is done on every run.
lg_status lg_check_feed_data(const lg_request *request);

#endif
