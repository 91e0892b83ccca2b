// A 3 by 3 convolution in 16 multiplications for each 2 by 2 tile of outputs, in place of 36: Winograd's
// F(2x2, 3x3), as Lavin and Gray applied it to networks. Along one axis, two outputs of inputs d and taps g
// are
//
//   y0 = m0 + m1 + m2      m0 = (d0 - d2) g0                  m2 = (d2 - d1) (g0 - g1 + g2) / 2
//   y1 = m1 - m2 - m3      m1 = (d1 + d2) (g0 + g1 + g2) / 2  m3 = (d1 - d3) g2
//
// Each output still depends only on its own window, which larger tiles would not keep. Summed over channels,
// the 16 products of the two-dimensional form are 16 matrix products.
#ifndef LG_KERNELS_WINDOW_WINOGRAD_H
#define LG_KERNELS_WINDOW_WINOGRAD_H

#include "tensor/type.h"
#include "tensor/window.h"

// Whether the method applies, and there are enough channels and pixels to pay for its additions.
bool lg_suits_winograd(const lg_window *window, lg_dtype dtype);

// A band is two rows of one image's output, or its odd last row. Bands are numbered through the batch.
size_t lg_band_count(const lg_window *window);
// How many bands are best done together.
size_t lg_bands_at_once(const lg_window *window);
size_t lg_first_pixel_of_band(const lg_window *window, size_t band);

typedef struct lg_winograd {
  const lg_window *window;
  const float *image, *filter;
  float *out;
  char *scratch;
} lg_winograd;

size_t lg_winograd_scratch_bytes(const lg_window *window);
// The output's channels are computed in this many parts.
size_t lg_channel_parts(const lg_window *window);
// Computes one part of bands [begin, end). Returns false if a result is not finite: differences turn
// infinities into NaN, so the caller must then compute those bands directly.
bool lg_run_winograd(const lg_winograd *work, size_t begin, size_t end, size_t part);

#endif
