// The geometry of a window that slides over NHWC images.
#ifndef LG_TENSOR_WINDOW_H
#define LG_TENSOR_WINDOW_H

#include <stdint.h>

// Output o reads input o * stride + k * dilation - before, for each k below `size` where that is in range.
// That expression never overflows an int32.
typedef struct lg_window_axis {
  int32_t input, output, size, stride, dilation, before;
} lg_window_axis;

typedef struct lg_window {
  int32_t batch;
  int32_t in_channels, out_channels, groups; // for pooling, all three are equal
  lg_window_axis y, x;
} lg_window;

typedef struct lg_span {
  int32_t begin, end;
} lg_span;

// Those i below `count` for which first + i * step is inside an axis of `length`. Never a reversed span.
static inline lg_span lg_span_inside(int32_t first, int32_t step, int32_t count, int32_t length) {
  int64_t last = first + (int64_t)(count - 1) * step;
  lg_span span = {0, count};
  if (last >= length) span.end = first >= length ? 0 : (int32_t)(((int64_t)length - 1 - first) / step + 1);
  if (first < 0) span.begin = -(first + 1) / step + 1;
  if (span.begin > span.end) span.begin = span.end;
  return span;
}

#endif
