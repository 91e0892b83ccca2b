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
  return -NAME(least)(-a, -b);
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
