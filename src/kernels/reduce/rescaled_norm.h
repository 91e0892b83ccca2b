// Layer norm for the rare row whose sums leave the range of its dtype. It is slow, and never does.
#ifndef LG_KERNELS_REDUCE_RESCALED_NORM_H
#define LG_KERNELS_REDUCE_RESCALED_NORM_H

#include "kernels/reduce/rows.h"

// Writes one row of lg_rows_layer_norm(), or of lg_rows_layer_norm_gradient().
void lg_rescaled_layer_norm(const lg_rows *rows, size_t row, bool gradient);

#endif
