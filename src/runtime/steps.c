#include "runtime/steps.h"

#include "graph/evaluate.h"

static const lg_node *node_at(const lg_scheduler *scheduler, lg_id id) {
  return lg_node_at(scheduler->lowered->graph, id);
}

static const char *kind_of(const lg_scheduler *scheduler, lg_id id) {
  const lg_node *original = lg_node_at(scheduler->plan->request.graph, node_at(scheduler, id)->origin);
  return original->custom ? original->custom->name : original->op->name;
}

// A step for a node, with room for `inputs` views but nothing bound yet.
static lg_status begin_step(lg_scheduler *scheduler, const lg_node *node, int32_t inputs, lg_step *step) {
  lg_plan *plan = scheduler->plan;
  lg_call *call = lg_pool_alloc(&plan->pool, 1, sizeof(lg_call));
  if (!call) return LG_ERROR_MEMORY;
  call->in = lg_pool_alloc(&plan->pool, (size_t)inputs, sizeof(lg_view));
  call->count = inputs;
  call->out = lg_view_of(&node->type, NULL);
  call->attributes.at =
      lg_pool_copy(&plan->pool, node->resolved.at, (size_t)node->resolved.count, sizeof(double));
  call->attributes.count = node->resolved.count;
  call->variant = node->op->variant;
  call->stream = node->random ? &node->random->now : NULL;
  // The lowered graph goes away after planning, but the user's lives as long as the plan.
  call->custom = node->custom ? lg_node_at(plan->request.graph, node->origin)->custom : NULL;
  *step = (lg_step){.call = call,
                    .node = node->origin,
                    .together = 1,
                    .output = -1,
                    .scratch = -1,
                    .kernel = -1,
                    .first_binding = plan->bindings.count};
  return call->in && call->attributes.at ? LG_OK : LG_ERROR_MEMORY;
}

static lg_status end_step(lg_plan *plan, lg_step *step) {
  double scratch = lg_scratch_bytes(step->call);
  if (scratch > (double)(SIZE_MAX - LG_ALIGNMENT)) {
    return lg_fail(LG_ERROR_MEMORY, "a kernel needs %g bytes of scratch memory", scratch);
  }
  if (scratch > 0) {
    LG_TRY(lg_add_buffer(plan, (lg_buffer){.home = LG_HOME_ARENA, .bytes = (size_t)scratch}, &step->scratch));
  }
  step->end_binding = plan->bindings.count;
  LG_TRY(LG_RESERVE(&plan->steps, 1));
  plan->steps.items[plan->steps.count++] = *step;
  return LG_OK;
}

static lg_status report_kernel(lg_plan *plan, lg_step *step, const char *name, const lg_id *nodes,
                               int32_t count) {
  lg_kernel_info kernel = {.name = name,
                           .nodes = lg_pool_copy(&plan->pool, nodes, (size_t)count, sizeof(lg_id)),
                           .node_count = count};
  if (!kernel.nodes) return LG_ERROR_MEMORY;
  LG_TRY(LG_RESERVE(&plan->kernels, 1));
  step->kernel = plan->kernels.count;
  plan->kernels.items[plan->kernels.count++] = kernel;
  return LG_OK;
}

lg_status lg_add_copy(lg_scheduler *scheduler, lg_id id) {
  const lg_node *node = node_at(scheduler, id);
  if (lg_size(&node->type) == 0) return lg_place_value(scheduler, id, (lg_buffer){.home = LG_HOME_ARENA});
  lg_step step;
  LG_TRY(begin_step(scheduler, node, 1, &step));
  LG_TRY(lg_read_value(scheduler, id, &step.call->in[0]));
  LG_TRY(lg_write_value(scheduler, id, &step.call->out));
  step.run = lg_run_copy;
  step.output = scheduler->values[id].buffer;
  const char *name = node->op->flags & LG_SOURCE ? "copy" : kind_of(scheduler, id);
  LG_TRY(report_kernel(scheduler->plan, &step, name, &node->origin, 1));
  return end_step(scheduler->plan, &step);
}

lg_status lg_make_contiguous(lg_scheduler *scheduler, lg_id id) {
  lg_view view = lg_value_view(scheduler, id);
  return lg_is_contiguous(&view) ? LG_OK : lg_add_copy(scheduler, id);
}

lg_status lg_add_check(lg_scheduler *scheduler, lg_id id) {
  const lg_node *node = node_at(scheduler, id);
  int32_t checked = node->op->checked_input;
  LG_TRY(lg_make_contiguous(scheduler, node->inputs[checked]));
  lg_step step;
  LG_TRY(begin_step(scheduler, node, lg_operand_count(node), &step));
  for (int32_t i = 0; i < step.call->count; i++) {
    step.call->in[i].type = node_at(scheduler, node->inputs[i])->type;
  }
  LG_TRY(lg_read_value(scheduler, node->inputs[checked], &step.call->in[checked]));
  step.run = node->op->check;
  step.can_fail = true;
  return end_step(scheduler->plan, &step);
}

// Begins the step of a node that has a kernel of its own. Its output is not bound yet.
static lg_status begin_kernel(lg_scheduler *scheduler, const lg_node *node, lg_step *step) {
  const lg_op *op = node->op;
  for (int32_t i = 0; i < node->input_count && !(op->flags & LG_STRIDED); i++) {
    if (lg_reads_value(node, i)) LG_TRY(lg_make_contiguous(scheduler, node->inputs[i]));
  }
  LG_TRY(begin_step(scheduler, node, lg_operand_count(node), step));
  lg_call *call = step->call;
  for (int32_t i = 0; i < call->count; i++) {
    if (lg_reads_value(node, i)) LG_TRY(lg_read_value(scheduler, node->inputs[i], &call->in[i]));
    else call->in[i].type = node_at(scheduler, node->inputs[i])->type;
  }
  step->run = op->run;
  step->can_fail = node->custom != NULL;
  step->is_shard = node->distributed && (op->flags & LG_TAKES_EPILOGUE);
  call->flops = op->flags & LG_MOVES ? 0 : (double)lg_size(&node->type);
  return op->prepare ? op->prepare(call, &scheduler->plan->pool) : LG_OK;
}

// The lowered nodes of a group's program, slot by slot.
typedef struct slot_list {
  lg_id ids[LG_PROGRAM_MAX_SLOTS];
  int32_t inputs;
  int32_t count;
} slot_list;

static uint8_t slot_of(slot_list *slots, lg_id id) {
  int32_t slot = 0;
  while (slot < slots->count && slots->ids[slot] != id) slot++;
  if (slot == slots->count) slots->ids[slots->count++] = id;
  return (uint8_t)slot;
}

static slot_list list_slots(const lg_scheduler *scheduler, lg_id root) {
  const lg_fusion *fusion = scheduler->fusion;
  slot_list slots = {0};
  for (lg_id id = fusion[root].first; id != LG_NONE; id = fusion[id].next) {
    const lg_node *node = node_at(scheduler, id);
    for (int32_t i = 0; i < node->input_count; i++) {
      lg_id input = node->inputs[i];
      if (fusion[input].root != root || input == fusion[root].product) slot_of(&slots, input);
    }
  }
  slots.inputs = slots.count;
  for (lg_id id = fusion[root].first; id != LG_NONE; id = fusion[id].next) slot_of(&slots, id);
  return slots;
}

// Compiles a group's elementwise nodes into the call's epilogue, which writes `out`.
static lg_status add_program(lg_scheduler *scheduler, slot_list *slots, lg_call *call, const lg_view *out) {
  lg_pool *pool = &scheduler->plan->pool;
  int32_t length = slots->count - slots->inputs;
  lg_program *program = lg_pool_alloc(pool, 1, sizeof(lg_program));
  lg_view *inputs = lg_pool_alloc(pool, (size_t)slots->inputs, sizeof(lg_view));
  lg_instruction *instructions = lg_pool_alloc(pool, (size_t)length, sizeof(lg_instruction));
  if (!program || !inputs || !instructions) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < slots->inputs; i++) LG_TRY(lg_read_value(scheduler, slots->ids[i], &inputs[i]));
  for (int32_t i = 0; i < length; i++) {
    const lg_node *node = node_at(scheduler, slots->ids[slots->inputs + i]);
    instructions[i] =
        (lg_instruction){.kernel = lg_lanes_of(scheduler->lowered->graph, node), .dtype = node->type.dtype};
    for (int32_t j = 0; j < node->input_count; j++) {
      instructions[i].operands[j] = slot_of(slots, node->inputs[j]);
    }
  }
  *program = (lg_program){.inputs = inputs,
                          .input_count = slots->inputs,
                          .instructions = instructions,
                          .instruction_count = length,
                          .out = out};
  call->epilogue = program;
  call->flops += (double)length * (double)lg_size(&out->type);
  return lg_program_prepare(program, pool);
}

// One step for elementwise nodes, and for the product that feeds them if there is one.
static lg_status add_group(lg_scheduler *scheduler, lg_id root, lg_step *step) {
  lg_id product = scheduler->fusion[root].product;
  lg_id covered[LG_PROGRAM_MAX_SLOTS + 1];
  int32_t count = 0;
  lg_view *out;
  if (product == LG_NONE) {
    LG_TRY(begin_step(scheduler, node_at(scheduler, root), 0, step));
    step->run = lg_run_elementwise;
    out = &step->call->out;
  } else {
    LG_TRY(begin_kernel(scheduler, node_at(scheduler, product), step));
    LG_TRY(lg_write_value(scheduler, product, &step->call->out));
    covered[count++] = node_at(scheduler, product)->origin;
    out = lg_pool_alloc(&scheduler->plan->pool, 1, sizeof(lg_view));
    if (!out) return LG_ERROR_MEMORY;
  }
  // The epilogue overwrites the product range by range, unless its result is bound for a variable.
  const lg_type *type = &node_at(scheduler, root)->type;
  bool overwrites = product != LG_NONE && node_at(scheduler, product)->type.dtype == type->dtype &&
                    !scheduler->fusion[root].ends_variable;
  if (overwrites) scheduler->values[root] = scheduler->values[product];
  LG_TRY(overwrites ? lg_read_value(scheduler, root, out) : lg_write_value(scheduler, root, out));

  slot_list slots = list_slots(scheduler, root);
  LG_TRY(add_program(scheduler, &slots, step->call, out));
  for (int32_t i = slots.inputs; i < slots.count; i++) {
    covered[count++] = node_at(scheduler, slots.ids[i])->origin;
  }
  const char *name = product != LG_NONE ? kind_of(scheduler, product)
                     : count == 1       ? kind_of(scheduler, root)
                                        : "elementwise";
  return report_kernel(scheduler->plan, step, name, covered, count);
}

lg_status lg_add_kernel(lg_scheduler *scheduler, lg_id root) {
  const lg_node *node = node_at(scheduler, root);
  if (lg_size(&node->type) == 0 && !node->custom) {
    return lg_place_value(scheduler, root, (lg_buffer){.home = LG_HOME_ARENA});
  }
  lg_step step;
  if (node->op->lanes) LG_TRY(add_group(scheduler, root, &step));
  else {
    LG_TRY(begin_kernel(scheduler, node, &step));
    LG_TRY(lg_write_value(scheduler, root, &step.call->out));
    LG_TRY(report_kernel(scheduler->plan, &step, kind_of(scheduler, root), &node->origin, 1));
  }
  step.output = scheduler->values[root].buffer;
  return end_step(scheduler->plan, &step);
}
