#include "kernels/gemm.h"

#include "base/memory.h"
#include "kernels/pack.h"
#include "kernels/simd.h"
#include "kernels/tiles.h"

enum {
  // A block of B stays in the second-level cache while blocks of A pass over it. Each block is summed apart
  // and then added to C, which also keeps the rounding error of a long sum small.
  DEPTH_BLOCK = 256,
  ROW_BLOCK = 32,
  B_BLOCK_BYTES = 256 * 1024,
  // A few rows use B too little to pay for packing it. They read it in place, this many rows at a time.
  FEW_ROWS = 8,
  STREAMED_DEPTH = 16,
  // An operand this compact is read as fast in place as packed.
  COMPACT_BYTES = 16 * 1024,
  // With this many columns, the faster tile pays for packing A.
  MANY_COLUMNS = 128,
  // Dot products use every lane however thin the result is, but each ends with a sum across lanes.
  THIN = 3,
  DOTS_MIN_DEPTH = 16,
  DOTS_DEPTH = 1024,
};

static lg_gemm transpose(const lg_gemm *gemm) {
  lg_gemm other = *gemm;
  other.m = gemm->n, other.a_row = gemm->b_column, other.a_column = gemm->b_row;
  other.n = gemm->m, other.b_row = gemm->a_column, other.b_column = gemm->a_row;
  other.c_row = (ptrdiff_t)lg_dtype_size(gemm->dtype);
  return other;
}

static bool suits_dots(const lg_gemm *gemm) {
  size_t size = lg_dtype_size(gemm->dtype);
  return gemm->n <= THIN && gemm->k >= DOTS_MIN_DEPTH && gemm->a_column == (ptrdiff_t)size;
}

static bool is_compact(size_t depth, ptrdiff_t step) {
  return (size_t)(step < 0 ? -step : step) <= COMPACT_BYTES / depth;
}

void lg_gemm_plan(lg_gemm *gemm, bool b_is_reused) {
  if (!lg_is_float(gemm->dtype) || !gemm->k) return;
  size_t size = lg_dtype_size(gemm->dtype), panel = LG_PANEL_BYTES / size;
  ptrdiff_t next = (ptrdiff_t)size;

  // A thin result is best computed along whichever axis of the large operand is contiguous.
  lg_gemm other = transpose(gemm);
  bool is_column = gemm->n == 1 && gemm->m > 1 && gemm->a_row == next && gemm->c_row == next;
  gemm->transposed = !suits_dots(gemm) && (suits_dots(&other) || is_column);
  const lg_gemm *as = gemm->transposed ? &other : gemm;
  gemm->dots = suits_dots(as);
  if (gemm->dots) {
    gemm->depth_block = DOTS_DEPTH;
    gemm->scratch_bytes = as->n * lg_min_size(as->k, DOTS_DEPTH) * size;
    return;
  }

  size_t blocks = (as->k + DEPTH_BLOCK - 1) / DEPTH_BLOCK, depth = (as->k + blocks - 1) / blocks;
  bool large = as->n >= MANY_COLUMNS && as->m >= ROW_BLOCK;
  bool scattered = !is_compact(depth, as->b_row);
  if (large || (as->m > FEW_ROWS && !is_compact(depth, as->a_column))) gemm->a_packing = LG_PACK_BLOCKS;
  if (as->b_column != next || gemm->a_packing || (scattered && as->m > FEW_ROWS))
    gemm->b_packing = LG_PACK_BLOCKS;
  if (b_is_reused && !gemm->transposed && (gemm->b_packing || scattered || as->n % panel)) {
    gemm->b_packing = LG_PREPACKED;
    double bytes = (double)lg_round_up(as->n, panel) * (double)as->k * (double)size;
    if (bytes <= LG_MAX_TENSOR_BYTES) gemm->prepacked_bytes = (size_t)bytes;
    else gemm->b_packing = LG_PACK_BLOCKS;
  }
  if (gemm->b_packing == LG_IN_PLACE && scattered) depth = lg_min_size(depth, STREAMED_DEPTH);

  gemm->depth_block = depth;
  gemm->column_block = lg_round_up(as->n, panel);
  if (gemm->b_packing) {
    size_t limit = B_BLOCK_BYTES / (depth * size), count = (as->n + limit - 1) / limit;
    gemm->column_block = lg_round_up((as->n + count - 1) / count, count > 1 ? LG_GEMM_COLUMN_UNIT : panel);
  }
  size_t b_columns = gemm->b_packing == LG_PACK_BLOCKS ? gemm->column_block : panel;
  gemm->scratch_bytes = ((gemm->a_packing ? ROW_BLOCK : 0) + b_columns) * depth * size;
}

void lg_gemm_prepack(const lg_gemm *gemm, char *out, const char *b) {
  size_t size = lg_dtype_size(gemm->dtype);
  lg_pack(out, &(lg_lines){b, gemm->n, gemm->k, gemm->b_column, gemm->b_row}, LG_PANEL_BYTES / size, size);
}

ptrdiff_t lg_gemm_b_offset(const lg_gemm *gemm, size_t row, size_t column) {
  if (gemm->b_packing != LG_PREPACKED)
    return (ptrdiff_t)row * gemm->b_row + (ptrdiff_t)column * gemm->b_column;
  return (ptrdiff_t)(row * LG_PANEL_BYTES + column * gemm->k * lg_dtype_size(gemm->dtype));
}

static void run_dots(const lg_gemm *gemm, const lg_gemm_part *part, ptrdiff_t c_column, char *scratch) {
  size_t size = lg_dtype_size(gemm->dtype);
  lg_block block = {.c = part->c,
                    .rows = part->m,
                    .columns = part->n,
                    .a_row = gemm->a_row,
                    .c_row = gemm->c_row,
                    .c_column = c_column};
  for (size_t k = 0; k < part->k; k += DOTS_DEPTH) {
    block.depth = lg_min_size(part->k - k, DOTS_DEPTH);
    block.a = part->a + k * size;
    block.b = part->b + (ptrdiff_t)k * gemm->b_row;
    block.b_panel = gemm->b_column;
    if (gemm->b_row != (ptrdiff_t)size) {
      lg_pack_lines(scratch, &(lg_lines){block.b, part->n, block.depth, gemm->b_column, gemm->b_row}, size);
      block.b = scratch;
      block.b_panel = (ptrdiff_t)(block.depth * size);
    }
    block.accumulate = part->accumulate || k;
    lg_tiles[gemm->dtype][LG_TILE_DOTS](&block);
  }
}

// Runs `block`, which has all but its A and its rows, over every row of the part. The columns of a last,
// partial panel come from `edge`.
static void run_rows(const lg_gemm *gemm, lg_block *block, const char *a, size_t m, const char *edge,
                     char *scratch) {
  const lg_tile *tiles = lg_tiles[gemm->dtype];
  const size_t size = lg_dtype_size(gemm->dtype), columns = block->columns;
  const size_t edge_bytes = columns * size % LG_PANEL_BYTES;
  const size_t whole = columns - edge_bytes / size;
  const char *b = block->b;
  const ptrdiff_t b_step = block->b_step;
  char *c = block->c;
  for (size_t row = 0; row < m; row += ROW_BLOCK) {
    block->rows = lg_min_size(m - row, ROW_BLOCK);
    block->a = a + (ptrdiff_t)row * gemm->a_row, block->a_row = gemm->a_row, block->a_step = gemm->a_column;
    lg_tile_kind kind = block->rows == 1 ? LG_TILE_ROW : LG_TILE_WIDE;
    if (gemm->a_packing) {
      lg_pack(scratch, &(lg_lines){block->a, block->rows, block->depth, gemm->a_row, gemm->a_column},
              LG_TILE_ROWS, size);
      block->a = scratch, block->a_row = (ptrdiff_t)(block->depth * size);
      kind = LG_TILE_PACKED;
    }
    block->c = c + (ptrdiff_t)row * gemm->c_row, block->b = b, block->b_step = b_step, block->columns = whole;
    if (whole) tiles[kind](block);
    if (!edge_bytes) continue;
    block->c += whole * size, block->b = edge, block->b_step = LG_PANEL_BYTES,
                              block->columns = columns - whole;
    tiles[edge_bytes <= LG_PANEL_BYTES / 2 && !gemm->a_packing ? LG_TILE_NARROW : kind](block);
  }
}

static void run_tiles(const lg_gemm *gemm, const lg_gemm_part *part, char *scratch) {
  const size_t size = lg_dtype_size(gemm->dtype), panel = LG_PANEL_BYTES / size;
  char *b_scratch = scratch + (gemm->a_packing ? ROW_BLOCK * gemm->depth_block * size : 0);
  lg_block block = {.c_row = gemm->c_row};
  for (size_t column = 0; column < part->n; column += gemm->column_block) {
    for (size_t k = 0; k < part->k; k += gemm->depth_block) {
      block.columns = lg_min_size(part->n - column, gemm->column_block);
      block.depth = lg_min_size(part->k - k, gemm->depth_block);
      block.accumulate = part->accumulate || k;
      block.c = part->c + column * size;
      block.b = part->b + lg_gemm_b_offset(gemm, k, column);
      size_t whole = block.columns & ~(panel - 1);
      lg_lines lines = {block.b, block.columns, block.depth, gemm->b_column, gemm->b_row};
      const char *edge = b_scratch;
      if (gemm->b_packing == LG_IN_PLACE) {
        block.b_panel = LG_PANEL_BYTES, block.b_step = gemm->b_row;
        // Reading a whole panel there would run past the end of B.
        lines.data += whole * size, lines.lines -= whole;
      } else {
        size_t depth = gemm->b_packing == LG_PREPACKED ? gemm->k : block.depth;
        block.b_panel = (ptrdiff_t)(depth * LG_PANEL_BYTES), block.b_step = LG_PANEL_BYTES;
        if (gemm->b_packing == LG_PACK_BLOCKS) block.b = b_scratch;
        edge = block.b + whole * depth * size;
      }
      if (gemm->b_packing != LG_PREPACKED && lines.lines) lg_pack(b_scratch, &lines, panel, size);
      run_rows(gemm, &block, part->a + (ptrdiff_t)k * gemm->a_column, part->m, edge, scratch);
    }
  }
}

static void add_multiple_32(uint32_t *restrict c, uint32_t a, const char *b, ptrdiff_t step, size_t count) {
  size_t i = 0;
  if (step == sizeof a) {
    for (; i + 4 <= count; i += 4)
      store_bytes(c + i, (u8x16)((u32x4)load_bytes(c + i) + a * (u32x4)load_bytes(b + i * sizeof a)));
  }
  for (; i < count; i++) c[i] += a * *(const uint32_t *)(b + (ptrdiff_t)i * step);
}

static void add_multiple_64(uint64_t *restrict c, uint64_t a, const char *b, ptrdiff_t step, size_t count) {
  for (size_t i = 0; i < count; i++) c[i] += a * *(const uint64_t *)(b + (ptrdiff_t)i * step);
}

// Integers wrap, as unsigned arithmetic does.
static void run_integers(const lg_gemm *gemm, const lg_gemm_part *part) {
  size_t size = lg_dtype_size(gemm->dtype);
  for (size_t row = 0; row < part->m; row++) {
    char *c = part->c + (ptrdiff_t)row * gemm->c_row;
    if (!part->accumulate) memset(c, 0, part->n * size);
    for (size_t k = 0; k < part->k; k++) {
      const char *a = part->a + (ptrdiff_t)row * gemm->a_row + (ptrdiff_t)k * gemm->a_column;
      const char *b = part->b + (ptrdiff_t)k * gemm->b_row;
      if (size == sizeof(uint32_t))
        add_multiple_32((uint32_t *)c, *(const uint32_t *)a, b, gemm->b_column, part->n);
      else add_multiple_64((uint64_t *)c, *(const uint64_t *)a, b, gemm->b_column, part->n);
    }
  }
}

void lg_gemm_run(const lg_gemm *gemm, const lg_gemm_part *part, char *scratch) {
  lg_gemm other;
  lg_gemm_part swapped;
  ptrdiff_t c_column = (ptrdiff_t)lg_dtype_size(gemm->dtype);
  if (gemm->transposed) {
    c_column = gemm->c_row;
    other = transpose(gemm);
    swapped = (lg_gemm_part){part->b, part->a, part->c, part->n, part->m, part->k, part->accumulate};
    gemm = &other, part = &swapped;
  }
  if (!lg_is_float(gemm->dtype)) run_integers(gemm, part);
  else if (gemm->dots) run_dots(gemm, part, c_column, scratch);
  else run_tiles(gemm, part, scratch);
}
