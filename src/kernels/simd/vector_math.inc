// The exponential, the logarithm, and the functions built on them.

LG_INLINE V NAME(polynomial)(const T *terms, size_t count, V x) {
  V sum = HELD(terms[0]);
#pragma GCC unroll 32
  for (size_t i = 1; i < count; i++) sum = sum * x + HELD(terms[i]);
  return sum;
}

// 2^n, from ROUNDER + EXPONENT_BIAS + n. Just outside the normal range it gives 0 and infinity.
LG_INLINE V NAME(power_of_two)(V rounded) {
  return (V)((UV)rounded << FRACTION_BITS);
}

// x - n ln(2). With ln(2) in one piece, exp(87) would be 60 ulp off in float32.
LG_INLINE V NAME(minus_ln2_times)(V x, V n) {
  return x - n * HELD(NAME(ln2)[0]) - n * HELD(NAME(ln2)[1]);
}

// exp(r) = (d + r) / (d - r), where d = r coth(r / 2) is even and nearly flat: for |r| <= ln(2) / 2 it takes
// half the terms that exp(r) itself would. This returns d - 2.
LG_INLINE V NAME(exp_curve)(V r) {
  V square = r * r;
  return square * POLYNOMIAL(exp_terms, square);
}

LG_INLINE V NAME(exp_near_zero)(V r) {
  return HELD(1) + (r + r) / (HELD(2) - r + NAME(exp_curve)(r));
}

// x 2^n, from ROUNDER + 2 EXPONENT_BIAS + n. Two factors reach the subnormals, which one could not.
LG_INLINE V NAME(scale_widely)(V x, V rounded) {
  UV first = (UV)rounded >> 1 << FRACTION_BITS;
  return x * (V)first * (V)(((UV)rounded << FRACTION_BITS) - first);
}

LG_INLINE V NAME(clamp_exponent)(V x) {
  return v_pmin(v_pmax(x, HELD(BY_WIDTH(-110, -750))), HELD(BY_WIDTH(90, 710)));
}

// exp(x) = 2^n exp(r), where x = n ln(2) + r.
LG_INLINE V NAME(exp)(V x) {
  V rounder = HELD(ROUNDER + 2 * EXPONENT_BIAS);
  x = NAME(clamp_exponent)(x);
  V rounded = x * HELD(1 / LN2) + rounder;
  return NAME(scale_widely)(NAME(exp_near_zero)(NAME(minus_ln2_times)(x, rounded - rounder)), rounded);
}

// 2^BOOST_BITS exp(x + extra), for x <= 0 and a small `extra`.
LG_INLINE V NAME(boosted_exp)(V x, V extra) {
  V rounder = HELD(ROUNDER + EXPONENT_BIAS + BOOST_BITS);
  x = v_pmax(x, HELD(-(EXPONENT_BIAS + BOOST_BITS) * LN2));
  V rounded = x * HELD(1 / LN2) + rounder;
  return NAME(exp_near_zero)(NAME(minus_ln2_times)(x, rounded - rounder) + extra) *
         NAME(power_of_two)(rounded);
}

// factor (exp(x) - 1) = factor 2^n (exp(r) - 1 + 1 - 2^-n). Near zero n is 0, so nothing cancels.
LG_INLINE V NAME(scaled_expm1)(V x, V factor) {
  V rounder = HELD(ROUNDER + 2 * EXPONENT_BIAS);
  V bounded = v_pmin(v_pmax(x, HELD(-40)), HELD(BY_WIDTH(90, 711)));
  V rounded = bounded * HELD(1 / LN2) + rounder;
  V r = NAME(minus_ln2_times)(bounded, rounded - rounder);
  V bend = r - NAME(exp_curve)(r);
  V rest = HELD(1) - NAME(power_of_two)(HELD(ROUNDER + EXPONENT_BIAS) - v_pmin(rounded - rounder, HELD(60)));
  V sum = rest + r + r * bend / (HELD(2) - bend);
  return v_or(NAME(scale_widely)(sum * factor, rounded), v_keep(HELD(-0.0), x));
}

// x sigmoid(x) = x / (1 + exp(-x)). Below zero both sides are multiplied by exp(x), so that nothing
// overflows.
LG_INLINE V NAME(silu)(V x) {
  V boosted = NAME(boosted_exp)(-v_abs(x), HELD(-0.0));
  V above = v_select(x < 0, v_pmax(x, HELD(-1000)) * boosted * HELD(UNBOOST), x);
  return above / (HELD(1) + boosted * HELD(UNBOOST));
}

// 1 / (1 + exp(-x)) = (d + r) / (d + r + 2^-n (d - r)), which shares the exponential's division.
// Both sides are scaled down, so that 2^-n is finite for as long as the result is above zero.
LG_INLINE V NAME(sigmoid)(V x) {
  V rounder = HELD(ROUNDER + EXPONENT_BIAS - BOOST_BITS);
  x = v_pmin(v_pmax(x, HELD(-(EXPONENT_BIAS + 1 + BOOST_BITS) * LN2)), HELD(40));
  V rounded = rounder - x * HELD(1 / LN2);
  V r = NAME(minus_ln2_times)(x, rounder - rounded);
  V d = HELD(2) + NAME(exp_curve)(r);
  V above = (d + r) * HELD(UNBOOST);
  return above / (above + NAME(power_of_two)(rounded) * (d - r));
}

// With |x| = n ln(2) / 2 + r and d = r coth(r), tanh|x| = (w + r) / (w + d) where w = (2^n - 1) (d + r) / 2.
// Near zero w vanishes, so nothing cancels.
LG_INLINE V NAME(tanh)(V x) {
  V rounder = HELD(ROUNDER + EXPONENT_BIAS - 1);
  V sign = v_keep(HELD(-0.0), x);
  V a = v_pmin(v_xor(x, sign), HELD(20));
  V rounded = a * HELD(2 / LN2) + rounder;
  V r = a - (rounded - rounder) * HELD(LN2 / 2);
  V square = r * r;
  V d = HELD(1) + square * POLYNOMIAL(tanh_terms, square);
  V w = (NAME(power_of_two)(rounded) - HELD(0.5)) * (d + r);
  return v_or((w + r) / (w + d), sign);
}

// Writes a positive x as 2^n m, with m between sqrt(1/2) and sqrt(2), and returns m.
LG_INLINE V NAME(split_exponent)(V x, V *n) {
  UV subnormal = (UV)(x < HELD(BY_WIDTH(0x1p-126, 0x1p-1022)));
  UV bits = (UV)v_select(subnormal, x * HELD(1 / UNBOOST), x);
  UV one = (UV)HELD(1);
  UV exponent = (bits + (one - (UV)HELD(SQRT2 / 2))) >> FRACTION_BITS;
  *n = (V)(exponent + (UV)HELD(ROUNDER) - (subnormal & BOOST_BITS)) - HELD(ROUNDER + EXPONENT_BIAS);
  return (V)(bits + one - (exponent << FRACTION_BITS));
}

// log(x) + extra. log(1 + f) = 2 atanh(s) with s = f / (2 + f), and 2s = f - s f keeps the largest term
// exact.
LG_INLINE V NAME(log_plus)(V x, V extra) {
  V n;
  V f = NAME(split_exponent)(x, &n) - HELD(1);
  V s = f / (HELD(2) + f);
  V square = s * s;
  V small = s * (square * POLYNOMIAL(log_terms, square) - f) + (n * HELD(NAME(ln2)[1]) + extra);
  V result = n * HELD(NAME(ln2)[0]) + (f + small);
  UV ordinary = (UV)((x > 0) & (x < HELD(INFINITY)));
  if (!v_any(~ordinary)) return result;
  return v_select(ordinary, result,
                  v_or(v_select(x == 0, v_splat(-INFINITY), x), x < 0)); // all ones is a NaN
}

LG_INLINE V NAME(log)(V x) {
  return NAME(log_plus)(x, v_splat(-0.0));
}

// What rounding 1 + x loses comes back through the logarithm's slope.
LG_INLINE V NAME(log1p)(V x) {
  V one = HELD(1), sum = one + x;
  return v_select(sum == one, x, NAME(log_plus)(sum, (x - (sum - one)) / sum));
}

// `factor` times the probability that a standard normal variable exceeds a, for a from 0 to 39.
LG_INLINE V NAME(normal_tail)(V a, V factor) {
  // The exponential would magnify the rounding of a^2, so the square of a's leading bits is kept apart.
  V high = (V)((UV)a >> (BITS == 32 ? 12 : 27) << (BITS == 32 ? 12 : 27));
  V bell = NAME(boosted_exp)(high * high * HELD(-0.5), (a - high) * (a + high) * HELD(-0.5));
  V inverse = HELD(1) / (a + HELD(4));
  return POLYNOMIAL(tail_terms, (a - HELD(4)) * inverse) * inverse * bell * factor * HELD(UNBOOST);
}

LG_INLINE V NAME(erf)(V x) {
  V a = v_abs(x);
  V result = a + a * POLYNOMIAL(erf_terms, a * a);
  if (v_any(a > 1)) {
    V tails = NAME(normal_tail)(v_pmin(a, v_splat(6)) * (T)SQRT2, v_splat(2));
    result = v_select(a > 1, 1 - tails, result);
  }
  return v_or(result, v_xor(x, a));
}

// x Phi(x) = relu(x) - |x| Phi(-|x|), which does not cancel in the negative tail as 1 + erf would.
LG_INLINE V NAME(gelu)(V x) {
  V a = v_pmin(v_abs(x), HELD(BY_WIDTH(15, 39)));
  return v_pmax(x, HELD(-0.0)) - NAME(normal_tail)(a, a);
}
