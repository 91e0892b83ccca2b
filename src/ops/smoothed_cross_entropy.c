// softmax_cross_entropy with a share of each label spread over all classes, and a class that costs nothing.
#include "ops/rules.h"

enum { SMOOTHING, IGNORES, IGNORE_INDEX };

static lg_status infer(const lg_inputs *inputs, lg_type *out) {
  const double *at = inputs->attributes.at;
  if (!(at[SMOOTHING] >= 0 && at[SMOOTHING] <= 1)) {
    return lg_fail(LG_ERROR_ARGUMENT, "labelSmoothing must be from 0 to 1, got %g", at[SMOOTHING]);
  }
  if (at[IGNORES] != 0 && lg_is_float(inputs->in[1].dtype)) {
    return lg_fail(LG_ERROR_DTYPE, "ignoreIndex needs integer classes, but these labels are probabilities");
  }
  int32_t index;
  LG_TRY(lg_read_whole(at[IGNORE_INDEX], "ignoreIndex", -INT32_MAX, &index));
  return lg_op_softmax_cross_entropy.infer(inputs, out);
}

static lg_id smoothed(lg_graph *graph, lg_id logits, lg_id labels, double smoothing) {
  lg_id loss = lg_binary(graph, &lg_op_softmax_cross_entropy, logits, labels);
  if (smoothing == 0) return loss;
  lg_id logs = lg_add_op(graph, &lg_op_log_softmax, &logits, 1, LG_ATTRIBUTES(-1));
  lg_id mean = lg_add_op(graph, &lg_op_mean, &logs, 1, LG_ATTRIBUTES(false, false, -1));
  return lg_sub(graph, lg_scale(graph, 1 - smoothing, loss), lg_scale(graph, smoothing, mean));
}

static lg_id decompose(lg_graph *graph, lg_forward f) {
  const double *at = f.node->attributes.at;
  if (at[IGNORES] == 0) return smoothed(graph, f.x[0], f.x[1], at[SMOOTHING]);
  // An ignored label need not be a class, so class 0 stands in for it.
  lg_id counts = lg_binary(graph, &lg_op_not_equal, f.x[1], lg_number(graph, f.x[1], at[IGNORE_INDEX]));
  lg_id loss = smoothed(graph, f.x[0], lg_only_where(graph, counts, f.x[1]), at[SMOOTHING]);
  return lg_only_where(graph, counts, loss);
}

const lg_op lg_op_smoothed_cross_entropy = {
    LG_KIND(smoothed_cross_entropy),
    LG_INPUTS(LG_VALUE(logits), LG_LABELS(labels)),
    .attributes = "labelSmoothing ignores? ignoreIndex",
    .dtypes = LG_FLOATS,
    .infer = infer,
    .decompose = decompose,
};
