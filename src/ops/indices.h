// Checking indices before a kernel trusts them.
#ifndef LG_OPS_INDICES_H
#define LG_OPS_INDICES_H

#include "tensor/tensor.h"

// The check of an op that takes indices from `least` to `length` - 1.
lg_status lg_check_indices(const lg_view *indices, const char *name, int32_t least, int32_t length);

#endif
