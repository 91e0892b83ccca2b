#include "graph/evaluate.h"

#include "base/parallel.h"
#include "graph/known.h"

// Elements in one task: enough work to be worth handing to another thread.
enum { ELEMENTWISE_TASK = 32768 };

lg_lanes lg_lanes_of(const lg_graph *graph, const lg_node *node) {
  // The last input, since the first of a `where` is its condition.
  lg_dtype operands = lg_type_of(graph, node->inputs[node->input_count - 1])->dtype;
  return node->op->lanes[node->op->flags & LG_CASTS ? node->type.dtype : 0][operands];
}

static void elementwise_task(const void *context, size_t index, int worker) {
  const lg_call *call = context;
  size_t begin = index * ELEMENTWISE_TASK;
  lg_finish_range(call, begin, lg_min_size(begin + ELEMENTWISE_TASK, lg_size(&call->out.type)), worker);
}

lg_status lg_run_elementwise(const lg_call *call) {
  size_t size = lg_size(&call->out.type);
  if (size <= ELEMENTWISE_TASK) lg_finish_range(call, 0, size, 0);
  else lg_parallel_for((size + ELEMENTWISE_TASK - 1) / ELEMENTWISE_TASK, elementwise_task, call);
  return LG_OK;
}

lg_status lg_run_copy(const lg_call *call) {
  lg_copy_view(&call->out, &call->in[0]);
  return LG_OK;
}

static size_t worker_stride(const lg_call *call) {
  size_t registers = call->epilogue ? call->epilogue->register_bytes : 0;
  return lg_round_up(call->worker_bytes, LG_ALIGNMENT) + lg_round_up(registers, LG_ALIGNMENT);
}

double lg_scratch_bytes(const lg_call *call) {
  return (double)lg_round_up(call->shared_bytes, LG_ALIGNMENT) +
         (double)worker_stride(call) * lg_thread_count();
}

void lg_give_scratch(lg_call *call, char *scratch) {
  call->shared_scratch = scratch;
  call->worker_scratch = scratch + lg_round_up(call->shared_bytes, LG_ALIGNMENT);
  call->worker_stride = worker_stride(call);
}

static lg_status run_with_scratch(lg_call *call, lg_status (*run)(const lg_call *)) {
  double bytes = lg_scratch_bytes(call);
  char *scratch = lg_alloc_aligned(bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX);
  if (!scratch) return LG_ERROR_MEMORY;
  lg_give_scratch(call, scratch);
  lg_status status = run(call);
  lg_free(scratch);
  return status;
}

// The inputs' data is hidden, since nothing is gained by packing it ahead of a single run.
static lg_status prepare_once(const lg_op *op, lg_call *call, lg_pool *pool) {
  lg_view *inputs = call->in;
  call->in = lg_pool_copy(pool, inputs, (size_t)call->count, sizeof(lg_view));
  if (!call->in) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < call->count; i++) call->in[i].data = NULL;
  lg_status status = op->prepare(call, pool);
  for (int32_t i = 0; i < call->count; i++) call->in[i].data = inputs[i].data;
  return status;
}

static lg_status run_once(const lg_graph *graph, const lg_node *node, lg_call *call, lg_pool *pool) {
  const lg_op *op = node->op;
  if (op->view) {
    lg_view view = call->out;
    ptrdiff_t offset = 0;
    op->view(&call->in[0], call->attributes, &view, &offset);
    view.data = (char *)call->in[0].data + offset * (ptrdiff_t)lg_dtype_size(view.type.dtype);
    lg_copy_view(&call->out, &view);
    return LG_OK;
  }
  if (!op->lanes) {
    if (op->prepare) LG_TRY(prepare_once(op, call, pool));
    return run_with_scratch(call, op->run);
  }
  lg_instruction only = {.kernel = lg_lanes_of(graph, node), .dtype = node->type.dtype};
  for (size_t i = 0; i < sizeof only.operands; i++)
    only.operands[i] = i < (size_t)call->count ? (uint8_t)i : 0;
  lg_program program = {.inputs = call->in,
                        .input_count = call->count,
                        .instructions = &only,
                        .instruction_count = 1,
                        .out = &call->out};
  LG_TRY(lg_program_prepare(&program, pool));
  call->epilogue = &program;
  lg_status status = run_with_scratch(call, lg_run_elementwise);
  call->epilogue = NULL;
  return status;
}

lg_status lg_evaluate_on(const lg_graph *graph, const lg_node *node, lg_view *inputs, const lg_view *out) {
  lg_call call = {.in = inputs,
                  .count = lg_operand_count(node),
                  .out = *out,
                  .attributes = node->resolved,
                  .variant = node->op->variant};
  if (lg_needs_check(graph, node)) LG_TRY(node->op->check(&call));
  if (lg_size(&out->type) == 0) return LG_OK;
  lg_pool pool = {0};
  lg_status status = run_once(graph, node, &call, &pool);
  lg_pool_free(&pool);
  return status;
}

lg_status lg_evaluate(const lg_graph *graph, const lg_node *node, lg_tensor *result) {
  int32_t count = lg_operand_count(node);
  lg_view *inputs = lg_alloc((size_t)count, sizeof(lg_view));
  if (!inputs) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < count; i++) {
    const lg_node *input = lg_node_at(graph, node->inputs[i]);
    inputs[i] = lg_view_of(&input->type, lg_reads_value(node, i) ? lg_known_data(input) : NULL);
  }
  lg_status status = lg_tensor_alloc(result, &node->type);
  if (!status) {
    lg_view out = lg_view_of(&result->type, result->data);
    status = lg_evaluate_on(graph, node, inputs, &out);
  }
  if (status) {
    lg_free(result->data);
    result->data = NULL;
  }
  lg_free(inputs);
  return status;
}
