#include "cpu/sources.h"

#include "cpu/parallel.h"
#include "kernels/random/random.h"
#include "ops/attributes.h"
#include "ops/ops.h"

enum { DRAWS_PER_TASK = 16384 };

lg_status lg_run_range(const lg_call *call) {
  double start = call->attributes.at[1];
  double step = call->attributes.at[3];
  for (int32_t i = 0; i < call->out.type.dims[0]; i++) {
    lg_write(call->out.data, call->out.type.dtype, (size_t)i, start + i * step);
  }
  return LG_OK;
}

lg_status lg_run_shape_of(const lg_call *call) {
  const lg_type *x = &call->in[0].type;
  for (int axis = 0; axis < x->rank; axis++) ((int32_t *)call->out.data)[axis] = x->dims[axis];
  return LG_OK;
}

lg_status lg_run_size_of(const lg_call *call) {
  const lg_type *x = &call->in[0].type;
  uint32_t axes;
  LG_TRY(lg_read_axes(lg_attributes_from(call->attributes, 1), x->rank, &axes));
  if (call->attributes.count == 1 && call->attributes.at[0] != 0) axes = ~0U;
  int32_t size = 1;
  for (int axis = 0; axis < x->rank && size != LG_UNKNOWN; axis++) {
    if (axes >> axis & 1) size = x->dims[axis] == LG_UNKNOWN ? LG_UNKNOWN : size * x->dims[axis];
  }
  *(int32_t *)call->out.data = size;
  return LG_OK;
}

lg_status lg_run_fill(const lg_call *call) {
  _Alignas(double) char element[sizeof(double)];
  lg_write(element, call->out.type.dtype, 0, call->kind == LG_KIND_ones_like);
  lg_fill(call->out.data, element, lg_dtype_size(call->out.type.dtype), lg_size(&call->out.type));
  return LG_OK;
}

static void draw_task(const void *context, size_t index, int worker) {
  (void)worker;
  const lg_call *call = context;
  const double *parameters = call->attributes.at + LG_SEED_ATTRIBUTE + 1;
  size_t begin = index * DRAWS_PER_TASK;
  size_t end = lg_min_size(begin + DRAWS_PER_TASK, lg_size(&call->out.type));
  (call->kind == LG_KIND_random_uniform ? lg_draw_uniform : lg_draw_normal)(
      call->stream, call->out.type.dtype, call->out.data, begin, end, parameters[0], parameters[1]);
}

lg_status lg_run_draws(const lg_call *call) {
  lg_parallel_for((lg_size(&call->out.type) + DRAWS_PER_TASK - 1) / DRAWS_PER_TASK, draw_task, call);
  return LG_OK;
}

lg_status lg_prepare_custom(lg_call *call, lg_pool *pool) {
  call->state = lg_pool_alloc(pool, (size_t)call->count, sizeof(lg_tensor));
  return call->state ? LG_OK : LG_ERROR_MEMORY;
}

lg_status lg_run_custom(const lg_call *call) {
  const lg_custom_op *op = call->custom;
  lg_tensor *inputs = call->state;
  for (int32_t i = 0; i < call->count; i++) inputs[i] = (lg_tensor){call->in[i].type, call->in[i].data};
  return lg_callback_outcome(
      op, "forward",
      op->forward(op->context, inputs, call->count, &(lg_tensor){call->out.type, call->out.data}));
}
