// The innermost loops of a matrix product. Each keeps a small tile of the result in registers while it walks
// along the shared axis. They are called through a table, so that a host with relaxed SIMD can swap in the
// same source built with fused multiply-adds.
#ifndef LG_KERNELS_GEMM_TILES_H
#define LG_KERNELS_GEMM_TILES_H

#include <stdbool.h>
#include <stddef.h>

// Four rows of two vectors: 8 sums, 6 operands and a product fill the 15 registers that V8 has on x64.
// B is read in panels as wide as a tile.
enum { LG_TILE_ROWS = 4, LG_PANEL_BYTES = 32 };

// c = a * b, or c += a * b. No size is 0, and all strides count bytes.
typedef struct lg_block {
  const char *a, *b;
  char *c;
  size_t rows, columns, depth;
  ptrdiff_t a_row, a_step;   // to A's next row, and to its next element along the shared axis
  ptrdiff_t b_panel, b_step; // the same for B's panels, which can be read whole even if `columns` ends sooner
  ptrdiff_t c_row, c_column; // c_column is one element, except for LG_TILE_DOTS
  bool accumulate;
  char edge[LG_TILE_ROWS * LG_PANEL_BYTES]; // scratch, as the relaxed module has no stack
} lg_block;

// All but the last add an element's terms in the same order, so the choice among them changes no bit.
typedef enum lg_tile_kind {
  // These two are the fastest, and need b_step to be LG_PANEL_BYTES, as it is when B is packed.
  LG_TILE_A_ROWS,    // A's rows are contiguous
  LG_TILE_A_COLUMNS, // A's columns are contiguous and have four rows or more, or A is packed
  LG_TILE_STRIDED,   // any strides
  LG_TILE_NARROW,    // any strides; the columns fit one vector, and only that much of B is read
  LG_TILE_ROW,       // any strides; each row by itself, four panels at a time
  LG_TILE_DOTS, // both operands are contiguous along the shared axis, and b_panel leads to the next column
  LG_TILE_KINDS,
} lg_tile_kind;

typedef void (*lg_tile)(lg_block *block);

// For float32, then float64.
extern lg_tile lg_tiles[2][LG_TILE_KINDS];

#endif
