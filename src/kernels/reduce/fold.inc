LG_INLINE V NAME(neutral)(lg_fold fold) {
  if (fold == LG_FOLD_PRODUCT) return v_splat(1);
#if IS_FLOAT
  if (fold >= LG_FOLD_SUM) return v_splat(-0.0);
  return fold == LG_FOLD_LEAST ? v_splat(INFINITY) : v_splat(-INFINITY);
#else
  return fold == LG_FOLD_LEAST ? (V)(~(UV){0} >> 1) : v_splat(0);
#endif
}

LG_INLINE V NAME(term)(lg_fold fold, const NAME(lg_run) * run, size_t i) {
  V a = v_load(run->a + i);
  switch (fold) {
  case LG_FOLD_LEAST: return v_xor(a, run->p);
#if IS_FLOAT
  case LG_FOLD_SCALED: return a * run->p;
  case LG_FOLD_SQUARES: return (a * run->p) * (a * run->p);
  case LG_FOLD_DEVIATIONS: return a - run->p;
  case LG_FOLD_VARIANCE: return (a - run->p - run->q) * (a - run->p - run->q);
  case LG_FOLD_DOT: return a * v_load(run->b + i);
  case LG_FOLD_LOSS: return v_keep(v_load(run->b + i) != 0, v_load(run->b + i) * (run->q - (a - run->p)));
  case LG_FOLD_EXP: return NAME(boosted_exp)(a - run->p, v_splat(-0.0));
#endif
  default: return a;
  }
}

// With `wide`, four terms are joined to each other first, so that the loop does not wait on each addition.
LG_INLINE V NAME(fold_leaf)(lg_fold fold, bool wide, NAME(lg_run) run, size_t i, size_t count) {
  bool writes = fold == LG_FOLD_EXP && run.out;
  V total = NAME(neutral)(fold);
  for (; wide && count >= 4; count -= 4, i += 4 * run.stride) {
    V terms[4];
    UNROLLED(k, 4) terms[k] = NAME(term)(fold, &run, i + k * run.stride);
    V first = NAME(join)(fold, terms[0], terms[1]);
    total = NAME(join)(fold, total, NAME(join)(fold, first, NAME(join)(fold, terms[2], terms[3])));
    if (writes) {
      UNROLLED(k, 4) v_store(run.out + i + k * LANES, terms[k]);
    }
  }
  for (; count > 0; count--, i += run.stride) {
    V term = NAME(term)(fold, &run, i);
    total = NAME(join)(fold, total, term);
    if (writes) v_store(run.out + i, term);
  }
  return total;
}

V NAME(lg_fold_lanes)(lg_fold fold, const NAME(lg_run) * run, size_t offset, size_t count) {
  if (count > LEAF_VECTORS) {
    size_t half = count / 8 * 4;
    V first = NAME(lg_fold_lanes)(fold, run, offset, half);
    return NAME(join)(fold, first, NAME(lg_fold_lanes)(fold, run, offset + half * run->stride, count - half));
  }
  // Each case compiles to a loop of its own.
  const bool hot = IS_FLOAT && BITS == 32;
  switch (fold) {
  case LG_FOLD_PRODUCT: return NAME(fold_leaf)(LG_FOLD_PRODUCT, hot, *run, offset, count);
  case LG_FOLD_LEAST: return NAME(fold_leaf)(LG_FOLD_LEAST, hot, *run, offset, count);
#if IS_FLOAT
  case LG_FOLD_PEAK: return NAME(fold_leaf)(LG_FOLD_PEAK, hot, *run, offset, count);
  case LG_FOLD_SCALED: return NAME(fold_leaf)(LG_FOLD_SCALED, false, *run, offset, count);
  case LG_FOLD_SQUARES: return NAME(fold_leaf)(LG_FOLD_SQUARES, hot, *run, offset, count);
  case LG_FOLD_DEVIATIONS: return NAME(fold_leaf)(LG_FOLD_DEVIATIONS, hot, *run, offset, count);
  case LG_FOLD_VARIANCE: return NAME(fold_leaf)(LG_FOLD_VARIANCE, hot, *run, offset, count);
  case LG_FOLD_DOT: return NAME(fold_leaf)(LG_FOLD_DOT, hot, *run, offset, count);
  case LG_FOLD_LOSS: return NAME(fold_leaf)(LG_FOLD_LOSS, false, *run, offset, count);
  case LG_FOLD_EXP: return NAME(fold_leaf)(LG_FOLD_EXP, hot, *run, offset, count);
#endif
  default: return NAME(fold_leaf)(LG_FOLD_SUM, IS_FLOAT, *run, offset, count);
  }
}

V NAME(lg_fold_row)(lg_fold fold, const NAME(lg_run) * run, size_t length) {
  V total = NAME(lg_fold_lanes)(fold, run, 0, length / LANES);
  if (length % LANES) {
    // The last vector overlaps the one before it, and only its new lanes count.
    static const int64_t ramp[] = {0, 0, -1, -1};
    UV fresh = (UV)load_bytes((const char *)ramp + length % LANES * sizeof(T));
    V last = NAME(lg_fold_lanes)(fold, run, length - LANES, 1);
    total = v_select(fresh, NAME(join)(fold, total, last), total);
  }
#if BITS == 32
  total = NAME(join)(fold, total, v_shuffle(total, total, 2, 3, 0, 1));
  return NAME(join)(fold, total, v_shuffle(total, total, 1, 0, 3, 2));
#else
  return NAME(join)(fold, total, v_shuffle(total, total, 1, 0));
#endif
}

void NAME(lg_rows_to_columns)(V *columns, const T *rows, size_t count, size_t length) {
  const T *row[LANES];
  UNROLLED(lane, LANES) row[lane] = rows + (lane < count ? lane : count - 1) * length;
  size_t j = 0;
  for (; IS_FLOAT && j + LANES <= length; j += LANES) {
    u8x16 square[LANES];
    UNROLLED(lane, LANES) square[lane] = load_bytes(row[lane] + j);
    transpose_vectors(square, LANES);
    UNROLLED(lane, LANES) columns[j + lane] = (V)square[lane];
  }
  for (; j < length; j++) {
    V column = {0};
    UNROLLED(lane, LANES) column[lane] = row[lane][j];
    columns[j] = column;
  }
}

#if IS_FLOAT
void NAME(lg_columns_to_rows)(T *rows, const V *columns, size_t count, size_t length) {
  T *row[LANES];
  UNROLLED(lane, LANES) row[lane] = rows + (lane < count ? lane : count - 1) * length;
  size_t j = 0;
  for (; j + LANES <= length; j += LANES) {
    u8x16 square[LANES];
    UNROLLED(lane, LANES) square[lane] = (u8x16)columns[j + lane];
    transpose_vectors(square, LANES);
    UNROLLED(lane, LANES) v_store(row[lane] + j, square[lane]);
  }
  for (; j < length; j++) {
    V column = columns[j];
    UNROLLED(lane, LANES) row[lane][j] = column[lane];
  }
}

V NAME(lg_log_boosted)(V sum) {
  return NAME(log)(sum * UNBOOST);
}
#endif
