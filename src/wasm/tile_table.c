// Lets the host replace the matrix tiles with those of the relaxed SIMD module.
#include "kernels/gemm/tiles.h"
#include "lazygrad.h"

// In WebAssembly a function pointer is an index into the module's table, which the host can write to.
LG_API lg_tile lg_tile_slot(lg_dtype dtype, lg_tile_kind kind) {
  return lg_tiles[dtype][kind];
}
