typedef struct {
  V p;
  V q;
  const T *a;
  const T *b;
  T *out;
  size_t stride; // elements from one vector to the next
} NAME(lg_run);

// Folds each lane of `count` vectors, starting `offset` elements into the run.
V NAME(lg_fold_lanes)(lg_fold fold, const NAME(lg_run) * run, size_t offset, size_t count);
// Folds a row of at least LANES elements, and gives the result in every lane. The stride must be LANES.
V NAME(lg_fold_row)(lg_fold fold, const NAME(lg_run) * run, size_t length);

// Lane i of columns[j] is element j of row i. With fewer than LANES rows, the last one is repeated.
void NAME(lg_rows_to_columns)(V *columns, const T *rows, size_t count, size_t length);
#if IS_FLOAT
void NAME(lg_columns_to_rows)(T *rows, const V *columns, size_t count, size_t length);
// The logarithm of what the result of LG_FOLD_EXP stands for.
V NAME(lg_log_boosted)(V sum);
#endif

// Joins the results of two folds.
LG_INLINE V NAME(join)(lg_fold fold, V a, V b) {
  if (fold >= LG_FOLD_SUM) return NAME(plus)(a, b);
#if IS_FLOAT
  if (fold == LG_FOLD_PEAK) return v_pmax(a, b);
  if (fold == LG_FOLD_PRODUCT) return v_or(a * b, v_abs(a * b) < SMALLEST_NORMAL); // all ones is a NaN
#endif
  return fold == LG_FOLD_LEAST ? NAME(least)(a, b) : NAME(times)(a, b);
}

// Stores the first `count` lanes.
LG_INLINE void NAME(store_some)(T *out, V x, size_t count) {
  if (count >= LANES) {
    v_store(out, x);
    return;
  }
  UNROLLED(lane, LANES - 1) {
    if (lane < count) out[lane] = x[lane];
  }
}
