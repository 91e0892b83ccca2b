// Random draws, dropout and sampling.

#include <float.h>
#include <math.h>

#include "graph/evaluate.h"
#include "graph/streams.h"
#include "ops/rules.h"

enum { DTYPE, SEED = LG_SEED_ATTRIBUTE, FIRST_PARAMETER, SECOND_PARAMETER, SHAPE };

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

const lg_op lg_op_random_uniform = {
    LG_KIND(random_uniform),
    .attributes = "dtype# seed low high shape*",
    .flags = LG_RANDOM | LG_SIZED,
    .infer = infer_uniform,
};

const lg_op lg_op_random_normal = {
    LG_KIND(random_normal),
    .attributes = "dtype# seed mean std shape*",
    .flags = LG_RANDOM | LG_SIZED,
    .infer = infer_normal,
};

// The noise is an input, so the gradient drops exactly the elements that the forward node dropped.
static lg_id dropout_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 1) return LG_ZERO;
  lg_id kept = lg_ternary(graph, &lg_op_dropout, b.g, b.x[1], b.x[2]);
  return lg_unbroadcast(graph, b, b.input == 0 ? kept : lg_mul(graph, kept, b.y));
}

static const lg_bounds RATES = {0, 1, false, "the rate must be from 0 to 1, got %g"};

static lg_bounds rate_bounds(const lg_inputs *inputs, const lg_type *out) {
  (void)inputs;
  (void)out;
  return RATES;
}

const lg_op lg_op_dropout = {
    LG_KIND(dropout),
    LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(x), LG_VALUE(noise), LG_VALUE(rate)),
    .gradient = dropout_gradient,
    .bounds = rate_bounds,
    .checked_input = 2,
    .checked_dtypes = LG_FLOATS,
};

// Uniform draws from `low` up to 1, one for each element of `like`.
static lg_id noise_like(lg_graph *graph, lg_id like, double seed, double low) {
  const lg_type *x = lg_type_of(graph, like);
  // Any float will do for an x of the wrong dtype, so that the error is about x and not about the noise.
  double draws[SHAPE + LG_MAX_RANK] = {lg_is_float(x->dtype) ? x->dtype : LG_FLOAT32, seed, low, 1, NAN};
  bool known = lg_is_known(x);
  for (int axis = 0; known && axis < x->rank; axis++) draws[SHAPE + axis] = x->dims[axis];
  lg_id shape = known ? LG_NONE : lg_unary(graph, &lg_op_shape_of, like);
  return lg_add_op(graph, &lg_op_random_uniform, &shape, !known,
                   (lg_attributes){draws, SHAPE + (known ? x->rank : 1)});
}

static lg_id build_dropout(lg_graph *graph, const lg_id *inputs, lg_attributes attributes) {
  const lg_node *rate = lg_node_at(graph, inputs[1]);
  if (rate->op == &lg_op_constant && !rate->type.sparse && lg_check_bounds(&RATES, &rate->type, rate->data)) {
    return LG_FAILED;
  }
  lg_id noise = noise_like(graph, inputs[0], attributes.at[0], 0);
  return lg_ternary(graph, &lg_op_dropout, inputs[0], noise, inputs[1]);
}

const lg_op lg_op_random_dropout = {LG_KIND(random_dropout), .attributes = "seed",
                                    LG_INPUTS(LG_VALUE(x), LG_VALUE(rate)), .dtypes = LG_FLOATS,
                                    .recipe = build_dropout};

// The Gumbel trick: with -log(-log(noise)) added to each logit, each is the largest with its probability.
static lg_id build_categorical(lg_graph *graph, const lg_id *inputs, lg_attributes attributes) {
  // Noise of 0 would make a class impossible, and beside huge logits all noise would be rounded away.
  lg_id noise = noise_like(graph, inputs[0], attributes.at[0], FLT_MIN);
  lg_id logits = lg_sub(graph, inputs[0], lg_reduce_keeping(graph, &lg_op_max, inputs[0], LG_ATTRIBUTES(-1)));
  lg_id waits = lg_neg(graph, lg_unary(graph, &lg_op_log, noise));
  lg_id scores = lg_sub(graph, logits, lg_unary(graph, &lg_op_log, waits));
  return lg_add_op(graph, &lg_op_arg_max, &scores, 1, LG_ATTRIBUTES(false, false, -1));
}

const lg_op lg_op_random_categorical = {LG_KIND(random_categorical), .attributes = "seed",
                                        LG_INPUTS(LG_VALUE(logits)), .dtypes = LG_FLOATS,
                                        .recipe = build_categorical};
