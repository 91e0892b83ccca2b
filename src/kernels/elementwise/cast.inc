// Every cast to T, and the cast from T to bool.

#if IS_FLOAT
CONVERT(from_f32, float)
CONVERT(from_f64, double)
#else
// C leaves the conversion undefined outside the integer's range.
LG_INLINE T NAME(saturate)(double x) {
  const T largest = (T)(UINT64_MAX >> (65 - BITS));
  const T smallest = -largest - 1;
  if (fabs(x) < -(double)smallest) return (T)x;
  if (isnan(x)) return 0;
  return x < 0 ? smallest : largest;
}

SATURATE(from_f32, float)
SATURATE(from_f64, double)
#endif
CONVERT(from_i32, int32_t)
CONVERT(from_i64, int64_t)

KERNEL(NAME(from_bool)) {
  EACH_VECTOR v_store((T *)out + i, v_clear(load_falses((const uint8_t *)a + i, LANES), v_splat(1)));
}

KERNEL(NAME(nonzero_lanes)) {
  EACH_VECTOR store_bools((uint8_t *)out + i, (u8x16)(v_load((const T *)a + i) != 0), LANES);
}
