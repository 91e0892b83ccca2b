#include "kernels/window/depthwise.h"

#include "base/memory.h"

// Output pixels side by side in one row, whose windows have the padding under the same taps.
typedef struct run {
  const char *under[LG_DEPTHWISE_TAPS]; // each tap's input, for the pixel in hand
  size_t steps[LG_DEPTHWISE_TAPS];      // to the next pixel's, in bytes, which is 0 in the padding
  size_t taps, pixels, pixel_bytes;
  const char *filter;
  char *out;
} run;

#define LG_TEMPLATE "kernels/window/depthwise.inc"
#include "kernels/simd/each_dtype.h"

static void find_taps(run *at, const lg_depthwise *work, size_t pixel) {
  const lg_window_axis y = work->window->y, x = work->window->x;
  const size_t rows = pixel / (size_t)x.output, image = rows / (size_t)y.output;
  const int64_t top = (int64_t)(rows % (size_t)y.output) * y.stride - y.before;
  const int64_t left = (int64_t)(pixel % (size_t)x.output) * x.stride - x.before;
  const int64_t room = x.input - 1 - left - (int64_t)(x.size - 1) * x.dilation;
  at->pixels = lg_min_size(at->pixels, left < 0 || room < 0 ? 1 : 1 + (size_t)room / (size_t)x.stride);
  size_t tap = 0;
  for (int64_t i = 0; i < y.size; i++) {
    for (int64_t j = 0; j < x.size; j++, tap++) {
      int64_t row = top + i * y.dilation, column = left + j * x.dilation;
      size_t input = (image * (size_t)y.input + (size_t)row) * (size_t)x.input + (size_t)column;
      bool inside = row >= 0 && row < y.input && column >= 0 && column < x.input;
      at->under[tap] = inside ? work->image + input * at->pixel_bytes : work->zeros;
      at->steps[tap] = inside ? (size_t)x.stride * at->pixel_bytes : 0;
    }
  }
}

void lg_run_depthwise(const lg_depthwise *work, size_t begin, size_t end) {
  const lg_window *window = work->window;
  const size_t width = (size_t)window->x.output;
  run at = {0};
  at.taps = (size_t)window->y.size * (size_t)window->x.size;
  at.pixel_bytes = (size_t)window->groups * lg_dtype_size(work->dtype);
  at.filter = work->filter;
  for (size_t pixel = begin; pixel < end; pixel += at.pixels) {
    at.pixels = lg_min_size(end - pixel, width - pixel % width);
    at.out = work->out + pixel * at.pixel_bytes;
    find_taps(&at, work, pixel);
    (work->dtype == LG_FLOAT32 ? convolve_run_f32 : convolve_run_f64)(&at);
  }
}
