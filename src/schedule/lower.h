// The first stage of scheduling: from the user's graph to a private, pure one for a single request.
//
// In the lowered graph every shape is known. Control edges, groups and variable versions are gone, because
// an assignment has become plain arithmetic on the variable's latest value. A node with several outputs is
// followed by a projection of each.
#ifndef LG_SCHEDULE_LOWER_H
#define LG_SCHEDULE_LOWER_H

#include "graph/graph.h"
#include "schedule/schedule.h"
#include "schedule/tables.h"

typedef struct lg_update {
  lg_id start; // the lowered variable
  lg_id end;   // its value after the run's last assignment
} lg_update;

// A lowered node's `origin` is the user's node that it was made for.
typedef struct lg_lowered {
  const lg_target *target;
  lg_effort effort;
  lg_tables **tables; // where they are kept, or will be. lg_lower() moves this on to those for its bodies.
  int32_t depth;      // of a body; else 0
  int32_t states;     // of a loop's step: so many of the first feeds are updated to the first fetches
  lg_graph *graph;
  lg_ids results; // LG_NONE for a node that has no value
  lg_ids feeds;   // the lowered placeholder for each of the request's feeds, or LG_NONE if it is not needed
  LG_LIST(lg_update) updates;
} lg_lowered;

// `lowered` comes with the fields before `graph`, and is to be freed even if this fails. The schedule gets
// what follows from the user's graph alone: the evaluated nodes, their counts and their streams.
lg_status lg_lower(const lg_request *request, lg_lowered *lowered, lg_schedule *schedule);
void lg_lowered_free(lg_lowered *lowered);
// All the stages, for a whole run or for a body.
lg_schedule *lg_schedule_for(const lg_request *request, lg_lowered lowered);

// Whether a node's value is there before the run starts.
static inline bool lg_is_given(const lg_node *node) {
  return (node->op->flags & LG_SOURCE) || node->folds_later;
}

// False for a composite that its parts have replaced.
static inline bool lg_can_run(const lg_lowered *lowered, const lg_node *node) {
  const lg_op *op = node->op;
  return lg_is_given(node) || op->view || (op->flags & LG_PROJECTS) ||
         lg_target_can(lowered->target, op, LG_HAS_KERNEL);
}

#endif
