// Arithmetic in which integers wrap and NaN propagates.

#if IS_FLOAT

LG_INLINE V NAME(plus)(V a, V b) {
  return a + b;
}

LG_INLINE V NAME(minus)(V a, V b) {
  return a - b;
}

LG_INLINE V NAME(times)(V a, V b) {
  return a * b;
}

// Each order keeps one side's NaN or -0, and so does the union of their bits.
LG_INLINE V NAME(least)(V a, V b) {
  return v_or(v_pmin(a, b), v_pmin(b, a));
}

LG_INLINE V NAME(greatest)(V a, V b) {
  V sign = HELD(-0.0);
  return v_xor(NAME(least)(v_xor(a, sign), v_xor(b, sign)), sign);
}

// Set in the lanes that hold an infinity or a NaN.
LG_INLINE IV NAME(not_finite)(V x) {
  return x * 0 != 0;
}

// A sum that overflowed is taken again, of terms times UNBOOST. This scales back such a sum, over `count`.
// Only rounding can take a mean of finite numbers past the largest.
LG_INLINE V NAME(boosted_mean)(V sum, T count) {
  V mean = sum / count;
  V largest = v_splat(BY_WIDTH(FLT_MAX, DBL_MAX) * UNBOOST);
  return v_select(NAME(not_finite)(mean), mean, v_pmax(v_pmin(mean, largest), -largest)) / UNBOOST;
}

#else

LG_INLINE V NAME(plus)(V a, V b) {
  return (V)((UV)a + (UV)b);
}

LG_INLINE V NAME(minus)(V a, V b) {
  return (V)((UV)a - (UV)b);
}

LG_INLINE V NAME(times)(V a, V b) {
  return (V)((UV)a * (UV)b);
}

LG_INLINE V NAME(least)(V a, V b) {
  return v_select(a < b, a, b);
}

LG_INLINE V NAME(greatest)(V a, V b) {
  return v_select(a > b, a, b);
}

#endif
