#include "kernels/tiles.h"

#include "base/memory.h"

#define UNROLL _Pragma("GCC unroll 8")

#define LG_TEMPLATE "kernels/tiles.inc"
#include "kernels/each_dtype.h"

// The relaxed module runs on the engine's memory, so it may have no data of its own.
#ifndef __wasm_relaxed_simd__
lg_tile lg_tiles[2][LG_TILE_KINDS] = {
    {lg_tile_packed_f32, lg_tile_wide_f32, lg_tile_narrow_f32, lg_tile_row_f32, lg_tile_dots_f32},
    {lg_tile_packed_f64, lg_tile_wide_f64, lg_tile_narrow_f64, lg_tile_row_f64, lg_tile_dots_f64},
};
#endif
