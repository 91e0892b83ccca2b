// Depthwise convolution, in which each channel has a filter of its own. An output's sum stays in registers
// while the taps pass by.
#ifndef LG_KERNELS_WINDOW_DEPTHWISE_H
#define LG_KERNELS_WINDOW_DEPTHWISE_H

#include "tensor/type.h"
#include "tensor/window.h"

// With fewer channels or more taps, the walk of conv.h is used.
enum { LG_DEPTHWISE_PIXEL_BYTES = 64, LG_DEPTHWISE_TAPS = 81 };

typedef struct lg_depthwise {
  const lg_window *window;
  lg_dtype dtype;
  const char *image, *filter;
  const char *zeros; // one pixel of them
  char *out;
} lg_depthwise;

// Computes output pixels [begin, end), which are numbered through the batch.
void lg_run_depthwise(const lg_depthwise *work, size_t begin, size_t end);

#endif
