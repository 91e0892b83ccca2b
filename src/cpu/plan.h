// A schedule, bound to the CPU: each step has become a call of a driver, with pointers for its buffers, its
// method chosen and its scratch memory set aside.
#ifndef LG_CPU_PLAN_H
#define LG_CPU_PLAN_H

#include "cpu/call.h"
#include "graph/graph.h"
#include "schedule/schedule.h"

typedef struct lg_cpu_step {
  lg_status (*run)(const lg_call *call);
  lg_call call;
  lg_id node;       // the user's node to blame if it fails
  int32_t together; // how many steps, from this one, the threads share
  int32_t scratch;  // its buffer, or LG_NONE
  size_t scratch_offset;
  const lg_stream *source; // the graph's stream, if it draws
  lg_stream stream;        // that, mixed with the plan's salt
} lg_cpu_step;

// A pointer into the arena or a feed, which is set once it is known where that is.
typedef struct lg_binding {
  void **pointer;
  int32_t place; // the buffer, or the feed
  size_t offset; // in bytes
} lg_binding;

typedef LG_LIST(lg_binding) lg_bindings;

typedef struct lg_cpu_commit {
  void *variable;
  lg_tensor value;
} lg_cpu_commit;

typedef struct lg_cpu_plan {
  lg_cpu_step *steps;
  int32_t step_count;
  lg_cpu_commit *commits;
  int32_t commit_count;
  lg_ids streams;
  lg_tensor *results;
  lg_bindings arena_bindings; // set when the arena moves
  lg_bindings feed_bindings;  // set on every run
  uint64_t arena_bytes;
  char *bound_arena;
  lg_pool pool;
  struct lg_cpu_plan *bodies; // as in the schedule
  int32_t body_count;
  // Of a body.
  const lg_error *failure;
  uint64_t salt; // stands for the positions of the loops around it, so that each step draws afresh
  double runs;
} lg_cpu_plan;

// Adds the scratch buffers to the schedule, and lays its arena out. The plan takes over the schedule's
// constants and needs nothing else of it afterwards. Free the plan even if this fails.
lg_status lg_bind_to_cpu(lg_graph *graph, lg_schedule *schedule, lg_cpu_plan *plan);
void lg_cpu_plan_free(lg_cpu_plan *plan);

// Runs the steps, and only then changes variables and `streams`. Allocates nothing.
lg_status lg_execute(lg_cpu_plan *plan, char *arena, const lg_request *request);

#endif
