// The tiles of tiles.h, for one float type: they cover a block with the tile of plain_tile.inc, and handle
// its edges. Each NAME(..._sums) is that tile's loop, tuned for one layout of the operands.

#include "kernels/gemm/tuned_for_v8.inc"

// Four pointers, `stride` apart. Past `count` they repeat the last, so an edge needs no loop of its own.
LG_INLINE void NAME(spread)(const char *to[4], const char *first, ptrdiff_t stride, size_t count) {
  to[0] = first;
  UNROLL for (size_t i = 1; i < 4; i++) to[i] = to[i - 1] + (i < count ? stride : 0);
}

// Copies what is wanted of block->edge to C: `count` rows from `first`, of `columns` elements each.
LG_NOINLINE void NAME(put_edge)(const lg_block *block, char *c, size_t first, size_t count, size_t columns) {
  const ptrdiff_t c_row = block->c_row;
  const bool accumulate = block->accumulate;
  const char *from = block->edge + first * LG_PANEL_BYTES, *end = from + count * LG_PANEL_BYTES;
  for (size_t at = 0, bytes = columns * sizeof(T); at < bytes; at += sizeof(V)) {
    LG_OPAQUE(at);
    char *to = c + at;
    for (const char *row = from; row < end; row += LG_PANEL_BYTES, to += c_row) {
      LG_OPAQUE(row);
      size_t left = bytes - at;
      LG_OPAQUE(left);
      V sum = v_load(row + at);
      if (accumulate) sum += (V)load_up_to(to, left);
      store_up_to(to, (u8x16)sum, left);
    }
  }
}

LG_INLINE void NAME(put_whole)(V sums[4][2], char *c, ptrdiff_t stride, int vectors, bool accumulate) {
  if (accumulate) {
    UNROLL for (int i = 0; i < 4; i++) {
      UNROLL for (int j = 0; j < vectors; j++) sums[i][j] += v_load(c + i * stride + j * sizeof(V));
    }
  }
  UNROLL for (int i = 0; i < 4; i++) {
    UNROLL for (int j = 0; j < vectors; j++) v_store(c + i * stride + j * sizeof(V), sums[i][j]);
  }
}

// Four rows of A stay in the first-level cache while every panel of B passes by.
LG_INLINE void NAME(cover)(lg_block *block, lg_tile_kind kind) {
  const int vectors = kind == LG_TILE_NARROW ? 1 : 2;
  const size_t width = (size_t)vectors * LANES;
  for (size_t row = 0; row < block->rows; row += LG_TILE_ROWS) {
    size_t rows = lg_min_size(block->rows - row, LG_TILE_ROWS);
    cursor at = {.b = block->b, .a_step = block->a_step, .b_step = block->b_step, .left = block->depth};
    NAME(spread)(at.a, block->a + (ptrdiff_t)row * block->a_row, block->a_row, rows);
    // Unpacked columns cannot be read past the last row, so the last tile steps back and repeats some rows.
    size_t repeated = kind == LG_TILE_A_COLUMNS && row && block->a_row == sizeof(T) ? LG_TILE_ROWS - rows : 0;
    at.a[0] -= repeated * sizeof(T);
    char *c = block->c + (ptrdiff_t)row * block->c_row;
    for (size_t columns = block->columns;; columns -= width, at.b += block->b_panel, c += LG_PANEL_BYTES) {
      V sums[4][2] = {0};
      if (kind <= LG_TILE_A_COLUMNS) NAME(unrolled_sums)(sums, at, kind);
      else NAME(strided_sums)(sums, at, vectors);

      if (rows == LG_TILE_ROWS && columns >= width) {
        NAME(put_whole)(sums, c, block->c_row, vectors, block->accumulate);
      } else {
        NAME(put_whole)(sums, block->edge, LG_PANEL_BYTES, vectors, false);
        NAME(put_edge)(block, c, repeated, rows, lg_min_size(columns, width));
      }
      if (kind == LG_TILE_NARROW || columns <= width) break;
    }
  }
}

void NAME(lg_tile_a_rows)(lg_block *block) {
  NAME(cover)(block, LG_TILE_A_ROWS);
}

void NAME(lg_tile_a_columns)(lg_block *block) {
  NAME(cover)(block, LG_TILE_A_COLUMNS);
}

void NAME(lg_tile_strided)(lg_block *block) {
  NAME(cover)(block, LG_TILE_STRIDED);
}

void NAME(lg_tile_narrow)(lg_block *block) {
  NAME(cover)(block, LG_TILE_NARROW);
}

void NAME(lg_tile_row)(lg_block *block) {
  const size_t panel = LG_PANEL_BYTES / sizeof(T), width = 4 * panel;
  for (size_t column = 0; column < block->columns; column += width) {
    size_t columns = lg_min_size(block->columns - column, width), panels = (columns + panel - 1) / panel;
    for (size_t row = 0; row < block->rows; row++) {
      const char *a = block->a + (ptrdiff_t)row * block->a_row, *b[4];
      NAME(spread)(b, block->b + (ptrdiff_t)(column / panel) * block->b_panel, block->b_panel, panels);
      V sums[4][2] = {0};
      if (panels == 4 && block->b_panel == LG_PANEL_BYTES) NAME(row_sums)(sums, block, a, b, true);
      else NAME(row_sums)(sums, block, a, b, false);

      char *c = block->c + (ptrdiff_t)row * block->c_row + column * sizeof(T);
      bool whole = columns == width;
      NAME(put_whole)(sums, whole ? c : block->edge, LG_PANEL_BYTES, 2, whole && block->accumulate);
      if (!whole) NAME(put_edge)(block, c, 0, 1, columns);
    }
  }
}

// Lane i of the result is the total of v[i].
LG_INLINE V NAME(totals)(const V v[LANES]) {
#if BITS == 32
  V low = v_shuffle(v[0], v[1], 0, 4, 1, 5) + v_shuffle(v[0], v[1], 2, 6, 3, 7);
  V high = v_shuffle(v[2], v[3], 0, 4, 1, 5) + v_shuffle(v[2], v[3], 2, 6, 3, 7);
  return v_shuffle(low, high, 0, 1, 4, 5) + v_shuffle(low, high, 2, 3, 6, 7);
#else
  return v_shuffle(v[0], v[1], 0, 2) + v_shuffle(v[0], v[1], 1, 3);
#endif
}

// Takes one row from each quarter of A, which makes four long streams for the prefetcher to follow.
void NAME(lg_tile_dots)(lg_block *block) {
  const size_t quarter = (block->rows + 3) / 4;
  for (size_t row = 0; row < quarter; row++) {
    const size_t count = (block->rows - row + quarter - 1) / quarter;
    const char *a[4];
    NAME(spread)(a, block->a + (ptrdiff_t)row * block->a_row, (ptrdiff_t)quarter * block->a_row, count);
    for (size_t column = 0; column < block->columns; column++) {
      V sums[4] = {0};
      NAME(dot_sums)(sums, a, block->b + (ptrdiff_t)column * block->b_panel, block->depth * sizeof(T));
      char *c = block->c + (ptrdiff_t)row * block->c_row + (ptrdiff_t)column * block->c_column;
      UNROLL for (size_t i = 0; i < 4; i++) {
        if (i == count) break;
        T *to = (T *)(c + (ptrdiff_t)(i * quarter) * block->c_row);
        T total = NAME(totals)(sums + i / LANES * LANES)[i % LANES];
        *to = block->accumulate ? *to + total : total;
      }
    }
  }
}
