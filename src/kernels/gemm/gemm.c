#include "kernels/gemm/gemm.h"

#include "base/memory.h"
#include "kernels/gemm/gemm_blocks.h"
#include "kernels/gemm/pack.h"
#include "kernels/gemm/untiled.h"
#include "kernels/simd/simd.h"

void lg_gemm_prepack(const lg_gemm *gemm, char *out, const char *b) {
  size_t size = lg_dtype_size(gemm->dtype);
  lg_pack(out, &(lg_lines){b, gemm->n, gemm->k, gemm->b_column, gemm->b_row}, panel_width(size), size);
}

ptrdiff_t lg_gemm_b_offset(const lg_gemm *gemm, size_t row, size_t column) {
  if (gemm->b_packing != LG_PREPACKED)
    return (ptrdiff_t)row * gemm->b_row + (ptrdiff_t)column * gemm->b_column;
  return (ptrdiff_t)(row * LG_PANEL_BYTES + column * gemm->k * lg_dtype_size(gemm->dtype));
}

static void run_dots(const lg_gemm *gemm, const lg_gemm_part *part, ptrdiff_t c_column, char *scratch) {
  size_t size = lg_dtype_size(gemm->dtype);
  lg_block block;
  block.c = part->c;
  block.c_row = gemm->c_row;
  block.c_column = c_column;
  block.rows = part->m;
  block.columns = part->n;
  block.a_row = gemm->a_row;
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

// The columns after the last whole panel come from `edge`.
LG_INLINE void run_panels(const lg_gemm *gemm, lg_block *block, lg_tile_kind kind, const char *edge) {
  const size_t size = lg_dtype_size(gemm->dtype), rest = block->columns & (panel_width(size) - 1);
  block->columns -= rest;
  if (block->columns) lg_tiles[gemm->dtype][kind](block);
  if (!rest) return;
  block->c += block->columns * size;
  block->columns = rest;
  block->b = edge;
  block->b_step = LG_PANEL_BYTES;
  if (kind == LG_TILE_ROW) kind = LG_TILE_STRIDED;
  if (rest * size <= LG_PANEL_BYTES / 2 && !gemm->packs_a) kind = LG_TILE_NARROW;
  lg_tiles[gemm->dtype][kind](block);
}

static void run_packed_rows(const lg_gemm *gemm, lg_block *block, const char *edge, char *packed) {
  const size_t size = lg_dtype_size(gemm->dtype), rows = block->rows, columns = block->columns;
  const char *a = block->a, *b = block->b;
  char *c = block->c;
  block->a = packed;
  block->a_row = (ptrdiff_t)(block->depth * size);
  block->a_step = (ptrdiff_t)(LG_TILE_ROWS * size);
  for (size_t row = 0; row < rows; row += ROW_BLOCK) {
    block->rows = lg_min_size(rows - row, ROW_BLOCK);
    block->columns = columns;
    block->b = b;
    block->c = c + (ptrdiff_t)row * gemm->c_row;
    lg_lines lines = {a + (ptrdiff_t)row * gemm->a_row, block->rows, block->depth, gemm->a_row,
                      gemm->a_column};
    lg_pack(packed, &lines, LG_TILE_ROWS, size);
    run_panels(gemm, block, LG_TILE_A_COLUMNS, edge);
  }
}

static lg_tile_kind choose_tile(const lg_block *block, size_t size) {
  if (block->rows <= 2 && block->columns >= (block->rows + 1) * panel_width(size)) return LG_TILE_ROW;
  if (block->b_step != LG_PANEL_BYTES) return LG_TILE_STRIDED;
  if (block->a_step == (ptrdiff_t)size) return LG_TILE_A_ROWS;
  return block->a_row == (ptrdiff_t)size && block->rows >= LG_TILE_ROWS ? LG_TILE_A_COLUMNS : LG_TILE_STRIDED;
}

static void run_tiles(const lg_gemm *gemm, const lg_gemm_part *part, char *scratch) {
  const size_t size = lg_dtype_size(gemm->dtype), panel = panel_width(size);
  char *b_scratch = scratch + (gemm->packs_a ? ROW_BLOCK * gemm->depth_block * size : 0);
  lg_block block;
  block.c_row = gemm->c_row;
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
        block.b_panel = LG_PANEL_BYTES;
        block.b_step = gemm->b_row;
        // Reading a whole panel there would run past the end of B.
        lines.data += whole * size;
        lines.lines -= whole;
      } else {
        size_t depth = gemm->b_packing == LG_PREPACKED ? gemm->k : block.depth;
        block.b_panel = (ptrdiff_t)(depth * LG_PANEL_BYTES);
        block.b_step = LG_PANEL_BYTES;
        if (gemm->b_packing == LG_PACK_BLOCKS) block.b = b_scratch;
        edge = block.b + whole * depth * size;
      }
      if (gemm->b_packing != LG_PREPACKED && lines.lines) lg_pack(b_scratch, &lines, panel, size);
      block.a = part->a + (ptrdiff_t)k * gemm->a_column;
      block.a_row = gemm->a_row;
      block.a_step = gemm->a_column;
      block.rows = part->m;
      if (gemm->packs_a) run_packed_rows(gemm, &block, edge, scratch);
      else run_panels(gemm, &block, choose_tile(&block, size), edge);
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
    gemm = &other;
    part = &swapped;
  }
  if (!lg_is_float(gemm->dtype)) lg_multiply_integers(gemm, part);
  else if (gemm->dots) run_dots(gemm, part, c_column, scratch);
  else run_tiles(gemm, part, scratch);
}
