// Softmax and the losses built on it. Each row's maximum is subtracted first, so none overflows.
#include "ops/rules.h"

static lg_status infer_along_axis(const lg_inputs *inputs, lg_type *out) {
  uint32_t axes;
  LG_TRY(lg_infer_matching(inputs, out));
  return lg_read_axes(inputs->attributes, out->rank, &axes);
}

static lg_id row_sums(lg_graph *graph, lg_attributes axis, lg_id x) {
  return lg_reduce_keeping(graph, &lg_op_reduce_sum, x, axis);
}

static lg_id below_maximum(lg_graph *graph, lg_forward f) {
  return lg_sub(graph, f.x[0], lg_reduce_keeping(graph, &lg_op_max, f.x[0], f.node->attributes));
}

static lg_id decompose_softmax(lg_graph *graph, lg_forward f) {
  lg_id powers = lg_unary(graph, &lg_op_exp, below_maximum(graph, f));
  return lg_div(graph, powers, row_sums(graph, f.node->attributes, powers));
}

static lg_id decompose_log_softmax(lg_graph *graph, lg_forward f) {
  lg_id shifted = below_maximum(graph, f);
  lg_id sums = row_sums(graph, f.node->attributes, lg_unary(graph, &lg_op_exp, shifted));
  return lg_sub(graph, shifted, lg_unary(graph, &lg_op_log, sums));
}

static lg_id softmax_gradient(lg_graph *graph, lg_backward b) {
  return lg_sibling(graph, b, &lg_op_softmax_gradient, b.g, b.y, LG_NONE);
}

// g - softmax(x) · sum(g)
static lg_id log_softmax_gradient(lg_graph *graph, lg_backward b) {
  lg_id softmax = lg_unary(graph, &lg_op_exp, b.y);
  return lg_sub(graph, b.g, lg_mul(graph, softmax, row_sums(graph, b.node->attributes, b.g)));
}

// The gradients of p · (u - sum(u · p)), by u and by p.
static lg_id softmax_second_gradient(lg_graph *graph, lg_backward b) {
  lg_id u = b.x[0];
  lg_id p = b.x[1];
  if (b.input == 0) return lg_sibling(graph, b, &lg_op_softmax_gradient, b.g, p, LG_NONE);
  lg_id centred = lg_sub(graph, u, row_sums(graph, b.node->attributes, lg_mul(graph, u, p)));
  lg_id through_sum = lg_mul(graph, u, row_sums(graph, b.node->attributes, lg_mul(graph, b.g, p)));
  return lg_sub(graph, lg_mul(graph, b.g, centred), through_sum);
}

#define ROW_OP(...) .dtypes = LG_FLOATS, .flops = lg_flops_of_rows, LG_INPUTS(__VA_ARGS__)
#define ALONG_AXIS .attributes = "axis", .infer = infer_along_axis

const lg_op lg_op_softmax = {
    LG_KIND(softmax),
    ROW_OP(LG_VALUE(x)),
    ALONG_AXIS,
    .gradient = softmax_gradient,
    .decompose = decompose_softmax,
};
const lg_op lg_op_log_softmax = {
    LG_KIND(log_softmax),
    ROW_OP(LG_VALUE(x)),
    ALONG_AXIS,
    .gradient = log_softmax_gradient,
    .decompose = decompose_log_softmax,
};
const lg_op lg_op_softmax_gradient = {LG_KIND(softmax_gradient), ROW_OP(LG_VALUE(g), LG_VALUE(y)), ALONG_AXIS,
                                      .gradient = softmax_second_gradient};

// The shape of the logits, refined by that of the labels.
static lg_status infer_labelled(const lg_inputs *inputs, lg_type *out) {
  lg_type labels = inputs->in[1];
  lg_take_shape(out, &inputs->in[0]);
  if (out->rank == 0) {
    return lg_fail(LG_ERROR_SHAPE, "logits need a last axis with one number for each class");
  }
  if (labels.dtype == out->dtype) {
    LG_TRY(lg_require_shape(
        &labels, out, "float labels are probabilities, so unless they are cast to integer classes they"));
    lg_take_shape(out, &labels);
    return LG_OK;
  }
  if (!lg_dtype_in(labels.dtype, LG_INTEGERS)) {
    return lg_fail(LG_ERROR_DTYPE,
                   "labels must be %s probabilities or integer classes, got %s; convert them with cast",
                   lg_dtype_name(out->dtype), lg_dtype_name(labels.dtype));
  }
  lg_type rows = *out;
  if (rows.rank > 0) rows.rank--;
  return lg_require_shape(&labels, &rows, "integer labels are one class for each row, so they");
}

static lg_status infer_cross_entropy(const lg_inputs *inputs, lg_type *out) {
  LG_TRY(infer_labelled(inputs, out));
  if (out->rank > 0) out->rank--;
  return LG_OK;
}

static lg_bounds class_bounds(const lg_inputs *inputs, const lg_type *out) {
  (void)out;
  return (lg_bounds){0, lg_dim(&inputs->in[0], -1) - 1, false,
                     "class label %g, at position %d, is out of range for a size of %g"};
}

// The loss is -sum(labels · logSoftmax(logits)).
static lg_id cross_entropy_gradient(lg_graph *graph, lg_backward b) {
  lg_id g = lg_add_op(graph, &lg_op_expand_dims, &b.g, 1, LG_ATTRIBUTES(-1));
  if (b.input == 0) {
    return lg_mul(graph, g, lg_binary(graph, &lg_op_softmax_cross_entropy_gradient, b.x[0], b.x[1]));
  }
  return lg_neg(graph, lg_mul(graph, g, lg_add_op(graph, &lg_op_log_softmax, b.x, 1, LG_ATTRIBUTES(-1))));
}

// The gradients of softmax(logits) · sum(labels) - labels.
static lg_id cross_entropy_second_gradient(lg_graph *graph, lg_backward b) {
  lg_attributes last = LG_ATTRIBUTES(-1);
  lg_id softmax = lg_add_op(graph, &lg_op_softmax, b.x, 1, last);
  if (b.input == 1) return lg_sub(graph, row_sums(graph, last, lg_mul(graph, b.g, softmax)), b.g);
  bool has_classes = !lg_is_float(lg_type_of(graph, b.x[1])->dtype);
  lg_id g = has_classes ? b.g : lg_mul(graph, b.g, row_sums(graph, last, b.x[1]));
  return lg_add_op(graph, &lg_op_softmax_gradient, (lg_id[]){g, softmax}, 2, last);
}

#define LABELLED                                                                                             \
  .bounds = class_bounds, .checked_input = 1, .checked_dtypes = LG_INTEGERS,                                 \
  ROW_OP(LG_VALUE(logits), LG_LABELS(labels))

const lg_op lg_op_softmax_cross_entropy = {
    LG_KIND(softmax_cross_entropy),
    LABELLED,
    .infer = infer_cross_entropy,
    .gradient = cross_entropy_gradient,
};

const lg_op lg_op_softmax_cross_entropy_gradient = {
    LG_KIND(softmax_cross_entropy_gradient),
    LABELLED,
    .infer = infer_labelled,
    .gradient = cross_entropy_second_gradient,
};

// The loss is softplus(logits) - logits · labels.
static lg_id sigmoid_cross_entropy_gradient(lg_graph *graph, lg_backward b) {
  lg_id slope =
      b.input == 0 ? lg_sub(graph, lg_unary(graph, &lg_op_sigmoid, b.x[0]), b.x[1]) : lg_neg(graph, b.x[0]);
  return lg_unbroadcast(graph, b, lg_mul(graph, b.g, slope));
}

const lg_op lg_op_sigmoid_cross_entropy = {
    LG_KIND(sigmoid_cross_entropy),
    LG_ELEMENTWISE(LG_FLOATS, LG_VALUE(logits), LG_VALUE(labels)),
    .gradient = sigmoid_cross_entropy_gradient,
};
