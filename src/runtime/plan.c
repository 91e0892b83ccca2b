#include "runtime/plan.h"

static lg_status keep_request(lg_plan *plan, const lg_request *request) {
  plan->request = *request;
  plan->request.fetches =
      lg_pool_copy(&plan->pool, request->fetches, (size_t)request->fetch_count, sizeof(lg_id));
  plan->request.feeds =
      lg_pool_copy(&plan->pool, request->feeds, (size_t)request->feed_count, sizeof(lg_feed));
  return plan->request.fetches && plan->request.feeds ? LG_OK : LG_ERROR_MEMORY;
}

bool lg_plan_answers(const lg_plan *plan, const lg_request *request) {
  const lg_request *own = &plan->request;
  if (own->graph != request->graph || own->flags != request->flags ||
      own->fetch_count != request->fetch_count || own->feed_count != request->feed_count) {
    return false;
  }
  for (int32_t i = 0; i < own->fetch_count; i++) {
    if (own->fetches[i] != request->fetches[i]) return false;
  }
  for (int32_t i = 0; i < own->feed_count; i++) {
    const lg_feed *feed = &request->feeds[i];
    if (own->feeds[i].node != feed->node || !lg_same_type(&own->feeds[i].value.type, &feed->value.type)) {
      return false;
    }
  }
  return true;
}

static lg_status write_report(lg_plan *plan, const lg_lowered *lowered) {
  static uint32_t plans_made;
  lg_report *report = &plan->report;
  report->plan_id = ++plans_made;
  report->evaluated = lowered->evaluated.count;
  report->nodes =
      lg_pool_copy(&plan->pool, lowered->evaluated.items, (size_t)report->evaluated, sizeof(lg_id));
  report->kernels = plan->kernels.items;
  report->kernel_count = plan->kernels.count;
  report->peak_bytes = plan->arena_bytes;
  report->communicated_bytes = lowered->communicated_bytes;
  for (int32_t i = 0; i < plan->steps.count; i++) {
    const lg_step *step = &plan->steps.items[i];
    if (step->kernel < 0) continue;
    const lg_buffer *output = &plan->buffers.items[step->output];
    lg_kernel_info *kernel = &plan->kernels.items[step->kernel];
    kernel->place = output->home == LG_HOME_VARIABLE ? LG_IN_VARIABLE : LG_IN_ARENA;
    kernel->offset = output->offset;
    kernel->bytes = output->bytes;
    kernel->flops = step->call->flops;
    report->flops += kernel->flops;
  }
  plan->counts = lowered->counts;
  plan->stream_count = lowered->streams.count;
  plan->streams = (lg_stream **)lg_pool_copy(&plan->pool, (const void *)lowered->streams.items,
                                             (size_t)plan->stream_count, sizeof(lg_stream *));
  return report->nodes && plan->streams ? LG_OK : LG_ERROR_MEMORY;
}

// Feeds move from run to run, so their bindings are kept apart from those that are set once.
static lg_status separate_feed_bindings(lg_plan *plan) {
  int32_t kept = 0;
  for (int32_t i = 0; i < plan->bindings.count; i++) {
    lg_binding binding = plan->bindings.items[i];
    if (plan->buffers.items[binding.buffer].home != LG_HOME_FEED) {
      plan->bindings.items[kept++] = binding;
      continue;
    }
    LG_TRY(LG_RESERVE(&plan->feed_bindings, 1));
    plan->feed_bindings.items[plan->feed_bindings.count++] = binding;
  }
  plan->bindings.count = kept;
  return LG_OK;
}

static lg_status make_plan(lg_plan *plan, const lg_request *request, bool optimize, lg_lowered *lowered) {
  LG_TRY(lg_lower(request, optimize, lowered));
  LG_TRY(keep_request(plan, request));
  LG_TRY(lg_schedule(plan, lowered));
  LG_TRY(lg_lay_out_arena(plan));
  LG_TRY(separate_feed_bindings(plan));
  return write_report(plan, lowered);
}

lg_plan *lg_plan_new(const lg_request *request, bool optimize) {
  lg_plan *plan = lg_alloc(1, sizeof(lg_plan));
  if (!plan) return NULL;
  lg_lowered lowered;
  lg_status status = make_plan(plan, request, optimize, &lowered);
  lg_lowered_free(&lowered);
  if (!status) return plan;
  lg_plan_free(plan);
  return NULL;
}

void lg_plan_free(lg_plan *plan) {
  for (int32_t i = 0; i < plan->folded.count; i++) lg_free(plan->folded.items[i]);
  lg_free((void *)plan->folded.items);
  lg_free(plan->steps.items);
  lg_free(plan->buffers.items);
  lg_free(plan->bindings.items);
  lg_free(plan->feed_bindings.items);
  lg_free(plan->kernels.items);
  lg_pool_free(&plan->pool);
  lg_free(plan);
}
