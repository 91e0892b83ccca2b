#include "kernels/gemm/tiles.h"

#include "base/memory.h"

#define UNROLL _Pragma("GCC unroll 8")

// Where a tile is along the shared axis, and how many steps it has left.
typedef struct cursor {
  const char *a[LG_TILE_ROWS], *b;
  ptrdiff_t a_step, b_step;
  size_t left;
} cursor;

#define LG_TEMPLATE "kernels/gemm/tiles.inc"
#include "kernels/simd/each_dtype.h"

// The relaxed module runs on the engine's memory, so it may have no data of its own.
#ifndef __wasm_relaxed_simd__
lg_tile lg_tiles[2][LG_TILE_KINDS] = {
    {lg_tile_a_rows_f32, lg_tile_a_columns_f32, lg_tile_strided_f32, lg_tile_narrow_f32, lg_tile_row_f32,
     lg_tile_dots_f32},
    {lg_tile_a_rows_f64, lg_tile_a_columns_f64, lg_tile_strided_f64, lg_tile_narrow_f64, lg_tile_row_f64,
     lg_tile_dots_f64},
};
#endif
