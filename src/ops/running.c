// Running sums and products along an axis, and the recurrence that differentiates a product without dividing.
#include "ops/positions.h"

enum { AXIS, REVERSE, EXCLUSIVE };

static lg_status infer_running(const lg_inputs *inputs, lg_type *out) {
  int axis;
  LG_TRY(lg_infer_matching(inputs, out));
  return lg_read_axis(inputs->attributes.at[AXIS], out->rank, &axis);
}

// Along the forward node's axis. A gradient travels against that node's direction.
static lg_id add_running(lg_graph *graph, const lg_backward *b, const lg_op *op, lg_id x, lg_id more,
                         bool exclusive) {
  const double *at = b->node->attributes.at;
  double attributes[] = {at[AXIS], (at[REVERSE] != 0) == (op == &lg_op_cum_prod), exclusive};
  return lg_add_op(graph, op, (lg_id[]){x, more}, op->arity, (lg_attributes){attributes, 4 - op->arity});
}

static lg_id cum_sum_gradient(lg_graph *graph, lg_backward b) {
  return add_running(graph, &b, &lg_op_cum_sum, b.g, LG_NONE, b.node->attributes.at[EXCLUSIVE] != 0);
}

// dx[i] is the product of the factors before i, times g[i + 1] + x[i + 1] * (g[i + 2] + x[i + 2] * (...)).
// Each value of an inclusive product has one factor more.
static lg_id cum_prod_gradient(lg_graph *graph, lg_backward b) {
  lg_id x = b.x[0];
  bool exclusive = b.node->attributes.at[EXCLUSIVE] != 0;
  lg_id after =
      add_running(graph, &b, &lg_op_linear_recurrence, x, exclusive ? b.g : lg_mul(graph, b.g, x), true);
  if (exclusive) return lg_mul(graph, b.y, after);
  after = lg_add(graph, b.g, after);
  return lg_mul(graph, add_running(graph, &b, &lg_op_cum_prod, x, LG_NONE, true), after);
}

static lg_id recurrence_gradient(lg_graph *graph, lg_backward b) {
  lg_id by_term = add_running(graph, &b, &lg_op_linear_recurrence, b.x[0], b.g, true);
  return b.input == 1 ? by_term : lg_mul(graph, by_term, b.y);
}

#define RUNNING                                                                                              \
  LG_INPUTS(LG_VALUE(x)), .attributes = "axis reverse? exclusive?", .dtypes = LG_NUMBERS,                    \
                          .infer = infer_running

const lg_op lg_op_cum_sum = {LG_KIND(cum_sum), RUNNING, .gradient = cum_sum_gradient};
const lg_op lg_op_cum_prod = {LG_KIND(cum_prod), RUNNING, .gradient = cum_prod_gradient};

// y[0] = 0, and y[i + 1] = a[i] * y[i] + b[i].
const lg_op lg_op_linear_recurrence = {
    LG_KIND(linear_recurrence),    LG_INPUTS(LG_VALUE(a), LG_VALUE(b)),
    .attributes = "axis reverse?", .dtypes = LG_FLOATS,
    .infer = infer_running,        .gradient = recurrence_gradient,
};
