#include "ops/ops.h"

#include <string.h>

lg_id lg_unary(lg_graph *graph, const lg_op *op, lg_id x) {
  return lg_add_op(graph, op, &x, 1, LG_NO_ATTRIBUTES);
}

lg_id lg_binary(lg_graph *graph, const lg_op *op, lg_id a, lg_id b) {
  return lg_add_op(graph, op, (lg_id[]){a, b}, 2, LG_NO_ATTRIBUTES);
}

lg_id lg_ternary(lg_graph *graph, const lg_op *op, lg_id a, lg_id b, lg_id c) {
  return lg_add_op(graph, op, (lg_id[]){a, b, c}, 3, LG_NO_ATTRIBUTES);
}

lg_id lg_add(lg_graph *graph, lg_id a, lg_id b) {
  return lg_binary(graph, &lg_op_add, a, b);
}

lg_id lg_sub(lg_graph *graph, lg_id a, lg_id b) {
  return lg_binary(graph, &lg_op_subtract, a, b);
}

lg_id lg_mul(lg_graph *graph, lg_id a, lg_id b) {
  return lg_binary(graph, &lg_op_multiply, a, b);
}

lg_id lg_div(lg_graph *graph, lg_id a, lg_id b) {
  return lg_binary(graph, &lg_op_divide, a, b);
}

lg_id lg_neg(lg_graph *graph, lg_id x) {
  return lg_unary(graph, &lg_op_negative, x);
}

lg_id lg_cast(lg_graph *graph, lg_id x, lg_dtype dtype) {
  if (x == LG_FAILED || lg_type_of(graph, x)->dtype == dtype) return x;
  return lg_add_op(graph, &lg_op_cast, &x, 1, LG_ATTRIBUTES(dtype));
}

lg_id lg_output(lg_graph *graph, lg_id node, int32_t index) {
  return lg_add_op(graph, &lg_op_output, &node, 1, LG_ATTRIBUTES(index));
}

lg_id lg_number(lg_graph *graph, lg_id like, double value) {
  return like == LG_FAILED ? LG_FAILED : lg_scalar(graph, lg_type_of(graph, like)->dtype, value, NULL);
}

lg_id lg_scale(lg_graph *graph, double factor, lg_id x) {
  return lg_mul(graph, lg_number(graph, x, factor), x);
}

lg_id lg_only_where(lg_graph *graph, lg_id condition, lg_id x) {
  return lg_ternary(graph, &lg_op_where, condition, x, lg_number(graph, x, 0));
}

lg_id lg_reduce_keeping(lg_graph *graph, const lg_op *op, lg_id x, lg_attributes axes) {
  if (axes.count > LG_MAX_RANK) {
    lg_set_error(LG_ERROR_SHAPE, "%d axes are more than any tensor has", axes.count);
    return LG_FAILED;
  }
  double attributes[2 + LG_MAX_RANK] = {true, axes.count == 0}; // keepDims, all, and then the axes
  if (axes.count) memcpy(attributes + 2, axes.at, (size_t)axes.count * sizeof(double));
  return lg_add_op(graph, op, &x, 1, (lg_attributes){attributes, 2 + axes.count});
}

lg_id lg_as_matrix(lg_graph *graph, lg_id x, int mode) {
  return lg_add_op(graph, &lg_op_as_matrix, &x, 1, LG_ATTRIBUTES(mode));
}

lg_id lg_unbroadcast(lg_graph *graph, lg_backward b, lg_id gradient) {
  return lg_binary(graph, &lg_op_sum_to_shape, gradient, b.x[b.input]);
}

lg_id lg_sibling(lg_graph *graph, lg_backward b, const lg_op *op, lg_id first, lg_id second, lg_id third) {
  int32_t operands = lg_operand_count(b.node);
  int32_t sizes = b.node->input_count - operands;
  lg_id *inputs = lg_alloc(3 + (size_t)sizes, sizeof(lg_id));
  if (!inputs) return LG_FAILED;
  memcpy(inputs, (lg_id[]){first, second, third}, 3 * sizeof(lg_id));
  memcpy(inputs + op->arity, b.x + operands, (size_t)sizes * sizeof(lg_id));
  lg_id sibling = lg_add_op(graph, op, inputs, op->arity + sizes, b.node->attributes);
  lg_free(inputs);
  return sibling;
}

lg_id lg_same_gradient(lg_graph *graph, lg_backward b) {
  (void)graph;
  return b.g;
}

lg_id lg_zero_gradient(lg_graph *graph, lg_backward b) {
  (void)graph;
  (void)b;
  return LG_ZERO;
}
