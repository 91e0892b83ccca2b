// Counter-based draws: element i is a pure function of the stream and i, with the same bits on every host.
#ifndef LG_KERNELS_RANDOM_RANDOM_H
#define LG_KERNELS_RANDOM_RANDOM_H

#include "tensor/type.h"

// Both fill out[begin, end). A float32 draw is its float64 twin to float32's precision.
// Uniform draws lie in [low, high).
void lg_draw_uniform(const lg_stream *stream, lg_dtype dtype, void *out, size_t begin, size_t end, double low,
                     double high);
void lg_draw_normal(const lg_stream *stream, lg_dtype dtype, void *out, size_t begin, size_t end, double mean,
                    double deviation);

#endif
