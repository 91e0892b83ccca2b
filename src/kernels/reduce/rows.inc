typedef struct {
  const T *a;
  const T *b;
  T *out;
  size_t length; // of a row
  bool sideways;
} NAME(strip);

LG_INLINE V NAME(fold_strip)(lg_fold fold, const NAME(strip) * s, NAME(lg_run) * run) {
  run->stride = LANES;
  return s->sideways ? NAME(lg_fold_lanes)(fold, run, 0, s->length) : NAME(lg_fold_row)(fold, run, s->length);
}

#define FOLD(fold, ...) NAME(fold_strip)(LG_FOLD_##fold, s, &(NAME(lg_run)){__VA_ARGS__})

// Sets the strip's output to an expression of the index i, which may read the output. The last vector may
// overlap the one before it, so it is computed first.
#define WRITE(unroll, expression)                                                                            \
  do {                                                                                                       \
    T *out = s->out;                                                                                         \
    size_t last = (s->sideways ? s->length * LANES : s->length) - LANES;                                     \
    size_t i = last;                                                                                         \
    V end = (expression);                                                                                    \
    for (i = 0; (unroll) > 1 && i + (size_t)(unroll)*LANES <= last;) {                                       \
      UNROLLED(step, unroll) {                                                                               \
        v_store(out + i, expression);                                                                        \
        i += LANES;                                                                                          \
      }                                                                                                      \
    }                                                                                                        \
    for (; i < last; i += LANES) v_store(out + i, expression);                                               \
    v_store(out + last, end);                                                                                \
  } while (0)

// Shifting by the row's peak keeps every exponential at or below 1.
LG_NOINLINE void NAME(softmax)(const NAME(strip) * s) {
  V peak = FOLD(PEAK, .a = s->a);
  V scale = 1 / FOLD(EXP, .a = s->a, .p = peak, .out = s->out);
  WRITE(BITS == 32 ? 4 : 1, v_load(out + i) * scale);
}

// Writes (x - mean) / deviation, and returns 1 / deviation.
LG_NOINLINE V NAME(standardize)(const NAME(strip) * s, const T *x, T epsilon) {
  T n = (T)s->length;
  V mean = FOLD(SUM, .a = x) / n;
  // Far from zero, the mean's own rounding can be as large as the deviations.
  V rest = FOLD(DEVIATIONS, .a = x, .p = mean) / n;
  V scale = 1 / v_sqrt(FOLD(VARIANCE, .a = x, .p = mean, .q = rest) / n + epsilon);
  WRITE(1, (v_load(x + i) - mean - rest) * scale);
  return scale;
}

// Writes a layer norm, or its gradient if there is an `s->b`. Returns the lanes whose sums left the range.
LG_INLINE IV NAME(layer_norm)(const NAME(strip) * s, T epsilon) {
  const T *a = s->a;
  V scale = NAME(standardize)(s, s->b ? s->b : a, epsilon);
  IV spoilt = ~((scale > 0) & (scale < BY_WIDTH(0x1p50, 0x1p480)));
  if (!s->b) return spoilt;
  V mean = FOLD(SUM, .a = a) / (T)s->length;
  V slope = FOLD(DOT, .a = a, .b = s->out) / (T)s->length;
  WRITE(1, (v_load(a + i) - mean - v_load(out + i) * slope) * scale);
  return spoilt | NAME(not_finite)(FOLD(SUM, .a = s->out));
}

// Writes the strip's output, for the ops built on softmax. `s->b` is NULL when the labels are classes.
LG_INLINE void NAME(transform)(row_op op, const NAME(strip) * s) {
  const T *a = s->a, *b = s->b;
  if (op == LOG_SOFTMAX) {
    V peak = FOLD(PEAK, .a = a);
    V log_sum = NAME(lg_log_boosted)(FOLD(EXP, .a = a, .p = peak));
    WRITE(1, v_load(a + i) - peak - log_sum);
  } else if (op == SOFTMAX_GRADIENT) {
    V dot = FOLD(DOT, .a = a, .b = b);
    WRITE(1, v_load(b + i) * (v_load(a + i) - dot));
  } else {
    NAME(softmax)(s);
    if (!b) return;
    V weight = FOLD(SUM, .a = b);
    WRITE(1, v_load(out + i) * weight - v_load(b + i));
  }
}

// The losses of the `count` rows in a strip, which start at row `first`.
LG_INLINE V NAME(losses)(const NAME(strip) * s, const lg_rows *rows, size_t first, size_t count) {
  V peak = FOLD(PEAK, .a = s->a);
  V log_sum = NAME(lg_log_boosted)(FOLD(EXP, .a = s->a, .p = peak));
  if (s->b) return FOLD(LOSS, .a = s->a, .b = s->b, .p = peak, .q = log_sum) + 0;
  V logits = {0};
  UNROLLED(lane, LANES) {
    size_t row = lane < count ? first + lane : first;
    logits[lane] = ((const T *)rows->a)[row * s->length + class_of(rows, row)];
  }
  return log_sum - (logits - peak);
}

LG_INLINE void NAME(run_strip)(row_op op, const lg_rows *rows, size_t first, size_t count) {
  bool classes = (op == CROSS_ENTROPY || op == CROSS_ENTROPY_GRADIENT) && has_classes(rows);
  bool reads_b = !classes && op != SOFTMAX && op != LOG_SOFTMAX && op != LAYER_NORM;
  size_t length = rows->length;
  T *out = (T *)rows->out + (op == CROSS_ENTROPY ? first : first * length);
  const T *a = (const T *)rows->a + first * length;
  const T *b = reads_b ? (const T *)rows->b + first * length : NULL;
  NAME(strip) s = {a, b, out, length, length <= LG_SHORT_ROW};

  V a_columns[LG_SHORT_ROW], b_columns[LG_SHORT_ROW], out_columns[LG_SHORT_ROW];
  if (s.sideways) {
    NAME(lg_rows_to_columns)(a_columns, a, count, length);
    if (reads_b) NAME(lg_rows_to_columns)(b_columns, b, count, length);
    s.a = (const T *)a_columns;
    s.b = reads_b ? (const T *)b_columns : NULL;
    s.out = (T *)out_columns;
  }
  if (op == CROSS_ENTROPY) {
    NAME(store_some)(out, NAME(losses)(&s, rows, first, count), count);
    return;
  }
  IV spoilt = {0};
  if (op == LAYER_NORM || op == LAYER_NORM_GRADIENT) spoilt = NAME(layer_norm)(&s, (T)rows->epsilon);
  else NAME(transform)(op, &s);
  if (s.sideways) NAME(lg_columns_to_rows)(out, out_columns, count, length);
  for (size_t row = 0; v_any(spoilt) && row < count; row++) {
    if (spoilt[row]) lg_rescaled_layer_norm(rows, first + row, reads_b);
  }
  for (size_t row = 0; classes && row < count; row++) out[row * length + class_of(rows, first + row)] -= 1;
}

static void NAME(run_rows)(row_op op, const lg_rows *rows) {
  if (rows->length == 0) {
    if (op == CROSS_ENTROPY && rows->count) memset(rows->out, 0, rows->count * sizeof(T));
    return;
  }
  size_t step = rows->length <= LG_SHORT_ROW ? LANES : 1;
  for (size_t first = 0; first < rows->count; first += step) {
    NAME(run_strip)(op, rows, first, rows->count - first < step ? rows->count - first : step);
  }
}
