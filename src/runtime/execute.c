// Running a plan on the CPU.
#include <string.h>

#include "base/parallel.h"
#include "graph/evaluate.h"
#include "runtime/plan.h"

static void bind_arena(lg_plan *plan, char *arena) {
  const lg_buffer *buffers = plan->buffers.items;
  for (int32_t i = 0; i < plan->bindings.count; i++) {
    const lg_binding *binding = &plan->bindings.items[i];
    const lg_buffer *buffer = &buffers[binding->buffer];
    *binding->pointer =
        (buffer->home == LG_HOME_ARENA ? arena + buffer->offset : (char *)buffer->data) + binding->offset;
  }
  for (int32_t i = 0; i < plan->steps.count; i++) {
    const lg_step *step = &plan->steps.items[i];
    lg_give_scratch(step->call, step->scratch < 0 ? arena : arena + buffers[step->scratch].offset);
  }
  plan->bound_arena = arena;
}

static void bind_feeds(const lg_plan *plan, const lg_request *request, char *arena) {
  for (int32_t i = 0; i < plan->feed_bindings.count; i++) {
    const lg_binding *binding = &plan->feed_bindings.items[i];
    char *data = request->feeds[plan->buffers.items[binding->buffer].feed].value.data;
    // An empty feed may have no data, but kernels are spared null pointers.
    *binding->pointer = data ? data + binding->offset : arena;
  }
}

static void shard_task(const void *first, size_t index, int worker) {
  (void)worker;
  const lg_step *step = (const lg_step *)first + index;
  step->run(step->call);
}

lg_status lg_execute(lg_plan *plan, char *arena, const lg_request *request) {
  if (plan->bound_arena != arena) bind_arena(plan, arena);
  bind_feeds(plan, request, arena);
  for (int32_t i = 0; i < plan->steps.count; i += plan->steps.items[i].together) {
    const lg_step *step = &plan->steps.items[i];
    if (step->together > 1) lg_parallel_for((size_t)step->together, shard_task, step);
    else if (step->run(step->call)) {
      lg_blame(step->node, "%s: ", lg_node_at(request->graph, step->node)->name);
      return lg_failure();
    }
  }
  for (int32_t i = 0; i < plan->commit_count; i++) {
    memmove(plan->commits[i].variable, plan->commits[i].value, plan->commits[i].bytes);
  }
  for (int32_t i = 0; i < plan->stream_count; i++) plan->streams[i]->counter++;
  return LG_OK;
}
