// Running a plan on the CPU.
#include <string.h>

#include "cpu/parallel.h"
#include "cpu/plan.h"

static void bind_arena(lg_cpu_plan *plan, char *arena) {
  for (int32_t i = 0; i < plan->arena_bindings.count; i++) {
    const lg_binding *binding = &plan->arena_bindings.items[i];
    *binding->pointer = arena + binding->offset;
  }
  for (int32_t i = 0; i < plan->step_count; i++)
    lg_give_scratch(&plan->steps[i].call, arena + plan->steps[i].scratch_offset);
  plan->bound_arena = arena;
}

static void bind_feeds(const lg_cpu_plan *plan, const lg_request *request, char *arena) {
  for (int32_t i = 0; i < plan->feed_bindings.count; i++) {
    const lg_binding *binding = &plan->feed_bindings.items[i];
    char *data = request->feeds[binding->place].value.data;
    // An empty feed may have no data, but kernels are spared null pointers.
    *binding->pointer = data ? data + binding->offset : arena;
  }
}

static void shard_task(const void *first, size_t index, int worker) {
  (void)worker;
  const lg_cpu_step *step = (const lg_cpu_step *)first + index;
  step->run(&step->call);
}

lg_status lg_execute(lg_cpu_plan *plan, char *arena, const lg_request *request) {
  if (plan->bound_arena != arena) bind_arena(plan, arena);
  bind_feeds(plan, request, arena);
  plan->runs++;
  for (int32_t i = 0; i < plan->step_count; i += plan->steps[i].together) {
    lg_cpu_step *step = &plan->steps[i];
    if (step->source) {
      step->stream = *step->source;
      step->stream.key[0] ^= (uint32_t)plan->salt;
      step->stream.key[1] ^= (uint32_t)(plan->salt >> 32);
    }
    if (step->together > 1) lg_parallel_for((size_t)step->together, shard_task, step);
    else if (step->run(&step->call)) {
      lg_blame(step->node, "%s: ", lg_node_at(request->graph, step->node)->name);
      return lg_failure();
    }
  }
  for (const lg_cpu_commit *commit = plan->commits; commit < plan->commits + plan->commit_count; commit++) {
    memmove(commit->variable, commit->value.data, lg_bytes(&commit->value.type));
  }
  for (int32_t i = 0; i < plan->streams.count; i++)
    lg_stream_at(request->graph, plan->streams.items[i])->counter++;
  return LG_OK;
}
