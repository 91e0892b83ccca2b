// The attributes and shapes that convolution and pooling share.
#ifndef LG_OPS_SLIDING_H
#define LG_OPS_SLIDING_H

#include "ops/rules.h"
#include "tensor/window.h"

#define LG_WINDOW_ATTRIBUTES "strideH strideW dilationH dilationW padding top bottom left right"
enum { LG_WINDOW_ATTRIBUTE_COUNT = 9 };

// Slides a window of height by width over `images`. Sizes that are unknown stay so. The channels are set as
// for pooling.
lg_status lg_read_window(const double *attributes, const lg_type *images, int32_t height, int32_t width,
                         lg_window *window);
void lg_take_window_output(lg_type *out, const lg_window *window);

// The windows of a convolution and of a pool, from all of their attributes.
lg_status lg_read_conv(lg_attributes attributes, const lg_type *images, const lg_type *filter,
                       lg_window *window);
lg_status lg_read_pool(lg_attributes attributes, const lg_type *images, lg_window *window);

#endif
