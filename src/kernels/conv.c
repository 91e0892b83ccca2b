#include "kernels/conv.h"

#include "base/memory.h"

// Neighbouring pixels of one output row, under one tap.
typedef struct run {
  char *to;
  const char *a, *b;
  size_t to_step, a_step, b_step;
  size_t pixels, channels;
} run;

#define LG_TEMPLATE "kernels/conv.inc"
#include "kernels/each_dtype.h"

static void (*const actions[2][3])(run) = {{copy_f32, add_f32, multiply_add_f32},
                                           {copy_f64, add_f64, multiply_add_f64}};

static char *address(const lg_conv_operand *operand, size_t input, size_t output, size_t tap) {
  return operand->data + input * operand->input_stride + output * operand->output_stride +
         tap * operand->tap_stride;
}

static size_t step(const lg_conv_operand *operand, size_t stride) {
  return stride * operand->input_stride + operand->output_stride;
}

// A stride of 0 stands for pixels in the padding.
LG_INLINE void visit(const lg_conv_walk *walk, size_t input, size_t output, size_t tap, size_t pixels,
                     size_t stride) {
  if (!pixels || (!stride && walk->to.input_stride)) return;
  actions[walk->dtype][walk->action]((run){
      .to = address(&walk->to, input, output, tap),
      .a = stride ? address(&walk->a, input, output, tap) : walk->zeros,
      .b = walk->b.data ? address(&walk->b, input, output, tap) : walk->zeros,
      .to_step = step(&walk->to, stride),
      .a_step = stride ? step(&walk->a, stride) : 0,
      .b_step = step(&walk->b, stride),
      .pixels = pixels,
      .channels = walk->channels,
  });
}

void lg_walk_window(const lg_window *window, const lg_conv_walk *walk, size_t begin, size_t end) {
  const lg_window_axis y = window->y, x = window->x;
  for (size_t pixel = begin, pixels; pixel < end; pixel += pixels) {
    size_t row = pixel / (size_t)x.output, image = row / (size_t)y.output, output = pixel - begin;
    int32_t out_y = (int32_t)(row % (size_t)y.output), out_x = (int32_t)(pixel % (size_t)x.output);
    pixels = lg_min_size((size_t)(x.output - out_x), end - pixel);
    for (int32_t tap_x = 0; tap_x < x.size; tap_x++) {
      int32_t in_x = out_x * x.stride - x.before + tap_x * x.dilation;
      lg_span inside = lg_span_inside(in_x, x.stride, (int32_t)pixels, x.input);
      for (int32_t tap_y = 0; tap_y < y.size; tap_y++) {
        int32_t in_y = out_y * y.stride - y.before + tap_y * y.dilation;
        size_t tap = (size_t)tap_y * (size_t)x.size + (size_t)tap_x, first = 0, last = 0;
        if (in_y >= 0 && in_y < y.input && inside.begin < inside.end) {
          first = (size_t)inside.begin, last = (size_t)inside.end;
          int32_t column = in_x + inside.begin * x.stride;
          size_t input = (image * (size_t)y.input + (size_t)in_y) * (size_t)x.input + (size_t)column;
          visit(walk, input, output + first, tap, last - first, (size_t)x.stride);
        }
        visit(walk, 0, output, tap, first, 0);
        visit(walk, 0, output + last, tap, pixels - last, 0);
      }
    }
  }
}

void lg_add_partials(char *out, const char *partials, size_t stride, size_t count, size_t length,
                     lg_dtype dtype) {
  (dtype == LG_FLOAT32 ? add_partials_f32 : add_partials_f64)(out, partials, stride, count, length);
}
