// The products of untiled.h, for one dtype.

// Integers are computed unsigned, which wraps.
#if IS_FLOAT
typedef T NAME(number);
#elif BITS == 32
typedef uint32_t NAME(number);
#else
typedef uint64_t NAME(number);
#endif
#define NUMBER NAME(number)
#define AT(pointer) (*(const NUMBER *)(pointer))

// The part's first two rows and columns, in every product of a batch. A lone row or column is done twice.
static void NAME(square)(const lg_gemm *gemm, const lg_gemm_part *part, lg_gemm_batch batch) {
  const ptrdiff_t a_down = part->m > 1 ? gemm->a_row : 0, b_right = part->n > 1 ? gemm->b_column : 0;
  const size_t c_down = part->m > 1 ? gemm->n : 0, c_right = part->n > 1, c_stride = gemm->m * gemm->n;
  const ptrdiff_t a_step = gemm->a_column, b_step = gemm->b_row;
  const size_t depth = part->k;
  const char *first_a = part->a, *first_b = part->b;
  NUMBER *c = (NUMBER *)part->c;
  for (; batch.count; batch.count--, first_a += batch.a_stride, first_b += batch.b_stride, c += c_stride) {
    NUMBER sums[4] = {0};
    const char *a = first_a, *b = first_b;
    for (size_t left = depth; left; left--, a += a_step, b += b_step) {
      LG_OPAQUE(left);
      sums[0] += AT(a) * AT(b);
      sums[1] += AT(a) * AT(b + b_right);
      sums[2] += AT(a + a_down) * AT(b);
      sums[3] += AT(a + a_down) * AT(b + b_right);
    }
    c[0] = sums[0];
    c[c_right] = sums[1];
    c[c_down] = sums[2];
    c[c_down + c_right] = sums[3];
  }
}

#if !IS_FLOAT

// Only 32-bit lanes multiply faster than scalars.
LG_INLINE void NAME(add_multiple)(NUMBER *c, NUMBER a, const NUMBER *b, size_t count) {
  size_t i = 0;
  for (; BITS == 32 && i + LANES <= count; i += LANES)
    v_store(c + i, (UV)v_load(c + i) + a * (UV)v_load(b + i));
  for (; i < count; i++) c[i] += a * b[i];
}

LG_INLINE NUMBER NAME(dot)(const NUMBER *a, const NUMBER *b, size_t count) {
  UV sums = {0};
  size_t i = 0;
  for (; BITS == 32 && i + LANES <= count; i += LANES) sums += (UV)v_load(a + i) * (UV)v_load(b + i);
  NUMBER sum = 0;
  UNROLLED(lane, LANES) sum += sums[lane];
  for (; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// Adds to C the product of A and one block of B, whose columns are contiguous if `dots`, and otherwise its
// rows.
LG_NOINLINE void NAME(add_block)(const lg_gemm *gemm, lg_gemm_part block, ptrdiff_t b_stride, bool dots) {
  NUMBER a[DEPTH];
  for (size_t row = 0; row < block.m; row++, block.a += gemm->a_row, block.c += gemm->c_row) {
    lg_pack_lines((char *)a, &(lg_lines){block.a, 1, block.k, 0, gemm->a_column}, sizeof(T));
    NUMBER *c = (NUMBER *)block.c;
    const char *b = block.b;
    for (size_t i = 0; i < (dots ? block.n : block.k); i++, b += b_stride) {
      if (dots) c[i] += NAME(dot)(a, (const NUMBER *)b, block.k);
      else NAME(add_multiple)(c, a[i], (const NUMBER *)b, block.n);
    }
  }
}

static void NAME(multiply)(const lg_gemm *gemm, const lg_gemm_part *part) {
  for (size_t row = 0; !part->accumulate && row < part->m; row++) {
    memset(part->c + (ptrdiff_t)row * gemm->c_row, 0, part->n * sizeof(T));
  }
  bool by_rows = gemm->b_column == sizeof(T) && part->n > 1;
  bool dots = !by_rows && gemm->b_row == sizeof(T) && part->k >= DOTS_MIN_DEPTH;
  size_t width = by_rows || dots ? part->n : COLUMNS;
  NUMBER copy[DEPTH * COLUMNS];
  for (size_t column = 0; column < part->n; column += width) {
    for (size_t k = 0; k < part->k; k += DEPTH) {
      lg_gemm_part block = {.a = part->a + (ptrdiff_t)k * gemm->a_column,
                            .b = part->b + lg_gemm_b_offset(gemm, k, column),
                            .c = part->c + column * sizeof(T),
                            .m = part->m,
                            .n = lg_min_size(width, part->n - column),
                            .k = lg_min_size(DEPTH, part->k - k)};
      ptrdiff_t b_stride = dots ? gemm->b_column : gemm->b_row;
      if (!by_rows && !dots) {
        lg_pack_lines((char *)copy, &(lg_lines){block.b, block.k, block.n, gemm->b_row, gemm->b_column},
                      sizeof(T));
        block.b = (const char *)copy;
        b_stride = (ptrdiff_t)(block.n * sizeof(T));
      }
      NAME(add_block)(gemm, block, b_stride, dots);
    }
  }
}

#endif

#undef NUMBER
#undef AT
