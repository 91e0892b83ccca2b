// The geometry of a window that slides over NHWC images.
#ifndef LG_KERNELS_WINDOW_H
#define LG_KERNELS_WINDOW_H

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

#endif
