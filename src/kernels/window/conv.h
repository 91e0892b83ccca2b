// The data movement of convolution: one walk that pairs each output pixel and filter tap with the input pixel
// under it. Gathering patches for a matrix product, scattering them back, and depthwise convolution with both
// its gradients are all this walk, on different operands.
#ifndef LG_KERNELS_WINDOW_CONV_H
#define LG_KERNELS_WINDOW_CONV_H

#include "tensor/type.h"
#include "tensor/window.h"

// The channels that belong to an (input pixel, output pixel, tap) are at `data` plus each index times its
// stride in bytes. Pixels are numbered through the batch, output pixels from the start of the walk.
typedef struct lg_conv_operand {
  char *data;
  size_t input_stride, output_stride, tap_stride;
} lg_conv_operand;

typedef enum lg_conv_action {
  LG_CONV_COPY,         // to = a
  LG_CONV_ADD,          // to += a
  LG_CONV_MULTIPLY_ADD, // to += a * b
  LG_CONV_DOT,          // the same for a `to` that depends only on the tap, summed in registers
} lg_conv_action;

// Either `to` or `a` is the image. In the padding, the first is left alone and the second reads `zeros`.
typedef struct lg_conv_walk {
  lg_conv_action action;
  lg_conv_operand to, a, b;
  const char *zeros; // as many as a row of the window has channels
  size_t channels;
  lg_dtype dtype;
} lg_conv_walk;

// Visits output pixels [begin, end).
void lg_walk_window(const lg_window *window, const lg_conv_walk *walk, size_t begin, size_t end);

// Adds `count` float arrays, `stride` bytes apart, to the `length` elements of `out`, summing in float64.
void lg_add_partials(char *out, const char *partials, size_t stride, size_t count, size_t length,
                     lg_dtype dtype);
// Adds `part` to `sum`, and leaves in `part` what rounding lost, as in Kahan's summation.
void lg_carry_part(char *sum, char *part, size_t length, lg_dtype dtype);

#endif
