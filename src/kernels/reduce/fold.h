// The loops that reductions and row kernels share: each turns a run of vectors into one vector.
#ifndef LG_KERNELS_REDUCE_FOLD_H
#define LG_KERNELS_REDUCE_FOLD_H

#include "kernels/simd/vector_math.h"

// What is done with the elements a and b of two runs, and with the parameters p and q.
typedef enum lg_fold {
  LG_FOLD_PRODUCT, // of floats, NaN if any partial product is 0 or subnormal
  LG_FOLD_LEAST,   // of a xor p, so that a p which reverses the order finds the greatest
  LG_FOLD_PEAK,    // the greatest, skipping NaNs; floats only
  // The others are sums, and all but the first take only floats.
  LG_FOLD_SUM,
  LG_FOLD_SCALED,     // a p
  LG_FOLD_SQUARES,    // (a p)^2
  LG_FOLD_DEVIATIONS, // a - p
  LG_FOLD_VARIANCE,   // (a - p - q)^2
  LG_FOLD_DOT,        // a b
  LG_FOLD_LOSS,       // b (q - (a - p)), or 0 where b is 0
  LG_FOLD_EXP,        // boosted_exp(a - p), also written to `out` if that is set and the stride is LANES
} lg_fold;

// Rows up to this length are turned on their side, so that each lane works on a row of its own. That saves
// the steps between lanes and the ragged ends, which would take most of a short row's time.
enum { LG_SHORT_ROW = 64 };

#define LG_TEMPLATE "kernels/reduce/fold_interface.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

#endif
