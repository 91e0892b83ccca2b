// Random draws and dropout.
#include "kernels/random/random.h"

#include <math.h>

#include "base/parallel.h"
#include "graph/streams.h"
#include "ops/rules.h"

enum { DTYPE, SEED = LG_SEED_ATTRIBUTE, FIRST_PARAMETER, SECOND_PARAMETER, SHAPE };
enum { DRAWS_PER_TASK = 16384 };

static lg_status infer_draws(const lg_inputs *inputs, lg_type *out) {
  const double *at = inputs->attributes.at;
  if (at[SEED] != -1) LG_TRY(lg_check_seed(at[SEED]));
  LG_TRY(lg_read_dtype(at[DTYPE], LG_FLOATS, &out->dtype));
  return lg_read_shape(inputs, SHAPE, out);
}

static lg_status infer_uniform(const lg_inputs *inputs, lg_type *out) {
  double low = inputs->attributes.at[FIRST_PARAMETER];
  double high = inputs->attributes.at[SECOND_PARAMETER];
  if (isfinite(high - low) && low <= high) return infer_draws(inputs, out);
  return lg_fail(LG_ERROR_ARGUMENT, "low and high must be finite and in order, got %g and %g", low, high);
}

static lg_status infer_normal(const lg_inputs *inputs, lg_type *out) {
  double mean = inputs->attributes.at[FIRST_PARAMETER];
  double deviation = inputs->attributes.at[SECOND_PARAMETER];
  if (isfinite(mean) && isfinite(deviation) && deviation >= 0) return infer_draws(inputs, out);
  return lg_fail(LG_ERROR_ARGUMENT, "mean must be finite and std at least 0, got %g and %g", mean, deviation);
}

typedef struct drawing {
  const lg_call *call;
  void (*draw)(const lg_stream *, lg_dtype, void *, size_t, size_t, double, double);
} drawing;

static void draw_task(const void *context, size_t index, int worker) {
  (void)worker;
  const drawing *job = context;
  const lg_call *call = job->call;
  size_t begin = index * DRAWS_PER_TASK;
  job->draw(call->stream, call->out.type.dtype, call->out.data, begin,
            lg_min_size(begin + DRAWS_PER_TASK, lg_size(&call->out.type)),
            call->attributes.at[FIRST_PARAMETER], call->attributes.at[SECOND_PARAMETER]);
}

static lg_status run_drawing(drawing job) {
  lg_parallel_for((lg_size(&job.call->out.type) + DRAWS_PER_TASK - 1) / DRAWS_PER_TASK, draw_task, &job);
  return LG_OK;
}

static lg_status run_uniform(const lg_call *call) {
  return run_drawing((drawing){call, lg_draw_uniform});
}

static lg_status run_normal(const lg_call *call) {
  return run_drawing((drawing){call, lg_draw_normal});
}

const lg_op lg_op_random_uniform = {
    .name = "random_uniform",
    .attributes = "dtype# seed low high shape*",
    .flags = LG_RANDOM | LG_SIZED,
    .infer = infer_uniform,
    .run = run_uniform,
};

const lg_op lg_op_random_normal = {
    .name = "random_normal",
    .attributes = "dtype# seed mean std shape*",
    .flags = LG_RANDOM | LG_SIZED,
    .infer = infer_normal,
    .run = run_normal,
};

// The noise is an input, so the gradient drops exactly the elements that the forward node dropped.
static lg_id dropout_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 1) return LG_ZERO;
  lg_id kept = lg_ternary(graph, &lg_op_dropout, b.g, b.x[1], b.x[2]);
  return lg_unbroadcast(graph, b, b.input == 0 ? kept : lg_mul(graph, kept, b.y));
}

static lg_status check_rates(const lg_type *type, const void *rates) {
  for (size_t i = 0; i < lg_size(type); i++) {
    double rate = lg_read(rates, type->dtype, i);
    if (!(rate >= 0 && rate <= 1)) {
      return lg_fail(LG_ERROR_ARGUMENT, "the rate must be from 0 to 1, got %g", rate);
    }
  }
  return LG_OK;
}

static lg_status check_dropout(const lg_call *call) {
  return check_rates(&call->in[2].type, call->in[2].data);
}

const lg_op lg_op_dropout = {
    .name = "dropout",
    LG_ELEMENTWISE(3, LG_FLOATS, lg_lanes_dropout),
    .gradient = dropout_gradient,
    .check = check_dropout,
    .checked_input = 2,
    .checked_dtypes = LG_FLOATS,
};

static lg_id build_dropout(lg_graph *graph, const lg_id *inputs, lg_attributes attributes) {
  const lg_type *x = lg_type_of(graph, inputs[0]);
  const lg_node *rate = lg_node_at(graph, inputs[1]);
  if (rate->op == &lg_op_constant && !rate->type.sparse && check_rates(&rate->type, rate->data)) {
    return LG_FAILED;
  }

  // Any float will do for an x of the wrong dtype, so that the error is about x and not about the noise.
  double draws[SHAPE + LG_MAX_RANK] = {lg_is_float(x->dtype) ? x->dtype : LG_FLOAT32, attributes.at[0], 0, 1,
                                       NAN};
  bool known = lg_is_known(x);
  for (int axis = 0; known && axis < x->rank; axis++) draws[SHAPE + axis] = x->dims[axis];
  lg_id shape = known ? LG_NONE : lg_unary(graph, &lg_op_shape_of, inputs[0]);
  lg_id noise = lg_add_op(graph, &lg_op_random_uniform, &shape, !known,
                          (lg_attributes){draws, SHAPE + (known ? x->rank : 1)});
  return lg_ternary(graph, &lg_op_dropout, inputs[0], noise, inputs[1]);
}

const lg_op lg_op_random_dropout = {
    .name = "random_dropout", .attributes = "seed", .arity = 2, .recipe = build_dropout};
