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

// Whether x^y is found by multiplying: y is whole or a half, and takes at most four roundings in x's own
// dtype.
LG_INLINE bool NAME(is_short)(T y) {
  return y >= -4 && y <= 5 && (T)(int)(2 * y) == 2 * y && y != (T)-3.5 && y != (T)4.5;
}

// Float32 has float64 to round in, and can go much further. Float64 goes a little further in two parts.
LG_INLINE bool NAME(is_simple)(T y) {
  if (BITS == 32) return y >= -64 && y <= 64 && (T)(int)(2 * y) == 2 * y;
  return NAME(is_short)(y) || (y > 0 && y <= 10 && (T)(int)y == y);
}

// Unlike sqrt(), pow() takes -0 and -Infinity to a half as it takes 0 and Infinity.
LG_INLINE V NAME(base_of_root)(V x) {
  return v_xor(x + 0, v_keep(x == HELD(-INFINITY), HELD(-0.0)));
}

// Each step moves towards the result, so none leaves the range before it does.
LG_NOINLINE void NAME(short_powers)(T *out, const T *in, T y, size_t count) {
  enum { VECTORS = 4 };
  const int halves = (int)(2 * y), steps = abs(halves) / 2;
  for (size_t i = 0; i < count; i += (size_t)VECTORS * LANES) {
    V x[VECTORS], result[VECTORS];
    UNROLLED(k, VECTORS) x[k] = v_load(in + i + k * LANES);
    UNROLLED(k, VECTORS) result[k] = HELD(1);
    if (halves % 2) {
      UNROLLED(k, VECTORS) x[k] = NAME(base_of_root)(x[k]);
      UNROLLED(k, VECTORS) result[k] = v_sqrt(x[k]);
      if (halves < 0) UNROLLED(k, VECTORS) result[k] = HELD(1) / result[k];
    }
    for (int step = 0; halves > 0 && step < steps; step++) UNROLLED(k, VECTORS) result[k] *= x[k];
    for (int step = 0; halves < 0 && step < steps; step++) UNROLLED(k, VECTORS) result[k] /= x[k];
    UNROLLED(k, VECTORS) v_store(out + i + k * LANES, result[k]);
  }
}

#if BITS == 32
// By repeated squaring, in float64.
LG_NOINLINE void NAME(long_powers)(float *out, const float *in, float y, size_t count) {
  const int halves = (int)(2 * y);
  for (size_t i = 0; i < count; i += (size_t)2 * LANES) {
    f64x2 factor[4], result[4];
    UNROLLED(k, 2) {
      V x = v_load(in + i + k * LANES);
      if (halves % 2) x = NAME(base_of_root)(x);
      factor[2 * k] = widen_low(x);
      factor[2 * k + 1] = widen_high(x);
    }
    UNROLLED(k, 4) result[k] = (f64x2){1, 1};
    if (halves % 2) UNROLLED(k, 4) result[k] = v_sqrt(factor[k]);
    for (int bits = abs(halves) / 2;; bits /= 2) {
      if (bits % 2) UNROLLED(k, 4) result[k] *= factor[k];
      if (bits < 2) break;
      UNROLLED(k, 4) factor[k] *= factor[k];
    }
    if (halves < 0) UNROLLED(k, 4) result[k] = 1 / result[k];
    UNROLLED(k, 2) v_store(out + i + k * LANES, narrow_pairs(result[2 * k], result[2 * k + 1]));
  }
}
#else
// By repeated squaring of x = head + tail. The head has so few bits that its power is exact, and all the
// roundings fall on the much smaller rest.
LG_NOINLINE void NAME(long_powers)(T *out, const T *in, T y, size_t count) {
  enum { VECTORS = 2 };
  const int n = (int)y;
  const uint64_t head_bits = UINT64_MAX << (53 - 53 / n);
  for (size_t i = 0; i < count; i += (size_t)VECTORS * LANES) {
    V x[VECTORS], head[VECTORS], exact[VECTORS], rest[VECTORS];
    UNROLLED(k, VECTORS) x[k] = v_load(in + i + k * LANES);
    UNROLLED(k, VECTORS) exact[k] = head[k] = (V)((UV)x[k] & head_bits);
    UNROLLED(k, VECTORS) rest[k] = x[k] - head[k];
    for (int bit = n < 8 ? 2 : 4; bit; bit /= 2) {
      UNROLLED(k, VECTORS) rest[k] *= exact[k] + exact[k] + rest[k];
      UNROLLED(k, VECTORS) exact[k] *= exact[k];
      if (!(n & bit)) continue;
      UNROLLED(k, VECTORS) rest[k] = rest[k] * x[k] + exact[k] * (x[k] - head[k]);
      UNROLLED(k, VECTORS) exact[k] *= head[k];
    }
    UNROLLED(k, VECTORS) {
      // The sum would lose the sign of a zero, and may be NaN in place of an infinity.
      V sum = exact[k] + rest[k];
      v_store(out + i + k * LANES, v_select(v_abs(sum) > 0, sum, exact[k] * v_abs(x[k])));
    }
  }
}
#endif

static void NAME(simple_powers)(T *out, const T *in, T y, size_t count) {
  if (NAME(is_short)(y)) NAME(short_powers)(out, in, y, count);
  else NAME(long_powers)(out, in, y, count);
}

LG_INLINE bool NAME(all_equal)(const T *y, size_t count) {
  IV differs = {0};
  V first = v_splat(y[0]);
  for (size_t i = 0; i < count; i += (size_t)4 * LANES) {
    UNROLLED(k, 4) differs |= v_load(y + i + k * LANES) != first;
  }
  return !v_any(differs);
}

// One group of lanes. An element's own exponent chooses its method, so its neighbours change no bit.
LG_INLINE void NAME(mixed_powers)(T *out, const T *x, const T *y, bool may_be_simple) {
  T results[LG_LANE_GROUP], simple[LG_LANE_GROUP];
  unsigned pending = 0;
  for (int i = 0; may_be_simple && i < LG_LANE_GROUP; i++) pending |= (unsigned)NAME(is_simple)(y[i]) << i;
  for (int i = 0; i < LG_LANE_GROUP; i += LANES) {
    if (~pending >> i & ((1U << LANES) - 1))
      v_store(results + i, NAME(any_power)(v_load(x + i), v_load(y + i)));
  }
  while (pending) {
    T exponent = y[__builtin_ctz(pending)];
    NAME(simple_powers)(simple, x, exponent, LG_LANE_GROUP);
    for (unsigned rest = pending; rest; rest &= rest - 1) {
      int i = __builtin_ctz(rest);
      if (y[i] != exponent) continue;
      results[i] = simple[i];
      pending ^= 1U << i;
    }
  }
  for (int i = 0; i < LG_LANE_GROUP; i += LANES) v_store(out + i, v_load(results + i));
}

KERNEL(NAME(pow_lanes)) {
  const T *x = a, *y = b;
  bool one_exponent = count && NAME(all_equal)(y, count);
  if (one_exponent && NAME(is_simple)(y[0])) {
    NAME(simple_powers)(out, x, y[0], count);
    return;
  }
  for (size_t i = 0; i < count; i += LG_LANE_GROUP)
    NAME(mixed_powers)((T *)out + i, x + i, y + i, !one_exponent);
}

#else

// By repeated squaring, which wraps around as products do.
KERNEL(NAME(pow_lanes)) {
  enum { VECTORS = 4 };
  for (size_t i = 0; i < count; i += (size_t)VECTORS * LANES) {
    UV factor[VECTORS], bits[VECTORS], result[VECTORS];
    UNROLLED(k, VECTORS) {
      V y = v_load((const T *)b + i + k * LANES);
      factor[k] = (UV)v_load((const T *)a + i + k * LANES);
      bits[k] = (UV)(y & (y > 0));
      result[k] = 1 + ((factor[k] - 1) & -(bits[k] & 1));
    }
    while (v_any((IV)((bits[0] | bits[1] | bits[2] | bits[3]) >> 1))) {
      UNROLLED(k, VECTORS) {
        bits[k] >>= 1;
        factor[k] *= factor[k];
        result[k] *= 1 + ((factor[k] - 1) & -(bits[k] & 1));
      }
    }
    UNROLLED(k, VECTORS) v_store((T *)out + i + k * LANES, result[k]);
  }
}

#endif
