// The product of two strided matrices, cut into blocks that fit the caches, in the manner of Goto and BLIS.
// docs/matmul.md follows one from its tasks down to a tile.
#ifndef LG_KERNELS_GEMM_GEMM_H
#define LG_KERNELS_GEMM_GEMM_H

#include "tensor/type.h"

// Columns may be shared among tasks in multiples of this.
enum { LG_GEMM_COLUMN_UNIT = 32 };

typedef enum lg_packing {
  LG_IN_PLACE,
  LG_PACK_BLOCKS, // a block at a time, into scratch
  LG_PREPACKED,   // the caller passes what lg_gemm_prepack() wrote
} lg_packing;

// C (m by n) = A (m by k) * B (k by n). Strides count bytes, and C's rows are contiguous.
typedef struct lg_gemm {
  lg_dtype dtype;
  size_t m, n, k;
  ptrdiff_t a_row, a_column, b_row, b_column, c_row;

  // Set by lg_gemm_plan().
  bool transposed; // computed as B' * A'. The fields below then speak of that product.
  bool dots;
  bool packs_a;
  lg_packing b_packing;
  size_t depth_block, column_block;
  size_t scratch_bytes;
  size_t prepacked_bytes; // 0 unless b_packing is LG_PREPACKED
} lg_gemm;

// Part of a planned product. No element's value depends on how rows and columns are divided into parts.
typedef struct lg_gemm_part {
  const char *a, *b; // at the part's first row and column, and where it starts on the shared axis
  char *c;
  size_t m, n, k; // none is 0, or above what was planned
  bool accumulate;
} lg_gemm_part;

// Chooses the method, from the sizes and strides alone. `b_is_reused` allows LG_PREPACKED.
void lg_gemm_plan(lg_gemm *gemm, bool b_is_reused);
// The most scratch memory that a product can be planned to need, if none of its sizes is above `longest`.
size_t lg_gemm_most_scratch(lg_dtype dtype, size_t longest);
void lg_gemm_prepack(const lg_gemm *gemm, char *out, const char *b);
// Where element (row, column) of B is, prepacked or not. `column` is a multiple of LG_GEMM_COLUMN_UNIT.
ptrdiff_t lg_gemm_b_offset(const lg_gemm *gemm, size_t row, size_t column);
void lg_gemm_run(const lg_gemm *gemm, const lg_gemm_part *part, char *scratch);

#endif
