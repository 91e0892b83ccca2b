// The order of a plan's steps.
#include <string.h>

#include "base/parallel.h"
#include "runtime/steps.h"

// Below this, waking the other threads costs more than the shards do.
static const double FLOPS_WORTH_SHARING = 5e5;

static lg_status place_source(lg_scheduler *scheduler, lg_id id) {
  lg_plan *plan = scheduler->plan;
  lg_node *node = lg_node_at(scheduler->lowered->graph, id);
  if (node->op == &lg_op_placeholder) return LG_OK;
  // A folded constant passes to the plan, which outlives the lowered graph.
  if (!node->borrows_data) {
    LG_TRY(LG_RESERVE(&plan->folded, 1));
    plan->folded.items[plan->folded.count++] = node->data;
    plan->folded_bytes += lg_tensor_bytes(&(lg_tensor){node->type, node->data});
    node->borrows_data = true;
  }
  return lg_place_value(scheduler, id,
                        (lg_buffer){.home = node->op == &lg_op_constant ? LG_HOME_CONSTANT : LG_HOME_VARIABLE,
                                    .data = node->data});
}

static bool try_view(lg_scheduler *scheduler, const lg_node *node, lg_value *value) {
  lg_view in = lg_value_view(scheduler, node->inputs[0]);
  lg_view out = lg_view_of(&node->type, NULL);
  ptrdiff_t offset = 0;
  if (lg_size(&node->type) > 0 && !node->op->view(&in, node->resolved, &out, &offset)) return false;
  *value = scheduler->values[node->inputs[0]];
  value->offset += offset * (ptrdiff_t)lg_dtype_size(node->type.dtype);
  memcpy(value->strides, out.strides, sizeof value->strides);
  return true;
}

static lg_status place_view(lg_scheduler *scheduler, lg_id id) {
  const lg_node *node = lg_node_at(scheduler->lowered->graph, id);
  if (!try_view(scheduler, node, &scheduler->values[id])) {
    LG_TRY(lg_make_contiguous(scheduler, node->inputs[0]));
    try_view(scheduler, node, &scheduler->values[id]);
  }
  return scheduler->lowered->optimized ? LG_OK : lg_add_copy(scheduler, id);
}

static lg_status place(lg_scheduler *scheduler, lg_id id) {
  const lg_op *op = lg_node_at(scheduler->lowered->graph, id)->op;
  if (op->flags & LG_SOURCE) return place_source(scheduler, id);
  return op->view ? place_view(scheduler, id) : lg_add_kernel(scheduler, id);
}

// An update that no node reads can wait until the old value has had its last reader.
static bool can_wait(const lg_scheduler *scheduler, lg_id id) {
  const lg_fusion *fusion = &scheduler->fusion[id];
  return fusion->ends_variable && !fusion->is_read && lg_node_at(scheduler->lowered->graph, id)->op->lanes;
}

static lg_status add_steps(lg_scheduler *scheduler) {
  const lg_lowered *lowered = scheduler->lowered;
  const lg_graph *graph = lowered->graph;
  for (int32_t i = 0; i < lowered->feeds.count; i++) {
    lg_id id = lowered->feeds.items[i];
    if (id != LG_NONE) LG_TRY(lg_place_value(scheduler, id, (lg_buffer){.home = LG_HOME_FEED, .feed = i}));
  }
  for (lg_id id = 0; id < graph->nodes.count; id++) {
    if (lg_needs_check(graph, lg_node_at(graph, id))) LG_TRY(lg_add_check(scheduler, id));
    if (scheduler->fusion[id].root == id && !can_wait(scheduler, id)) LG_TRY(place(scheduler, id));
  }
  for (lg_id id = 0; id < graph->nodes.count; id++) {
    if (can_wait(scheduler, id)) LG_TRY(place(scheduler, id));
  }
  return LG_OK;
}

static bool reads_output_since(const lg_plan *plan, int32_t step, int32_t first) {
  for (int32_t i = plan->steps.items[step].first_binding; i < plan->steps.items[step].end_binding; i++) {
    int32_t written = plan->buffers.items[plan->bindings.items[i].buffer].first;
    if (written >= first && written < step) return true;
  }
  return false;
}

// Neighbouring shards that do not read each other become one parallel loop.
static void run_shards_together(lg_plan *plan) {
  lg_step *steps = plan->steps.items;
  int threads = lg_thread_count();
  for (int32_t first = 0; threads > 1 && first < plan->steps.count;) {
    int32_t end = first;
    double flops = 0;
    while (end < plan->steps.count && steps[end].is_shard && !reads_output_since(plan, end, first)) {
      flops += steps[end++].call->flops;
    }
    if (end - first >= threads && flops >= FLOPS_WORTH_SHARING) steps[first].together = end - first;
    first = end > first ? end : first + 1;
  }
}

lg_status lg_schedule(lg_plan *plan, lg_lowered *lowered) {
  lg_fusion *fusion = lg_fuse(lowered);
  lg_scheduler scheduler = {plan, lowered, fusion,
                            lg_alloc((size_t)lowered->graph->nodes.count, sizeof(lg_value))};
  lg_status status = fusion && scheduler.values ? add_steps(&scheduler) : LG_ERROR_MEMORY;
  if (!status) {
    run_shards_together(plan);
    status = lg_add_outputs(&scheduler);
  }
  lg_free(fusion);
  lg_free(scheduler.values);
  return status;
}
