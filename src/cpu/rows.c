#include "cpu/rows.h"

#include "cpu/axes.h"
#include "cpu/parallel.h"

// Rows that are the columns of a wide matrix are turned a panel at a time, while it is in cache. Any others
// that are not contiguous are reordered all at once.
enum { PANEL_ELEMENTS = 32768, MIN_PANELS = 4 };

typedef struct rows_state {
  lg_row_kernel kernel;
  lg_span span;
  size_t rows_per_task;
  size_t copy_bytes; // of each reordered operand in the scratch memory
  double epsilon;
} rows_state;

static lg_row_kernel kernel_of(int32_t kind) {
  switch (kind) {
  case LG_KIND_softmax: return lg_rows_softmax;
  case LG_KIND_log_softmax: return lg_rows_log_softmax;
  case LG_KIND_softmax_gradient: return lg_rows_softmax_gradient;
  case LG_KIND_softmax_cross_entropy: return lg_rows_cross_entropy;
  case LG_KIND_softmax_cross_entropy_gradient: return lg_rows_cross_entropy_gradient;
  case LG_KIND_layer_norm: return lg_rows_layer_norm;
  default: return lg_rows_layer_norm_gradient;
  }
}

lg_status lg_prepare_rows(lg_call *call, lg_pool *pool) {
  lg_row_kernel kernel = kernel_of(call->kind);
  // The attributes are the axes, after an epsilon for a norm. A loss has none, and takes the last axis.
  bool is_norm = call->kind == LG_KIND_layer_norm || call->kind == LG_KIND_layer_norm_gradient;
  double epsilon = is_norm ? call->attributes.at[0] : 0;
  lg_attributes axes =
      call->attributes.count ? lg_attributes_from(call->attributes, is_norm) : LG_ATTRIBUTES(-1);
  const lg_type *x = &call->in[0].type;
  uint32_t set;
  LG_TRY(lg_read_axes(axes, x->rank, &set));
  lg_span span = lg_span_of(x, set, false);
  size_t panel = lg_round_up(1 + PANEL_ELEMENTS / (span.length + 1), LG_LANE_GROUP);
  bool in_panels = span.inner >= MIN_PANELS * panel;
  if (!in_panels) span = lg_span_of(x, set, true);
  rows_state state = {kernel, span, lg_slices_per_task(&span), span.reordered ? lg_bytes(x) : 0, epsilon};
  if (in_panels) {
    state.rows_per_task = panel;
    state.copy_bytes = panel * span.length * lg_dtype_size(x->dtype);
  }
  if (state.copy_bytes > SIZE_MAX / 4) return lg_fail(LG_ERROR_MEMORY, "%S is too large to reorder", x);
  *(in_panels ? &call->worker_bytes : &call->shared_bytes) = state.copy_bytes * (size_t)(call->count + 1);
  call->state = lg_pool_copy(pool, &state, 1, sizeof state);
  return call->state ? LG_OK : LG_ERROR_MEMORY;
}

// Where `row` starts in an operand. The scratch memory holds the result first, then the inputs.
static void *row_of(const lg_call *call, const lg_view *operand, size_t place, size_t row) {
  const rows_state *state = call->state;
  char *data = state->span.reordered ? call->shared_scratch + place * state->copy_bytes : operand->data;
  size_t length = operand->type.rank == call->in[0].type.rank ? state->span.length : 1;
  return length ? data + row * length * lg_dtype_size(operand->type.dtype) : data;
}

static void rows_task(const void *context, size_t index, int worker) {
  (void)worker;
  const lg_call *call = context;
  const rows_state *state = call->state;
  const lg_view *last = &call->in[call->count - 1];
  size_t first = index * state->rows_per_task;
  state->kernel(&(lg_rows){
      .dtype = call->out.type.dtype,
      .b_dtype = last->type.dtype,
      .count = lg_min_size(state->rows_per_task, state->span.outer - first),
      .length = state->span.length,
      .epsilon = state->epsilon,
      .a = row_of(call, &call->in[0], 1, first),
      .b = row_of(call, last, (size_t)call->count, first),
      .out = row_of(call, &call->out, 0, first),
  });
}

static size_t panels_per_slice(const rows_state *state) {
  return (state->span.inner + state->rows_per_task - 1) / state->rows_per_task;
}

static void panel_task(const void *context, size_t index, int worker) {
  const lg_call *call = context;
  const rows_state *state = call->state;
  const lg_span *span = &state->span;
  lg_dtype dtype = call->out.type.dtype;
  size_t slice = index / panels_per_slice(state),
         first = index % panels_per_slice(state) * state->rows_per_task;
  size_t count = lg_min_size(state->rows_per_task, span->inner - first);
  size_t offset = (slice * span->length * span->inner + first) * lg_dtype_size(dtype);
  lg_type type = {.dtype = dtype, .rank = 2, .dims = {(int32_t)count, (int32_t)span->length}};
  lg_view columns = {type, {1, (int32_t)span->inner}, NULL};
  char *scratch = lg_worker_scratch(call, worker);
  for (int32_t i = 0; i < call->count; i++) {
    lg_view rows = lg_view_of(&type, scratch + (size_t)(i + 1) * state->copy_bytes);
    columns.data = (char *)call->in[i].data + offset;
    lg_copy_view(&rows, &columns);
  }
  state->kernel(&(lg_rows){dtype, dtype, count, span->length, state->epsilon, scratch + state->copy_bytes,
                           scratch + (size_t)call->count * state->copy_bytes, scratch});
  lg_view rows = lg_view_of(&type, scratch);
  columns.data = (char *)call->out.data + offset;
  lg_copy_view(&columns, &rows);
}

lg_status lg_run_rows(const lg_call *call) {
  const rows_state *state = call->state;
  const lg_span *span = &state->span;
  if (span->inner > 1) {
    lg_parallel_for(span->outer * panels_per_slice(state), panel_task, call);
    return LG_OK;
  }
  for (int32_t i = 0; span->reordered && i < call->count; i++) {
    lg_reorder(row_of(call, &call->in[i], (size_t)i + 1, 0), &call->in[i], span->axes);
  }
  lg_parallel_for((span->outer + state->rows_per_task - 1) / state->rows_per_task, rows_task, call);
  if (span->reordered) lg_restore_order(&call->out, call->shared_scratch, span->axes);
  return LG_OK;
}
