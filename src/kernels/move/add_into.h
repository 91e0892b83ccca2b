// Adding a small tensor to part of a large one.
#ifndef LG_KERNELS_MOVE_ADD_INTO_H
#define LG_KERNELS_MOVE_ADD_INTO_H

#include "tensor/tensor.h"

// Floats only. `from` is contiguous and has as many elements as the view, none of which occurs twice in it.
void lg_add_into_view(const lg_view *to, const void *from);

#endif
