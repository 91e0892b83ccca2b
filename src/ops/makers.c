// Ops that make a tensor from shapes and numbers alone.
#include <math.h>

#include "ops/rules.h"

enum { DTYPE, START, STOP, STEP };

static lg_status infer_range(const lg_inputs *inputs, lg_type *out) {
  const double *at = inputs->attributes.at;
  LG_TRY(lg_read_dtype(at[DTYPE], LG_NUMBERS, &out->dtype));
  if (at[STEP] == 0) return lg_fail(LG_ERROR_ARGUMENT, "the step cannot be 0");
  double largest = out->dtype == LG_INT32 ? INT32_MAX : out->dtype == LG_INT64 ? 0x1p53 : 0x1p1022;
  for (int i = START; i <= STEP; i++) {
    if (isnan(at[i])) continue;
    if (fabs(at[i]) > largest || (!lg_is_float(out->dtype) && at[i] != floor(at[i]))) {
      return lg_fail(LG_ERROR_ARGUMENT, "%g does not fit a range of %s", at[i], lg_dtype_name(out->dtype));
    }
  }
  double count = ceil((at[STOP] - at[START]) / at[STEP]);
  out->rank = 1;
  return lg_read_size(count < 0 ? 0 : count, &out->dims[0]);
}

static lg_status run_range(const lg_call *call) {
  const double *at = call->attributes.at;
  for (int32_t i = 0; i < call->out.type.dims[0]; i++) {
    lg_write(call->out.data, call->out.type.dtype, (size_t)i, at[START] + i * at[STEP]);
  }
  return LG_OK;
}

const lg_op lg_op_range = {
    .name = "range",
    .attributes = "dtype# start stop step",
    .flags = LG_SIZED | LG_FLOAT_SIZES,
    .infer = infer_range,
    .run = run_range,
};

static lg_status infer_shape_of(const lg_inputs *inputs, lg_type *out) {
  *out = (lg_type){.dtype = LG_INT32, .rank = 1, .dims = {inputs->in[0].rank}};
  return LG_OK;
}

static lg_status run_shape_of(const lg_call *call) {
  const lg_type *x = &call->in[0].type;
  for (int axis = 0; axis < x->rank; axis++) ((int32_t *)call->out.data)[axis] = x->dims[axis];
  return LG_OK;
}

const lg_op lg_op_shape_of = {
    .name = "shape_of",
    .arity = 1,
    .shape_only = LG_INPUT(0),
    .flags = LG_MEASURES | LG_TAKES_SPARSE,
    .infer = infer_shape_of,
    .run = run_shape_of,
};

static lg_status infer_size_of(const lg_inputs *inputs, lg_type *out) {
  uint32_t axes;
  out->dtype = LG_INT32;
  return lg_read_axes(lg_attributes_from(inputs->attributes, 1), inputs->in[0].rank, &axes);
}

static lg_status run_size_of(const lg_call *call) {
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

const lg_op lg_op_size_of = {
    .name = "size_of",
    .attributes = "all? axes*",
    .arity = 1,
    .shape_only = LG_INPUT(0),
    .flags = LG_MEASURES,
    .infer = infer_size_of,
    .run = run_size_of,
};

static lg_status infer_like(const lg_inputs *inputs, lg_type *out) {
  *out = inputs->in[0];
  return LG_OK;
}

static lg_status run_fill(const lg_call *call) {
  _Alignas(double) char element[sizeof(double)];
  lg_write(element, call->out.type.dtype, 0, call->variant);
  lg_fill(call->out.data, element, lg_dtype_size(call->out.type.dtype), lg_size(&call->out.type));
  return LG_OK;
}

#define FILLED_WITH(number)                                                                                  \
  .arity = 1, .shape_only = LG_INPUT(0), .variant = (number), .infer = infer_like, .run = run_fill

const lg_op lg_op_zeros_like = {.name = "zeros_like", FILLED_WITH(0)};
const lg_op lg_op_ones_like = {.name = "ones_like", FILLED_WITH(1)};
