// Pooling. Once each window's maximum is chosen, max pooling is a gather and its gradient is a scatter.
#include "ops/sliding.h"

enum { HEIGHT = LG_WINDOW_ATTRIBUTE_COUNT, WIDTH };

lg_status lg_read_pool(lg_attributes attributes, const lg_type *images, lg_window *window) {
  int32_t height;
  int32_t width;
  LG_TRY(lg_read_whole(attributes.at[HEIGHT], "the window's height", 1, &height));
  LG_TRY(lg_read_whole(attributes.at[WIDTH], "the window's width", 1, &width));
  return lg_read_window(attributes.at, images, height, width, window);
}

static lg_status infer_pool(const lg_inputs *inputs, lg_type *out) {
  lg_window window;
  LG_TRY(lg_infer_matching(inputs, out));
  LG_TRY(lg_read_pool(inputs->attributes, out, &window));
  lg_take_window_output(out, &window);
  return LG_OK;
}

static lg_status infer_unpool(const lg_inputs *inputs, lg_type *out) {
  return lg_infer_backward(inputs, infer_pool, out);
}

// In all five ops, the last input has the shape of the images.
static double flops(const lg_inputs *inputs, const lg_type *out) {
  (void)out;
  lg_window window = {0};
  lg_read_pool(inputs->attributes, &inputs->in[inputs->count - 1], &window);
  return (double)window.batch * window.y.output * window.x.output * window.in_channels * window.y.size *
         window.x.size;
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

#define POOLING(shape_rule, gradient_rule)                                                                   \
  .attributes = LG_WINDOW_ATTRIBUTES " height width", .dtypes = LG_FLOATS, .infer = (shape_rule),            \
  .gradient = (gradient_rule), .flops = flops

const lg_op lg_op_max_pool2d = {LG_KIND(max_pool2d), LG_INPUTS(LG_VALUE(x)),
                                POOLING(infer_pool, max_pool_gradient)};
const lg_op lg_op_max_pool2d_gradient = {LG_KIND(max_pool2d_gradient), LG_INPUTS(LG_VALUE(g), LG_VALUE(x)),
                                         POOLING(infer_unpool, max_pool_gradient)};
const lg_op lg_op_max_pool2d_select = {LG_KIND(max_pool2d_select), LG_INPUTS(LG_VALUE(h), LG_VALUE(x)),
                                       POOLING(infer_pool, max_pool_gradient)};
const lg_op lg_op_avg_pool2d = {LG_KIND(avg_pool2d), LG_INPUTS(LG_VALUE(x)),
                                POOLING(infer_pool, avg_pool_gradient)};
const lg_op lg_op_avg_pool2d_gradient = {LG_KIND(avg_pool2d_gradient), LG_INPUTS(LG_VALUE(g), LG_LIKE(like)),
                                         POOLING(infer_unpool, avg_pool_gradient)};
