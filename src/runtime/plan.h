// A plan: the flat list of kernel calls that answers one request, for one set of feed shapes.
#ifndef LG_RUNTIME_PLAN_H
#define LG_RUNTIME_PLAN_H

#include "runtime/lower.h"

typedef enum lg_home {
  LG_HOME_ARENA,
  LG_HOME_FEED,
  LG_HOME_CONSTANT,
  LG_HOME_VARIABLE,
} lg_home;

typedef struct lg_buffer {
  lg_home home;
  int32_t feed; // its place among the request's feeds
  void *data;   // of a constant or a variable
  size_t bytes;
  size_t offset;       // in the arena
  int32_t first, last; // the steps that write it and last use it
  bool is_assigned;    // a variable that this run changes
} lg_buffer;

// A pointer that is set once it is known where a buffer lives.
typedef struct lg_binding {
  void **pointer;
  int32_t buffer;
  ptrdiff_t offset;
} lg_binding;

typedef struct lg_step {
  lg_status (*run)(const lg_call *call);
  lg_call *call;
  lg_id node;                         // the user's node to blame if it fails
  int32_t together;                   // how many steps, from this one, run side by side; at least 1
  int32_t output;                     // its buffer, or -1
  int32_t scratch;                    // its buffer, or -1
  int32_t kernel;                     // its place in the report's kernels, or -1 for a check
  int32_t first_binding, end_binding; // its own, while the plan is being scheduled
  bool can_fail;
  bool is_shard;
} lg_step;

// A variable's new value that could not be written in place, and is copied once the run has succeeded.
typedef struct lg_commit {
  void *variable;
  void *value;
  size_t bytes;
} lg_commit;

typedef LG_LIST(lg_binding) lg_bindings;

typedef struct lg_plan {
  lg_dependent on_graph; // first, so that the graph can hand the plan back
  struct lg_session *session;
  lg_request request; // a copy without the feeds' data: the plan's key

  LG_LIST(lg_step) steps;
  LG_LIST(lg_buffer) buffers;
  lg_bindings bindings;      // set when the arena moves
  lg_bindings feed_bindings; // set on every run
  lg_commit *commits;
  int32_t commit_count;
  lg_stream **streams;
  int32_t stream_count;
  size_t arena_bytes;
  char *bound_arena;

  lg_report report;
  LG_LIST(lg_kernel_info) kernels;
  lg_stats counts; // what one run adds to the session's totals

  lg_pool pool;
  LG_LIST(void *) folded; // constants that planning computed
  size_t folded_bytes;
} lg_plan;

// Lowers, fuses, lists the steps and lays out the memory. Returns NULL on failure.
lg_plan *lg_plan_new(const lg_request *request, bool optimize);
void lg_plan_free(lg_plan *plan);
bool lg_plan_answers(const lg_plan *plan, const lg_request *request);

// The later stages of lg_plan_new().
lg_status lg_schedule(lg_plan *plan, lg_lowered *lowered);
lg_status lg_lay_out_arena(lg_plan *plan);

// Runs the steps, and only then changes variables and streams. Allocates nothing.
lg_status lg_execute(lg_plan *plan, char *arena, const lg_request *request);

#endif
