// Chooses how a product is computed. The sizes here were found by measurement.
#include "base/memory.h"
#include "kernels/gemm/gemm_blocks.h"

enum {
  // A block of B stays in the second-level cache while the rows of A pass over it. Each block is summed
  // apart and then added to C, which also keeps the rounding error of a long sum small.
  DEPTH_BLOCK = 256,
  B_BLOCK_BYTES = 256 * 1024,
  // Packing B pays with more than a few rows. A is packed only if it is
  // scattered and meets many columns.
  FEW_ROWS = 8,
  MANY_COLUMNS = 48,
  COMPACT_BYTES = 16 * 1024,
  // A scattered operand that is not packed is read in shallow blocks, which the prefetcher can follow.
  STREAMED_DEPTH = 32,
  PAGE_BYTES = 4096,
  STREAMED_PAGES = 8,
  // Dot products use every lane however thin the result is, but each ends with a sum across lanes.
  THIN = 3,
  DOTS_MIN_DEPTH = 16,
};

static bool suits_dots(const lg_gemm *gemm) {
  size_t size = lg_dtype_size(gemm->dtype);
  return gemm->n <= THIN && gemm->k >= DOTS_MIN_DEPTH && gemm->a_column == (ptrdiff_t)size;
}

static size_t distance(ptrdiff_t stride) {
  return (size_t)(stride < 0 ? -stride : stride);
}

// `total` in equal blocks of at most `limit`.
static size_t even_block(size_t total, size_t limit) {
  size_t count = (total + limit - 1) / limit;
  return (total + count - 1) / count;
}

static void plan_tiles(lg_gemm *gemm, const lg_gemm *as, bool may_prepack) {
  const size_t size = lg_dtype_size(gemm->dtype), panel = panel_width(size);
  size_t depth = even_block(as->k, DEPTH_BLOCK);
  bool tall = as->m > FEW_ROWS;
  bool a_scattered = tall && distance(as->a_column) > COMPACT_BYTES / depth;
  bool b_scattered = distance(as->b_row) > COMPACT_BYTES / depth;
  bool a_contiguous = as->a_row == (ptrdiff_t)size || as->a_column == (ptrdiff_t)size;
  gemm->packs_a = tall && as->n >= MANY_COLUMNS && (a_scattered || !a_contiguous);

  bool rereads_b = tall || (b_scattered && as->m > LG_TILE_ROWS);
  bool packs_b =
      as->b_column != (ptrdiff_t)size || gemm->packs_a || (rereads_b && as->b_row != LG_PANEL_BYTES);
  double packed_bytes = (double)lg_round_up(as->n, panel) * (double)as->k * (double)size;
  if (may_prepack && (packs_b || b_scattered || as->n % panel) && packed_bytes <= LG_MAX_TENSOR_BYTES) {
    gemm->b_packing = LG_PREPACKED;
    gemm->prepacked_bytes = (size_t)packed_bytes;
  } else if (packs_b) {
    gemm->b_packing = LG_PACK_BLOCKS;
  } else if (b_scattered) {
    bool is_far = distance(as->b_row) > (as->m == 1 ? PAGE_BYTES / 4 : PAGE_BYTES);
    depth = even_block(as->k, is_far ? STREAMED_PAGES : STREAMED_DEPTH);
  }
  if (a_scattered && !gemm->packs_a && as->k > 2 * (size_t)STREAMED_DEPTH)
    depth = even_block(as->k, STREAMED_DEPTH);

  gemm->depth_block = depth;
  size_t columns = gemm->b_packing ? even_block(as->n, B_BLOCK_BYTES / (depth * size)) : as->n;
  gemm->column_block = lg_round_up(columns, columns < as->n ? LG_GEMM_COLUMN_UNIT : panel);
  size_t b_columns = gemm->b_packing == LG_PACK_BLOCKS ? gemm->column_block : panel;
  gemm->scratch_bytes = ((gemm->packs_a ? ROW_BLOCK : 0) + b_columns) * depth * size;
}

void lg_gemm_plan(lg_gemm *gemm, bool b_is_reused) {
  if (!lg_is_float(gemm->dtype) || !gemm->k) return;
  // A thin result is best computed along whichever axis of the large operand is contiguous.
  const size_t size = lg_dtype_size(gemm->dtype);
  const lg_gemm other = transpose(gemm);
  bool is_column =
      gemm->n == 1 && gemm->m > 1 && gemm->a_row == (ptrdiff_t)size && gemm->c_row == (ptrdiff_t)size;
  gemm->transposed = !suits_dots(gemm) && (suits_dots(&other) || is_column);
  const lg_gemm *as = gemm->transposed ? &other : gemm;
  gemm->dots = suits_dots(as);
  if (gemm->dots) gemm->scratch_bytes = as->n * lg_min_size(as->k, DOTS_DEPTH) * size;
  else plan_tiles(gemm, as, b_is_reused && !gemm->transposed);
}

size_t lg_gemm_most_scratch(lg_dtype dtype, size_t longest) {
  size_t line = lg_min_size(longest, DEPTH_BLOCK) * lg_dtype_size(dtype);
  size_t b_block = longest < B_BLOCK_BYTES / line ? longest * line : B_BLOCK_BYTES;
  return b_block + (ROW_BLOCK + LG_GEMM_COLUMN_UNIT) * line;
}
