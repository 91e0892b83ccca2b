// Sine, cosine and tangent. An angle is written as n pi / 2 + r, with |r| <= pi / 4, and only n modulo 4
// matters. Near a multiple of pi / 2 most digits cancel, so the reduction needs far more of pi than a float
// holds.
#include "kernels/elementwise/lane_loop.h"
#include "kernels/simd/vector_math.h"

enum { WINDOW_WORDS = 6 };

typedef struct angle {
  double rest;
  uint32_t quadrant;
} angle;

static uint32_t digits_at(int bit) {
  uint64_t pair = (uint64_t)two_over_pi[bit / 32] << 32 | two_over_pi[bit / 32 + 1];
  return (uint32_t)(pair >> (32 - bit % 32));
}

// Payne and Hanek's reduction. x is a whole number times a power of two, so in x * 2 / pi the leading digits
// of 2 / pi add only multiples of 4, and the far ones add nearly nothing. A window of 192 digits is enough.
LG_NOINLINE angle reduce_huge(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  int exponent = (int)(bits >> 52) - 1075;
  uint32_t factors[2] = {(uint32_t)bits, ((uint32_t)(bits >> 32) & 0xfffff) | 0x100000};

  // The low word is first. The top two bits count quadrants, and the others are the fraction of one.
  uint32_t product[WINDOW_WORDS] = {0};
  for (int half = 0; half < 2; half++) {
    uint64_t carry = 0;
    for (int word = 0; word + half < WINDOW_WORDS; word++) {
      uint32_t digits = digits_at(exponent + 62 + 32 * (WINDOW_WORDS - 1 - word));
      carry += (uint64_t)factors[half] * digits + product[word + half];
      product[word + half] = (uint32_t)carry;
      carry >>= 32;
    }
  }

  // Past half a quadrant, measure back from the next one.
  uint32_t top = product[WINDOW_WORDS - 1];
  uint32_t flip = top >> 29 & 1 ? UINT32_MAX : 0;
  double fraction = 0;
  for (int word = 0; word < WINDOW_WORDS - 1; word++) {
    fraction = (fraction + (product[word] ^ flip)) * 0x1p-32;
  }
  fraction = (fraction + ((top ^ flip) & 0x3fffffff)) * 0x1p-30;
  return (angle){(flip ? -fraction : fraction) * (half_pi[0] + half_pi[1]), (top >> 30) - flip};
}

// Takes x >= 0. Infinity becomes NaN.
LG_INLINE f64x2 reduce_angle_f64(f64x2 x, u64x2 *quadrant) {
  f64x2 rounded = x * (1 / (half_pi[0] + half_pi[1])) + 0x1.8p52;
  f64x2 n = rounded - 0x1.8p52;
  f64x2 rest = x - n * half_pi[0] - n * half_pi[1] - n * half_pi[2] - n * half_pi[3];
  *quadrant = (u64x2)rounded;
  if (!v_any(x > 0x1p20)) return rest;
#pragma GCC unroll 2
  for (int lane = 0; lane < 2; lane++) {
    if (x[lane] > 0x1p20 && x[lane] < INFINITY) {
      angle exact = reduce_huge(x[lane]);
      rest[lane] = exact.rest;
      (*quadrant)[lane] = exact.quadrant;
    }
  }
  return rest;
}

LG_INLINE f32x4 reduce_angle_f32(f32x4 x, u32x4 *quadrant) {
  u64x2 low, high;
  f32x4 rest = narrow_pairs(reduce_angle_f64(widen_low(x), &low), reduce_angle_f64(widen_high(x), &high));
  *quadrant = v_shuffle((u32x4)low, (u32x4)high, 0, 2, 4, 6);
  return rest;
}

#define LG_TEMPLATE "kernels/elementwise/trig.inc"
#include "kernels/simd/each_dtype.h"

lg_lanes_table lg_lanes_sin = {FOR_FLOATS(sin)};
lg_lanes_table lg_lanes_cos = {FOR_FLOATS(cos)};

// tan(r) = r / (r cot(r)), and a quarter turn on it is minus the reciprocal.
static f64x2 tangent(f64x2 x, UNUSED f64x2 y) {
  u64x2 quadrant;
  f64x2 r = reduce_angle_f64(v_abs(x), &quadrant);
  f64x2 d = 1 + r * r * polynomial_f64(cot_terms_f64, sizeof cot_terms_f64 / sizeof(double), r * r);
  u64x2 turned = -(quadrant & 1);
  return v_xor(v_select(turned, -d, r) / v_select(turned, r, d), v_xor(x, v_abs(x)));
}

WIDE_TABLE(tan, 1, tangent);
