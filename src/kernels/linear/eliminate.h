// Gaussian elimination in float64, which serves every factorisation and both float types.
#ifndef LG_KERNELS_LINEAR_ELIMINATE_H
#define LG_KERNELS_LINEAR_ELIMINATE_H

#include "tensor/type.h"

// A square matrix, with any right-hand sides as further columns.
typedef struct lg_system {
  double *cells;
  size_t width;
  size_t
      *order; // the row that each one was before pivoting. NULL for a matrix that must be positive definite.
  char *scratch; // for large products, which are slower without it
  size_t scratch_bytes;
} lg_system;

typedef struct lg_span {
  size_t first, count;
} lg_span;

// Overwrites a matrix of this size with U, and below the diagonal with -L, whose own diagonal is ones. With
// no `order`, NaN spreads from the first pivot that is not positive.
void lg_factor(const lg_system *system, size_t size, lg_span columns);

// The triangle to solve with. The last two leave minus the solution, so that no step has to subtract.
typedef enum lg_triangle { LG_MULTIPLIERS, LG_LOWER, LG_UPPER } lg_triangle;
void lg_substitute(const lg_system *system, lg_triangle triangle, lg_span rows, lg_span columns);

#endif
