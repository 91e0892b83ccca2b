#define EACH_TOTAL for (size_t v = 0, vectors = NAME(vector_count)(t); v < vectors; v++)

LG_INLINE size_t NAME(vector_count)(const tile *t) {
  return (t->lines + LANES - 1) / LANES;
}

// The first line of a tile's vth vector. The last vector steps back over its neighbour, to stay in bounds.
LG_INLINE size_t NAME(first_line)(const tile *t, size_t v) {
  return t->lines < LANES ? 0 : lg_min_size(v * LANES, t->lines - LANES);
}

// A fold that needs no parameters is given none.
LG_INLINE V NAME(parameter)(const V *parameters, size_t v) {
  return parameters ? parameters[v] : v_splat(0);
}

LG_INLINE void NAME(fold_rows)(lg_fold fold, const tile *t, V *totals, const V *parameters) {
  V columns[LG_SHORT_ROW];
  size_t count = lg_min_size(t->lines, LANES);
  for (size_t v = 0; v < NAME(vector_count)(t); v++) {
    const T *rows = (const T *)t->in + NAME(first_line)(t, v) * t->length;
    NAME(lg_run) run = {.p = NAME(parameter)(parameters, v), .a = (const T *)columns, .stride = LANES};
    if (t->length <= LG_SHORT_ROW / 2) {
      NAME(lg_rows_to_columns)(columns, rows, count, t->length);
      totals[v] = NAME(lg_fold_lanes)(fold, &run, 0, t->length);
      continue;
    }
    totals[v] = v_splat(0);
    for (size_t lane = 0; lane < count; lane++) {
      run.a = rows + lane * t->length;
      run.p = v_splat(NAME(parameter)(parameters, v)[lane]);
      totals[v][lane] = NAME(lg_fold_row)(fold, &run, t->length)[0];
    }
  }
}

// Adds a band's result to the total. Kahan's summation carries what each addition loses into the next one.
LG_INLINE V NAME(join_band)(lg_fold fold, V total, V band, V *excess) {
  if (!IS_FLOAT || fold < LG_FOLD_SUM) return NAME(join)(fold, total, band);
  band -= *excess;
  V error = total + band - total - band;
  *excess = v_keep(error * 0 == 0, error); // an infinite total has no error to carry
  return total + band;
}

// Folds `count` rows of a wide tile into the totals, or with `fresh` into nothing.
LG_INLINE void NAME(sweep_rows)(lg_fold fold, V *totals, tile t, V flip, size_t count, bool fresh) {
  for (size_t at = 0; at < t.lines; at += LANES, totals++) {
    const T *in = (const T *)t.in + lg_min_size(at, t.lines - LANES);
    V terms[4];
    UNROLLED(k, 4) {
      if (k < count) terms[k] = v_load(in + k * t.inner);
      if (k < count && fold == LG_FOLD_LEAST) terms[k] = v_xor(terms[k], flip);
    }
    V total = count == 1 ? terms[0] : NAME(join)(fold, terms[0], terms[1]);
    if (count == 4) total = NAME(join)(fold, total, NAME(join)(fold, terms[2], terms[3]));
    *totals = fresh ? total : NAME(join)(fold, *totals, total);
  }
}

// Folds a band of a wide tile a few rows at a time. Walking down each column instead would thrash the cache
// whenever the rows are a power of two apart, and in a short band take longer to start than to do.
LG_INLINE void NAME(sweep_band)(lg_fold fold, V *totals, const tile *t, V flip, size_t first, size_t end) {
  tile rows = *t;
  for (size_t row = first, count; row < end; row += count) {
    rows.in = (const T *)t->in + row * t->inner;
    // Sums are taken in the order of lg_fold_lanes(), so that the width of a tile changes no bit.
    count = end - row >= 4 ? 4 : row == first ? lg_min_size(end - row, 2) : 1;
    if (count == 4) NAME(sweep_rows)(fold, totals, rows, flip, 4, row == first);
    else if (count == 2) NAME(sweep_rows)(fold, totals, rows, flip, 2, row == first);
    else NAME(sweep_rows)(fold, totals, rows, flip, 1, row == first);
  }
}

LG_INLINE void NAME(fold_columns)(lg_fold fold, const tile *t, V *totals, const V *parameters) {
  NAME(lg_run) run = {.a = t->in, .stride = t->inner};
  if (t->inner < LANES) {
    // Spare lanes read into the next row, so the last row is folded from a copy.
    const T *last = run.a + (t->length - 1) * t->inner;
    T copy[4] = {last[0], last[1], last[t->inner - 1], 0};
    run.p = NAME(parameter)(parameters, 0);
    V others = NAME(lg_fold_lanes)(fold, &run, 0, t->length - 1);
    run.a = copy;
    totals[0] = NAME(join)(fold, others, NAME(lg_fold_lanes)(fold, &run, 0, 1));
    return;
  }
  bool wide = t->lines >= (size_t)WIDE_VECTORS * LANES;
  V excess[TILE_VECTORS], spare[TILE_VECTORS];
  for (size_t row = 0; row < t->length; row += BAND_ROWS) {
    size_t count = lg_min_size(BAND_ROWS, t->length - row);
    V *band = row == 0 ? totals : spare;
    if (IS_FLOAT && wide && fold == LG_FOLD_SUM) {
      NAME(sweep_band)(LG_FOLD_SUM, band, t, v_splat(0), row, row + count);
    } else if (IS_FLOAT && BITS == 32 && wide && fold == LG_FOLD_LEAST) {
      NAME(sweep_band)(LG_FOLD_LEAST, band, t, parameters[0], row, row + count);
    } else {
      EACH_TOTAL {
        run.p = NAME(parameter)(parameters, v);
        band[v] = NAME(lg_fold_lanes)(fold, &run, row * t->inner + NAME(first_line)(t, v), count);
      }
    }
    if (count == t->length) break;
    EACH_TOTAL {
      if (row == 0) excess[v] = v_splat(0);
      else totals[v] = NAME(join_band)(fold, totals[v], band[v], &excess[v]);
    }
  }
}

LG_NOINLINE void NAME(fold_tile)(lg_fold fold, const tile *t, V *totals, const V *parameters) {
  if (t->inner == 1 || t->length == 0) NAME(fold_rows)(fold, t, totals, parameters);
  else NAME(fold_columns)(fold, t, totals, parameters);
}

LG_NOINLINE void NAME(extremes)(bool greatest, const tile *t, V *totals, V *flips) {
  V flip = greatest ? v_splat(IS_FLOAT ? -0.0 : -1) : v_splat(0);
  EACH_TOTAL flips[v] = flip;
  NAME(fold_tile)(LG_FOLD_LEAST, t, totals, flips);
  EACH_TOTAL totals[v] = v_xor(totals[v], flip);
}

// Where each line first holds its extreme. If that is NaN, any NaN matches.
LG_INLINE void NAME(locate)(int32_t *out, const tile *t, const V *extremes) {
  for (size_t line = 0; line < t->lines; line++) {
    size_t v = line / LANES;
    T extreme = extremes[v][line - NAME(first_line)(t, v)];
    const T *in = (const T *)t->in + (t->inner == 1 ? line * t->length : line);
    int32_t index = 0;
    for (; *in != extreme && !(IS_FLOAT && isnan((double)*in)); in += t->inner) index++;
    out[line] = index;
  }
}

#if IS_FLOAT

// A partial sum can overflow though the result would not. Lines that end out of range are summed again,
// scaled.
LG_NOINLINE void NAME(redo_overflows)(bool means, const tile *t, V *totals, V *scales) {
  V sums[TILE_VECTORS];
  EACH_TOTAL scales[v] = v_splat(UNBOOST);
  NAME(fold_tile)(LG_FOLD_SCALED, t, sums, scales);
  EACH_TOTAL {
    V again = means ? NAME(boosted_mean)(sums[v], (T)t->length) : sums[v] / UNBOOST;
    totals[v] = v_select(NAME(not_finite)(totals[v]), again, totals[v]);
  }
}

LG_INLINE void NAME(sums)(bool means, const tile *t, V *totals, V *spare) {
  NAME(fold_tile)(LG_FOLD_SUM, t, totals, NULL);
  const T length = (T)t->length;
  if (length == 0) EACH_TOTAL totals[v] = v_splat(0); // and not -0
  IV overflowed = {0};
  EACH_TOTAL {
    if (means) totals[v] /= length;
    overflowed |= NAME(not_finite)(totals[v]);
  }
  if (v_any(overflowed)) NAME(redo_overflows)(means, t, totals, spare);
}

// Lines with a partial product out of range are multiplied again, with an exponent that has no bounds.
LG_INLINE void NAME(products)(const tile *t, V *totals) {
  NAME(fold_tile)(LG_FOLD_PRODUCT, t, totals, NULL);
  EACH_TOTAL {
    if (!v_any(NAME(not_finite)(totals[v]))) continue;
    for (size_t lane = 0; lane < lg_min_size(LANES, t->lines); lane++) {
      size_t first = (NAME(first_line)(t, v) + lane) * (t->inner == 1 ? t->length : 1);
      lg_line line = {BITS == 32 ? LG_FLOAT32 : LG_FLOAT64, first, t->inner, t->length};
      if (!isfinite(totals[v][lane])) totals[v][lane] = (T)lg_line_product(t->in, line);
    }
  }
}

// Squares overflow and underflow long before the norm does. Lines where they did are summed again, scaled.
LG_INLINE void NAME(norms)(const tile *t, V *totals, V *scales) {
  const T scale = BY_WIDTH(0x1p90, 0x1p600);
  bool again = false;
  EACH_TOTAL scales[v] = v_splat(1);
  NAME(fold_tile)(LG_FOLD_SQUARES, t, totals, scales);
  EACH_TOTAL {
    scales[v] = v_select(totals[v] < BY_WIDTH(0x1p-80, 0x1p-900), v_splat(scale), scales[v]);
    scales[v] = v_select(totals[v] == (T)INFINITY, v_splat(1 / scale), scales[v]);
    again |= v_any(scales[v] != 1);
  }
  if (again) NAME(fold_tile)(LG_FOLD_SQUARES, t, totals, scales);
  EACH_TOTAL totals[v] = v_sqrt(v_abs(totals[v])) / scales[v];
}

LG_INLINE void NAME(log_sum_exps)(const tile *t, V *totals, V *peaks) {
  NAME(extremes)(true, t, peaks, totals);
  NAME(fold_tile)(LG_FOLD_EXP, t, totals, peaks);
  // A peak that is not finite is the answer.
  EACH_TOTAL totals[v] = peaks[v] + v_keep(v_abs(peaks[v]) < (T)INFINITY, NAME(lg_log_boosted)(totals[v]));
}

#endif

static void NAME(reduce_tile)(lg_reduction reduction, void *out, const tile *t) {
  V totals[TILE_VECTORS], parameters[TILE_VECTORS];
  switch (reduction) {
  case LG_REDUCE_MAX:
  case LG_REDUCE_MIN: NAME(extremes)(reduction == LG_REDUCE_MAX, t, totals, parameters); break;
  case LG_REDUCE_ARG_MAX:
  case LG_REDUCE_ARG_MIN:
    NAME(extremes)(reduction == LG_REDUCE_ARG_MAX, t, totals, parameters);
    NAME(locate)(out, t, totals);
    return;
#if IS_FLOAT
  case LG_REDUCE_NORM: NAME(norms)(t, totals, parameters); break;
  case LG_REDUCE_LOG_SUM_EXP: NAME(log_sum_exps)(t, totals, parameters); break;
  case LG_REDUCE_PROD: NAME(products)(t, totals); break;
  default: NAME(sums)(reduction == LG_REDUCE_MEAN, t, totals, parameters);
#else
  default: NAME(fold_tile)(reduction == LG_REDUCE_PROD ? LG_FOLD_PRODUCT : LG_FOLD_SUM, t, totals, NULL);
#endif
  }
  size_t last = NAME(vector_count)(t) - 1;
  for (size_t v = 0; v < last; v++) v_store((T *)out + v * LANES, totals[v]);
  NAME(store_some)((T *)out + NAME(first_line)(t, last), totals[last], t->lines);
}
