// Finds each head of an attention or of its gradient, and shares their blocks of queries among threads.
#include "kernels/attention/attention.h"

#include <math.h>
#include <string.h>

#include "cpu/parallel.h"
#include "cpu/products.h"
#include "kernels/window/conv.h"

enum { CAUSAL, PER_WIDTH, SCALE };

enum {
  // Each block packs the keys again, so blocks are tall unless their weights would then leave the cache, or
  // they would compute much that a causal mask hides.
  BLOCK = 64,
  MANY_KEYS = 2048,
  TASK_MULTIPLY_ADDS = 1 << 19,
  // On the way back, all blocks of a head add to the same gradients. So that a few heads can still busy this
  // many threads, each is cut into parts with sums of their own. The cuts follow from the shapes alone.
  LEAST_PARTS = 8,
  BLOCKS_IN_A_PART = 4,
};

typedef struct attention {
  lg_attention head;
  size_t heads, parts; // part p of a head does its blocks p, p + parts, and so on
  size_t task_parts;
} attention;

// The output that is an operand from LG_OUT on.
static const lg_view *output_at(const lg_call *call, int operand) {
  return operand == LG_OUT ? &call->out : &call->later_out[operand - LG_KEY_SUMS];
}

static size_t bytes_of_sums(const lg_call *call) {
  return lg_bytes(&call->later_out[0].type) + lg_bytes(&call->later_out[1].type);
}

// Where a part keeps its sums. The first has the outputs themselves.
static char *sums_of(const lg_call *call, int operand, size_t part) {
  if (!part) return output_at(call, operand)->data;
  return call->shared_scratch + (part - 1) * bytes_of_sums(call) +
         (operand == LG_VALUE_SUMS ? lg_bytes(&call->later_out[0].type) : 0);
}

lg_status lg_prepare_attention(lg_call *call, lg_pool *pool) {
  attention *plan = call->state = lg_pool_alloc(pool, 1, sizeof *plan);
  if (!plan) return LG_ERROR_MEMORY;
  const lg_type *q = &call->in[LG_QUERIES].type, *v = &call->in[LG_VALUES].type;
  const double *at = call->attributes.at;
  lg_attention *head = &plan->head;
  head->dtype = q->dtype;
  head->backward = call->count > LG_UPSTREAM;
  head->causal = at[CAUSAL] != 0;
  head->adds_mask = call->in[LG_MASKS].type.dtype != LG_BOOL;
  head->queries = (size_t)lg_dim(q, -2);
  head->width = (size_t)lg_dim(q, -1);
  head->keys = (size_t)lg_dim(v, -2);
  head->value_width = (size_t)lg_dim(v, -1);
  head->scale = at[PER_WIDTH] != 0 ? at[SCALE] / sqrt((double)head->width) : at[SCALE];
  head->block = lg_min_size(head->queries, head->causal || head->keys > MANY_KEYS ? BLOCK / 2 : BLOCK);
  plan->heads = lg_size_between(&call->out.type, 0, call->out.type.rank - 2);
  plan->parts = plan->task_parts = 1;
  if (!head->queries || !head->keys || !head->value_width) {
    plan->heads = 0; // every result is 0
    return LG_OK;
  }

  plan->parts = (head->queries + head->block - 1) / head->block;
  if (head->backward)
    plan->parts = lg_max_size(1, lg_min_size(plan->parts / BLOCKS_IN_A_PART, LEAST_PARTS / plan->heads));
  double work = (double)head->queries * (double)head->keys * (double)(head->width + head->value_width);
  plan->task_parts += (size_t)(TASK_MULTIPLY_ADDS * (double)plan->parts / work);
  uint64_t own = lg_attention_scratch_bytes(head);
  uint64_t shared = head->backward ? (uint64_t)(plan->parts - 1) * bytes_of_sums(call) : 0;
  if (own + shared > LG_MAX_TENSOR_BYTES) return lg_fail(LG_ERROR_MEMORY, "%S has too many tokens", v);
  call->worker_bytes = (size_t)own;
  call->shared_bytes = (size_t)shared;
  return LG_OK;
}

// An operand's matrix for one head. An axis that is missing or has one element repeats.
static lg_matrix matrix_of(const lg_view *view, const lg_type *out, size_t head) {
  const ptrdiff_t size = (ptrdiff_t)lg_dtype_size(view->type.dtype);
  lg_matrix matrix = {view->data, 0, 0};
  for (int back = 1; back <= view->type.rank; back++) {
    int axis = view->type.rank - back;
    ptrdiff_t stride = view->type.dims[axis] > 1 ? view->strides[axis] * size : 0;
    if (back <= 2) {
      *(back == 1 ? &matrix.column : &matrix.row) = stride;
      continue;
    }
    size_t length = (size_t)out->dims[out->rank - back];
    matrix.data += (ptrdiff_t)(head % length) * stride;
    head /= length;
  }
  return matrix;
}

static void do_part(const lg_call *call, size_t index, size_t part, char *scratch) {
  const attention *plan = call->state;
  lg_attention head = plan->head;
  const size_t size = lg_dtype_size(head.dtype);
  for (int i = 0; i < call->count; i++) head.operands[i] = matrix_of(&call->in[i], &call->out.type, index);
  for (int i = LG_OUT; i <= (head.backward ? LG_VALUE_SUMS : LG_OUT); i++) {
    const lg_type *type = &output_at(call, i)->type;
    size_t row = (size_t)lg_dim(type, -1) * size;
    char *data = sums_of(call, i, i == LG_OUT ? 0 : part) + index * (size_t)lg_dim(type, -2) * row;
    head.operands[i] = (lg_matrix){data, (ptrdiff_t)row, (ptrdiff_t)size};
  }
  for (size_t first = part * head.block; first < head.queries; first += plan->parts * head.block)
    lg_attend(&head, first, scratch);
}

static void attend(const void *context, size_t task, int worker) {
  const lg_call *call = context;
  const attention *plan = call->state;
  size_t end = lg_min_size((task + 1) * plan->task_parts, plan->heads * plan->parts);
  for (size_t i = task * plan->task_parts; i < end; i++)
    do_part(call, i / plan->parts, i % plan->parts, lg_worker_scratch(call, worker));
}

lg_status lg_run_attention(const lg_call *call) {
  const attention *plan = call->state;
  const int last = plan->head.backward ? LG_VALUE_SUMS : LG_OUT;
  for (int i = LG_OUT; i <= last; i++) {
    const lg_view *out = output_at(call, i);
    if (lg_size(&out->type)) memset(out->data, 0, lg_bytes(&out->type));
  }
  if (call->shared_bytes) memset(call->shared_scratch, 0, call->shared_bytes);
  lg_parallel_for((plan->heads * plan->parts + plan->task_parts - 1) / plan->task_parts, attend, call);
  for (int i = LG_KEY_SUMS; call->shared_bytes && i <= last; i++) {
    lg_add_partials(sums_of(call, i, 0), sums_of(call, i, 1), bytes_of_sums(call), plan->parts - 1,
                    lg_size(&output_at(call, i)->type), plan->head.dtype);
  }
  return LG_OK;
}
