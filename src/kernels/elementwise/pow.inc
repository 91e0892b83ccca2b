#if IS_FLOAT

// The signs and special cases of C's pow().
LG_INLINE V NAME(any_power)(V x, V y) {
  V base = v_abs(x);
  V result = NAME(positive_power)(base, y);
  UV whole = (UV)(v_floor(y) == y);
  UV odd = whole & (UV)(v_floor(y * (T)0.5) != y * (T)0.5);
  UV undefined = (UV)((x < 0) & (base < (T)INFINITY)) & ~whole;
  result = v_select((base == 1) & (v_abs(y) == (T)INFINITY), base, result);
  result = v_or(v_or(result, v_keep(odd, v_xor(x, base))), undefined);
  return v_select((x == 1) | (y == 0), v_splat(1), result);
}

// Squared errors and their gradients are most of the powers in training, and need no logarithm.
LG_INLINE V NAME(power)(V x, V y) {
  UV easy = (UV)((y == 1) | (y == 2));
  V product = v_select(y == 2, x * x, x);
  return v_any(~easy) ? v_select(easy, product, NAME(any_power)(x, y)) : product;
}

MAP(pow, 2, COLD, NAME(power)(x, y))

#else

static T NAME(power)(T x, T y) {
  uint64_t result = 1;
  for (uint64_t factor = (uint64_t)x; y > 0; y >>= 1, factor *= factor) {
    if (y & 1) result *= factor;
  }
  return (T)result;
}

MAP_SCALARS(pow, NAME(power))

#endif
