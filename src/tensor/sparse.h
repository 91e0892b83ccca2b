// Sparse matrices as lists of coordinates (COO).
#ifndef LG_TENSOR_SPARSE_H
#define LG_TENSOR_SPARSE_H

#include "tensor/type.h"

// The parts of a sparse tensor's block. Entries may come in any order, and duplicates add up.
typedef struct lg_coo {
  size_t count;
  void *values;
  int32_t *rows;
  int32_t *columns;
} lg_coo;

lg_coo lg_coo_of(void *block, lg_dtype dtype);
size_t lg_coo_bytes(size_t count, lg_dtype dtype);
lg_status lg_check_coo(const lg_tensor *matrix);

#endif
