// Powers, as exp(y log(x)). The exponential turns an absolute error in that product into a relative one, so
// the product is computed with more digits than the result has. A power that a float can hold comes out
// exact. The small whole and half exponents that most programs use need no logarithm, and are multiplied out.
#include <stdlib.h>

#include "kernels/elementwise/lane_loop.h"
#include "kernels/simd/vector_math.h"

// The unrounded sum of two doubles.
typedef struct wide {
  f64x2 high;
  f64x2 low;
} wide;

// Needs |a| >= |b|, or a = 0.
LG_INLINE wide exact_sum(f64x2 a, f64x2 b) {
  f64x2 sum = a + b;
  return (wide){sum, a - sum + b};
}

// 26 bits, so that the product of two such halves is exact.
LG_INLINE f64x2 leading_half(f64x2 x) {
  return (f64x2)((u64x2)x >> 27 << 27);
}

LG_INLINE wide wide_product(f64x2 a, f64x2 b) {
  f64x2 a_high = leading_half(a), b_high = leading_half(b);
  f64x2 product = a * b;
  return (wide){product, a_high * b_high - product + a_high * (b - b_high) + (a - a_high) * b};
}

// n ln(2) + 2s + 2s^3 / 3 + ..., where x = 2^n m and s = (m - 1) / (m + 1). Good to about 63 bits.
LG_INLINE wide wide_log(f64x2 x) {
  f64x2 n;
  f64x2 f = split_exponent_f64(x, &n) - 1;
  wide divisor = exact_sum((f64x2){2, 2}, f);
  f64x2 s = f / divisor.high;
  wide back = wide_product(s, divisor.high);
  f64x2 s_low = (f - back.high - back.low - s * divisor.low) / divisor.high;

  wide square = wide_product(s, s);
  wide cube = wide_product(square.high, s);
  f64x2 third = leading_half(cube.high * (1.0 / 3));
  f64x2 third_low = (cube.high - 3 * third + (cube.low + square.low * s)) * (1.0 / 3);
  f64x2 tail = polynomial_f64(pow_terms_f64, sizeof pow_terms_f64 / sizeof(double), square.high);

  wide series = exact_sum(s + s, third + third);
  wide sum = exact_sum(n * ln2_f64[0], series.high);
  f64x2 small = 2 * (third_low + s_low / (1 - square.high)) + n * ln2_f64[1] + series.low + sum.low;
  return exact_sum(sum.high, small + cube.high * square.high * tail);
}

LG_INLINE f64x2 wide_exp(wide x) {
  const double rounder = 0x1.8p52 + 2 * 1023;
  f64x2 clamped = clamp_exponent_f64(x.high);
  f64x2 rounded = clamped * (1 / LN2) + rounder;
  f64x2 n = rounded - rounder;
  wide r = exact_sum(clamped - n * ln2_f64[0], v_keep(clamped == x.high, x.low) - n * ln2_f64[1]);
  // exp(r) = 1 + r + r c / (2 - c), summed so that only the last addition rounds noticeably.
  f64x2 c = r.high - exp_curve_f64(r.high);
  wide line = exact_sum((f64x2){1, 1}, r.high);
  return scale_widely_f64(line.high + (line.low + r.low * line.high + r.high * c / (2 - c)), rounded);
}

LG_INLINE f64x2 positive_power_f64(f64x2 x, f64x2 y) {
  wide logarithm = wide_log(x);
  // The logarithms of 0, infinity and NaN.
  f64x2 special = v_select(x == 0, -INFINITY - (f64x2){0}, x);
  wide product = wide_product(y, v_select((x > 0) & (x < INFINITY), logarithm.high, special));
  return wide_exp((wide){product.high, product.low + y * logarithm.low});
}

LG_NOINLINE f64x2 rough_power(f64x2 x, f64x2 y) {
  return exp_f64(y * log_f64(x));
}

LG_INLINE f32x4 positive_power_f32(f32x4 x, f32x4 y) {
  return narrow_pairs(rough_power(widen_low(x), widen_low(y)), rough_power(widen_high(x), widen_high(y)));
}

#define LG_TEMPLATE "kernels/elementwise/pow.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

lg_lanes_table lg_lanes_pow = {FOR_NUMBERS(pow)};
