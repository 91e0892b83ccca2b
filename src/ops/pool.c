// Pooling. Once each window's maximum is chosen, max pooling is a gather and its gradient is a scatter.
#include "ops/window_rules.h"
#include "ops/windows.h"

enum { HEIGHT = LG_WINDOW_ATTRIBUTE_COUNT, WIDTH };

static lg_status read_pool(lg_attributes attributes, const lg_type *images, lg_window *window) {
  int32_t height;
  int32_t width;
  LG_TRY(lg_read_whole(attributes.at[HEIGHT], "the window's height", 1, &height));
  LG_TRY(lg_read_whole(attributes.at[WIDTH], "the window's width", 1, &width));
  return lg_read_window(attributes.at, images, height, width, window);
}

static lg_status infer_pool(const lg_inputs *inputs, lg_type *out) {
  lg_window window;
  LG_TRY(lg_infer_matching(inputs, out));
  LG_TRY(read_pool(inputs->attributes, out, &window));
  lg_take_window_output(out, &window);
  return LG_OK;
}

static lg_status infer_unpool(const lg_inputs *inputs, lg_type *out) {
  return lg_infer_backward(inputs, infer_pool, out);
}

// In all five ops, the last input has the shape of the images.
static lg_status prepare(lg_call *call, lg_pool *pool) {
  lg_window window;
  LG_TRY(read_pool(call->attributes, &call->in[call->count - 1].type, &window));
  return lg_prepare_pool(call, &window, pool);
}

static lg_id max_pool_gradient(lg_graph *graph, lg_backward b) {
  if (b.input == 1) return LG_ZERO;
  const lg_op *opposite =
      b.node->op == &lg_op_max_pool2d_gradient ? &lg_op_max_pool2d_select : &lg_op_max_pool2d_gradient;
  return lg_sibling(graph, b, opposite, b.g, b.x[b.node->input_count - 1], LG_NONE);
}

static lg_id avg_pool_gradient(lg_graph *graph, lg_backward b) {
  const lg_op *opposite = b.node->op == &lg_op_avg_pool2d ? &lg_op_avg_pool2d_gradient : &lg_op_avg_pool2d;
  return lg_sibling(graph, b, opposite, b.g, b.x[0], LG_NONE);
}

#define POOLING(inputs, shape_rule, gradient_rule, kernel)                                                   \
  .attributes = LG_WINDOW_ATTRIBUTES " height width", .arity = (inputs), .dtypes = LG_FLOATS,                \
  .infer = (shape_rule), .gradient = (gradient_rule), .prepare = prepare, .run = (kernel)

const lg_op lg_op_max_pool2d = {.name = "max_pool2d",
                                POOLING(1, infer_pool, max_pool_gradient, lg_run_max_pool)};
const lg_op lg_op_max_pool2d_gradient = {
    .name = "max_pool2d_gradient", POOLING(2, infer_unpool, max_pool_gradient, lg_run_max_pool_gradient)};
const lg_op lg_op_max_pool2d_select = {.name = "max_pool2d_select",
                                       POOLING(2, infer_pool, max_pool_gradient, lg_run_max_pool_select)};
const lg_op lg_op_avg_pool2d = {.name = "avg_pool2d",
                                POOLING(1, infer_pool, avg_pool_gradient, lg_run_avg_pool)};
const lg_op lg_op_avg_pool2d_gradient = {
    .name = "avg_pool2d_gradient",
    .shape_only = LG_INPUT(1),
    POOLING(2, infer_unpool, avg_pool_gradient, lg_run_avg_pool_gradient)};
