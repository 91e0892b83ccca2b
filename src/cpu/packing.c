#include "cpu/packing.h"

void lg_pack_groups(const lg_gemm *gemm, char *out, const char *b, size_t groups, size_t step) {
  for (size_t group = 0; group < groups; group++) {
    lg_gemm_prepack(gemm, out + group * gemm->prepacked_bytes, b + group * step * lg_dtype_size(gemm->dtype));
  }
}

const char *lg_packed_constant(const lg_gemm *gemm, const char *b, size_t groups, size_t step,
                               lg_pool *pool) {
  const size_t key[] = {(size_t)b, gemm->dtype, gemm->k, gemm->n, (size_t)gemm->b_row, (size_t)gemm->b_column,
                        groups,    step};
  void **packed = lg_pool_share(pool, key, sizeof key);
  if (!packed) return NULL;
  if (!*packed) {
    *packed = lg_alloc_aligned(groups * gemm->prepacked_bytes);
    if (*packed) lg_pack_groups(gemm, *packed, b, groups, step);
  }
  return *packed;
}
