#include "kernels/window/conv.h"

#include "base/memory.h"

// An operand over a rectangle of output pixels. Steps count bytes.
typedef struct plane {
  char *data;
  size_t row_step, column_step;
} plane;

// One action on a rectangle of output pixels, under one tap.
typedef struct sweep {
  plane to, a, b;
  size_t rows, columns, channels;
} sweep;

// About how many terms a dot product adds one after another, which keeps its rounding error small.
enum { DOT_RUN = 64 };

#define LG_TEMPLATE "kernels/window/conv.inc"
#include "kernels/simd/each_dtype.h"

static void (*const actions[2][4])(const sweep *) = {{copy_f32, add_f32, multiply_add_f32, dot_f32},
                                                     {copy_f64, add_f64, multiply_add_f64, dot_f64}};

// Where a walk is: on one image, and under `taps` neighbouring taps of one row of the window.
typedef struct place {
  const lg_window *window;
  const lg_conv_walk *walk;
  size_t begin, image;
  int32_t tap_y, tap_x, taps;
} place;

static int32_t input_under(lg_window_axis axis, int32_t output, int32_t tap) {
  return output * axis.stride - axis.before + tap * axis.dilation;
}

// The outputs in `span` for which the tap is not in the padding.
static lg_span clip(lg_span span, lg_window_axis axis, int32_t tap) {
  lg_span inside =
      lg_span_inside(input_under(axis, span.begin, tap), axis.stride, span.end - span.begin, axis.input);
  return (lg_span){span.begin + inside.begin, span.begin + inside.end};
}

LG_NOINLINE void act(const place *at, lg_span rows, lg_span columns, bool padding) {
  const lg_conv_walk *walk = at->walk;
  const lg_window_axis y = at->window->y, x = at->window->x;
  size_t in_row = at->image * (size_t)y.input + (size_t)input_under(y, rows.begin, at->tap_y);
  size_t input = padding ? 0 : in_row * (size_t)x.input + (size_t)input_under(x, columns.begin, at->tap_x);
  size_t output = (at->image * (size_t)y.output + (size_t)rows.begin) * (size_t)x.output +
                  (size_t)columns.begin - at->begin;
  size_t tap = (size_t)at->tap_y * (size_t)x.size + (size_t)at->tap_x;

  sweep work;
  work.rows = (size_t)(rows.end - rows.begin);
  work.columns = (size_t)(columns.end - columns.begin);
  work.channels = walk->channels * (size_t)at->taps;
  const lg_conv_operand *operands[] = {&walk->to, &walk->a, walk->b.data ? &walk->b : &walk->a};
  plane *planes[] = {&work.to, &work.a, &work.b};
  for (int i = 0; i < 3; i++) {
    lg_conv_operand from = *operands[i];
    planes[i]->data =
        from.data + input * from.input_stride + output * from.output_stride + tap * from.tap_stride;
    planes[i]->row_step =
        (size_t)y.stride * (size_t)x.input * from.input_stride + (size_t)x.output * from.output_stride;
    planes[i]->column_step = (size_t)x.stride * from.input_stride + from.output_stride;
  }
  if (padding) work.a = (plane){(char *)walk->zeros, 0, 0};
  actions[walk->dtype][walk->action](&work);
}

static void act_on_padding(const place *at, int32_t top, int32_t bottom, int32_t left, int32_t right) {
  if (top < bottom && left < right) act(at, (lg_span){top, bottom}, (lg_span){left, right}, true);
}

LG_NOINLINE void walk_taps(place *at, lg_span rows, lg_span columns, int32_t taps_at_once) {
  const lg_window *window = at->window;
  if (columns.begin == columns.end) return;
  at->taps = taps_at_once;
  for (at->tap_y = 0; at->tap_y < window->y.size; at->tap_y++) {
    lg_span down = clip(rows, window->y, at->tap_y);
    for (at->tap_x = 0; at->tap_x < window->x.size; at->tap_x += taps_at_once) {
      lg_span across = clip(columns, window->x, at->tap_x);
      if (down.begin < down.end && across.begin < across.end) act(at, down, across, false);
      if (at->walk->to.input_stride) continue;
      act_on_padding(at, rows.begin, down.begin, columns.begin, columns.end);
      act_on_padding(at, down.begin, down.end, columns.begin, across.begin);
      act_on_padding(at, down.begin, down.end, across.end, columns.end);
      act_on_padding(at, down.end, rows.end, columns.begin, columns.end);
    }
  }
}

// Whether a row of taps is contiguous in both the image and the patch, so that it moves as one piece.
static bool taps_join(const lg_window *window, const lg_conv_walk *walk) {
  return walk->action < LG_CONV_MULTIPLY_ADD && window->groups == 1 && window->x.dilation == 1;
}

void lg_walk_window(const lg_window *window, const lg_conv_walk *walk, size_t begin, size_t end) {
  const size_t height = (size_t)window->y.output, width = (size_t)window->x.output;
  place at = {.window = window, .walk = walk, .begin = begin};
  // Each turn takes part of a row, or as many whole rows of one image as it can.
  for (size_t pixel = begin; pixel < end;) {
    size_t left = pixel % width, top = pixel / width % height;
    size_t column_count = lg_min_size(width - left, end - pixel);
    size_t row_count = column_count < width ? 1 : lg_min_size(height - top, (end - pixel) / width);
    lg_span rows = {(int32_t)top, (int32_t)(top + row_count)},
            columns = {(int32_t)left, (int32_t)(left + column_count)};
    at.image = pixel / width / height;
    pixel += row_count * column_count;

    lg_span middle = {columns.begin, columns.begin};
    if (taps_join(window, walk)) middle = clip(columns, window->x, 0);
    if (middle.begin < middle.end) middle = clip(middle, window->x, window->x.size - 1);
    walk_taps(&at, rows, (lg_span){columns.begin, middle.begin}, 1);
    walk_taps(&at, rows, middle, window->x.size);
    walk_taps(&at, rows, (lg_span){middle.end, columns.end}, 1);
  }
}

void lg_add_partials(char *out, const char *partials, size_t stride, size_t count, size_t length,
                     lg_dtype dtype) {
  (dtype == LG_FLOAT32 ? add_partials_f32 : add_partials_f64)(out, partials, stride, count, length);
}

void lg_carry_part(char *sum, char *part, size_t length, lg_dtype dtype) {
  (dtype == LG_FLOAT32 ? carry_part_f32 : carry_part_f64)(sum, part, length);
}
