// The tiles of tiles.h, for one float type.

typedef T NAME(unaligned) __attribute__((vector_size(16), aligned(4), may_alias));

// Volatile keeps the loads in the order written, which is the one that needs the fewest registers.
LG_INLINE V NAME(vector_at)(const char *from) {
  return *(const volatile NAME(unaligned) *)from;
}

LG_INLINE V NAME(splat_at)(const char *from) {
  return v_splat(*(const volatile T *)from);
}

LG_INLINE void NAME(put)(char *c, V sum, size_t columns, bool accumulate) {
  if (accumulate) sum += v_load_up_to(c, columns);
  v_store_up_to(c, sum, columns);
}

// Writes `count` pairs of vectors, `stride` bytes apart. Each has `columns` elements, `shrink` fewer than the
// one before. The sums move down after each pair, as indexing them would force them out of registers.
LG_INLINE void NAME(put_edge)(V sums[4][2], char *c, ptrdiff_t stride, size_t count, size_t columns,
                              size_t shrink, bool accumulate) {
  for (; count; count--, c += stride, columns -= shrink) {
    NAME(put)(c, sums[0][0], columns, accumulate);
    if (columns > LANES) NAME(put)(c + sizeof(V), sums[0][1], columns - LANES, accumulate);
    UNROLL for (int i = 0; i < 3; i++) sums[i][0] = sums[i + 1][0], sums[i][1] = sums[i + 1][1];
    LG_OPAQUE(count);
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

// Four pointers, `stride` apart. Past `count` they repeat the last, so an edge needs no loop of its own.
LG_INLINE void NAME(spread)(const char *to[4], const char *first, ptrdiff_t stride, size_t count) {
  to[0] = first;
  UNROLL for (size_t i = 1; i < 4; i++) to[i] = to[i - 1] + (i < count ? stride : 0);
}

LG_INLINE void NAME(packed_step)(V sums[4][2], const char *a, const char *b) {
  V left = NAME(vector_at)(b), right = NAME(vector_at)(b + sizeof(V));
  UNROLL for (int i = 0; i < 4; i++) {
    V x = NAME(splat_at)(a + i * sizeof(T));
    sums[i][0] = v_multiply_add(x, left, sums[i][0]);
    sums[i][1] = v_multiply_add(x, right, sums[i][1]);
  }
}

LG_INLINE void NAME(packed_sums)(V sums[4][2], const char *a, const char *b, size_t depth) {
  // V8 does all of a basic block's loads first, so the exit between the two steps also prevents spills.
  for (const char *last = b + (depth - 1) * LG_PANEL_BYTES;;) {
    LG_OPAQUE(a);
    LG_OPAQUE(b);
    NAME(packed_step)(sums, a, b);
    if (b == last) break;
    NAME(packed_step)(sums, a + LG_TILE_ROWS * sizeof(T), b + LG_PANEL_BYTES);
    a += 2 * sizeof(T) * LG_TILE_ROWS;
    b += 2 * (size_t)LG_PANEL_BYTES;
    if (b > last) break;
  }
}

LG_INLINE void NAME(strided_sums)(V sums[4][2], const lg_block *block, const char *first_row, size_t rows,
                                  const char *b, int vectors) {
  const char *a[4];
  NAME(spread)(a, first_row, block->a_row, rows);
  ptrdiff_t a_step = block->a_step, b_step = block->b_step;
  for (size_t left = block->depth;; b += b_step) {
    LG_OPAQUE(b);
    V y[2];
    UNROLL for (int j = 0; j < vectors; j++) y[j] = NAME(vector_at)(b + j * sizeof(V));
    UNROLL for (int i = 0; i < 4; i++) {
      V x = NAME(splat_at)(a[i]);
      UNROLL for (int j = 0; j < vectors; j++) sums[i][j] = v_multiply_add(x, y[j], sums[i][j]);
      a[i] += a_step;
      LG_OPAQUE(a[i]);
    }
    if (!--left) break;
  }
}

// One panel of B stays in the first-level cache while every row of A passes over it.
LG_INLINE void NAME(cover)(const lg_block *block, bool packed, int vectors) {
  size_t width = (size_t)vectors * LANES;
  const char *b = block->b;
  for (size_t column = 0; column < block->columns; column += width, b += block->b_panel) {
    for (size_t row = 0; row < block->rows; row += LG_TILE_ROWS) {
      V sums[4][2] = {0};
      const char *a = block->a + (ptrdiff_t)row * block->a_row;
      if (packed) NAME(packed_sums)(sums, a, b, block->depth);
      else NAME(strided_sums)(sums, block, a, block->rows - row, b, vectors);

      char *c = block->c + (ptrdiff_t)row * block->c_row + column * sizeof(T);
      size_t rows = lg_min_size(block->rows - row, 4), columns = lg_min_size(block->columns - column, width);
      if (rows == 4 && columns == width) NAME(put_whole)(sums, c, block->c_row, vectors, block->accumulate);
      else NAME(put_edge)(sums, c, block->c_row, rows, columns, 0, block->accumulate);
    }
  }
}

void NAME(lg_tile_packed)(const lg_block *block) {
  NAME(cover)(block, true, 2);
}

void NAME(lg_tile_wide)(const lg_block *block) {
  NAME(cover)(block, false, 2);
}

void NAME(lg_tile_narrow)(const lg_block *block) {
  NAME(cover)(block, false, 1);
}

void NAME(lg_tile_row)(const lg_block *block) {
  const size_t panel = LG_PANEL_BYTES / sizeof(T), width = LG_ROW_PANELS * panel;
  ptrdiff_t a_step = block->a_step, b_step = block->b_step;
  for (size_t column = 0; column < block->columns; column += width) {
    size_t columns = lg_min_size(block->columns - column, width), panels = (columns + panel - 1) / panel;
    const char *a = block->a, *b[4];
    NAME(spread)(b, block->b + (ptrdiff_t)(column / panel) * block->b_panel, block->b_panel, panels);
    V sums[4][2] = {0};
    for (size_t left = block->depth;; a += a_step) {
      V x = NAME(splat_at)(a);
      UNROLL for (int i = 0; i < 4; i++) {
        LG_OPAQUE(b[i]);
        sums[i][0] = v_multiply_add(x, NAME(vector_at)(b[i]), sums[i][0]);
        sums[i][1] = v_multiply_add(x, NAME(vector_at)(b[i] + sizeof(V)), sums[i][1]);
        b[i] += b_step;
      }
      if (!--left) break;
    }
    char *c = block->c + column * sizeof(T);
    if (columns == width) NAME(put_whole)(sums, c, LG_PANEL_BYTES, 2, block->accumulate);
    else NAME(put_edge)(sums, c, LG_PANEL_BYTES, panels, columns, panel, block->accumulate);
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

void NAME(lg_tile_dots)(const lg_block *block) {
  size_t bytes = block->depth * sizeof(T), whole = bytes - bytes % sizeof(V);
  for (size_t row = 0; row < block->rows; row += 4) {
    const char *a[4];
    NAME(spread)(a, block->a + (ptrdiff_t)row * block->a_row, block->a_row, block->rows - row);
    for (size_t column = 0; column < block->columns; column++) {
      const char *b = block->b + (ptrdiff_t)column * block->b_panel;
      V sums[4] = {0};
      for (size_t at = 0; at < whole; at += sizeof(V)) {
        LG_OPAQUE(at);
        V y = v_load(b + at);
        UNROLL for (int i = 0; i < 4; i++) sums[i] = v_multiply_add(v_load(a[i] + at), y, sums[i]);
      }
      if (whole < bytes) {
        V y = (V)load_up_to(b + whole, bytes - whole);
        UNROLL for (int i = 0; i < 4; i++) sums[i] += (V)load_up_to(a[i] + whole, bytes - whole) * y;
      }
      char *c = block->c + (ptrdiff_t)row * block->c_row + (ptrdiff_t)column * block->c_column;
      UNROLL for (size_t i = 0; i < 4; i++) {
        if (row + i == block->rows) break;
        T *to = (T *)(c + (ptrdiff_t)i * block->c_row),
          total = NAME(totals)(sums + i / LANES * LANES)[i % LANES];
        *to = block->accumulate ? *to + total : total;
      }
    }
  }
}
