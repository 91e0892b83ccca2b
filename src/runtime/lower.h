// The first step of planning: from the user's graph to a private, pure one for a single request.
//
// In the lowered graph every shape is known. Control edges, groups and variable versions are gone, because
// an assignment has become plain arithmetic on the variable's latest value.
#ifndef LG_RUNTIME_LOWER_H
#define LG_RUNTIME_LOWER_H

#include "graph/graph.h"

// Beside the public flags: compute float32 nodes in float64, from feeds that are float64 already.
enum { LG_RUN_WIDENED = 1 << 8 };

typedef struct lg_update {
  lg_id start; // the lowered variable
  lg_id end;   // its value after the run's last assignment
} lg_update;

// A lowered node's `origin` is the user's node that it was made for.
typedef struct lg_lowered {
  lg_graph *graph;
  bool optimized;
  lg_ids evaluated; // the user's nodes, in the order that a trace shows them
  lg_ids results;   // LG_NONE for a group
  lg_ids feeds;     // the lowered placeholder for each of the request's feeds, or LG_NONE if it is not needed
  LG_LIST(lg_update) updates;
  LG_LIST(lg_stream *) streams; // that the run draws from
  lg_stats counts;              // of op, gradient and shard nodes
  double communicated_bytes;
} lg_lowered;

// Free `lowered` afterwards, even if this fails.
lg_status lg_lower(const lg_request *request, bool optimize, lg_lowered *lowered);
void lg_lowered_free(lg_lowered *lowered);

#endif
