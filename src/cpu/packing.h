// Weights, rearranged into the panels that the tiles read.
#ifndef LG_CPU_PACKING_H
#define LG_CPU_PACKING_H

#include "base/memory.h"
#include "kernels/gemm/gemm.h"

// Packs the B of each of `groups` products, one after another. They start `step` elements apart.
void lg_pack_groups(const lg_gemm *gemm, char *out, const char *b, size_t groups, size_t step);
// The same for a constant. The packed form does not depend on the number of rows that it will meet, so the
// plans for all batch sizes share it, for as long as one of their pools lasts. Returns NULL on failure.
const char *lg_packed_constant(const lg_gemm *gemm, const char *b, size_t groups, size_t step, lg_pool *pool);

#endif
