// YOU CAN SKIP THIS FILE. Its loops add the same terms in the same order as the one in plain_tile.inc, and
// dot_sums() is a plain dot product. All else here, found by measurement, keeps V8 and LLVM from spilling
// registers or computing addresses.

typedef T NAME(unaligned) __attribute__((vector_size(16), aligned(4), may_alias));

// Volatile keeps the loads in the order written, which is the one that needs the fewest registers.
LG_INLINE V NAME(vector_at)(const char *from) {
  return *(const volatile NAME(unaligned) *)from;
}

LG_INLINE V NAME(splat_at)(const char *from) {
  return v_splat(*(const volatile T *)from);
}

// sums += x * (left, right). Doing both products before both additions is a sixth faster on AMD Zen 3 than
// taking turns.
LG_INLINE void NAME(add_products)(V sums[2], V x, V left, V right) {
#ifdef __wasm_relaxed_simd__
  sums[0] = v_multiply_add(x, left, sums[0]);
  sums[1] = v_multiply_add(x, right, sums[1]);
#else
  left *= x;
  right *= x;
  LG_PIN(left, right);
  sums[0] += left;
  sums[1] += right;
#endif
}

// The V8 of Node 20 orders instructions by who uses their results, and keeps the order above only if each
// pair of sums is used together. So every exit from a loop exchanges halves within the pairs, and they are
// exchanged back once the exits have met.
LG_INLINE void NAME(exchange_halves)(V sums[4][2]) {
#ifndef __wasm_relaxed_simd__
  UNROLL for (int i = 0; i < 4; i++) {
    u64x2 left = (u64x2)sums[i][0], right = (u64x2)sums[i][1];
    sums[i][0] = (V)v_shuffle(left, right, 0, 2);
    sums[i][1] = (V)v_shuffle(left, right, 1, 3);
    LG_PIN(sums[i][0], sums[i][1]);
  }
#endif
  (void)sums;
}

// Returns whether there are more steps. V8 does all of a basic block's loads first, so the exit after each
// step also keeps them from spilling.
LG_INLINE bool NAME(unrolled_step)(V sums[4][2], cursor *at, size_t step, lg_tile_kind kind) {
  LG_OPAQUE(at->a[0]);
  V left = NAME(vector_at)(at->b + step * LG_PANEL_BYTES);
  V right = NAME(vector_at)(at->b + step * LG_PANEL_BYTES + sizeof(V));
  UNROLL for (size_t i = 0; i < 4; i++) {
    const char *a = kind == LG_TILE_A_ROWS ? at->a[i] + step * sizeof(T) : at->a[0] + i * sizeof(T);
    NAME(add_products)(sums[i], NAME(splat_at)(a), left, right);
  }
  if (kind == LG_TILE_A_COLUMNS) at->a[0] += at->a_step;
  if (at->left != step + 1) return true;
  NAME(exchange_halves)(sums);
  return false;
}

// B is packed, so most addresses are constant offsets from a pointer that moves once in eight steps.
LG_INLINE void NAME(unrolled_sums)(V sums[4][2], cursor at, lg_tile_kind kind) {
#define STEP(number) NAME(unrolled_step)(sums, &at, number, kind)
  for (;; at.left -= 8, at.b += (size_t)8 * LG_PANEL_BYTES) {
    LG_OPAQUE(at.b);
    if (!(STEP(0) && STEP(1) && STEP(2) && STEP(3) && STEP(4) && STEP(5) && STEP(6) && STEP(7))) break;
    if (kind != LG_TILE_A_ROWS) continue;
    UNROLL for (int i = 0; i < 4; i++) {
      at.a[i] += 8 * sizeof(T);
      LG_OPAQUE(at.a[i]);
    }
  }
#undef STEP
  NAME(exchange_halves)(sums);
}

LG_INLINE void NAME(strided_sums)(V sums[4][2], cursor at, int vectors) {
  for (; at.left; at.left--, at.b += at.b_step) {
    LG_OPAQUE(at.b);
    V y[2];
    UNROLL for (int j = 0; j < vectors; j++) y[j] = NAME(vector_at)(at.b + j * sizeof(V));
    UNROLL for (int i = 0; i < 4; i++) {
      V x = NAME(splat_at)(at.a[i]);
      UNROLL for (int j = 0; j < vectors; j++) sums[i][j] = v_multiply_add(x, y[j], sums[i][j]);
      at.a[i] += at.a_step;
      LG_OPAQUE(at.a[i]);
    }
  }
}

// One row of A and four panels of B, which need only one pointer if they lie side by side.
LG_INLINE void NAME(row_sums)(V sums[4][2], const lg_block *block, const char *a, const char *b[4],
                              bool adjacent) {
  const ptrdiff_t a_step = block->a_step, b_step = block->b_step;
  for (size_t left = block->depth;; a += a_step) {
    V x = NAME(splat_at)(a);
    UNROLL for (size_t i = 0; i < 4; i++) {
      if (!adjacent || !i) LG_OPAQUE(b[i]);
      const char *panel = adjacent ? b[0] + i * LG_PANEL_BYTES : b[i];
      V first = NAME(vector_at)(panel);
      NAME(add_products)(sums[i], x, first, NAME(vector_at)(panel + sizeof(V)));
      if (i != 1) continue;
      // Never taken, but it ends the basic block: eight loads at once would spill.
      LG_OPAQUE(left);
      if (!left) return;
    }
    UNROLL for (size_t i = 0; i < 4; i++) b[i] += b_step;
    if (!--left) break;
  }
}

// Each lane of sums[i] gets its share of the dot product of a[i] and b.
LG_INLINE void NAME(dot_sums)(V sums[4], const char *a[4], const char *b, size_t bytes) {
  size_t whole = bytes - bytes % sizeof(V);
  for (size_t at = 0; at < whole; at += sizeof(V)) {
    LG_OPAQUE(at);
    V y = v_load(b + at);
    UNROLL for (int i = 0; i < 4; i++) sums[i] = v_multiply_add(v_load(a[i] + at), y, sums[i]);
  }
  if (whole == bytes) return;
  V y = (V)load_up_to(b + whole, bytes - whole);
  UNROLL for (int i = 0; i < 4; i++) sums[i] += (V)load_up_to(a[i] + whole, bytes - whole) * y;
}
