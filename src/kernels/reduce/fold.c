#include "kernels/reduce/fold.h"

// The most vectors that are added one after another. Longer runs are halved, so that rounding errors grow
// with the logarithm of the length: a million float32 0.1s added in order come to 100958.
enum { LEAF_VECTORS = 128 };

#define LG_TEMPLATE "kernels/reduce/fold.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"
