// The inverse trigonometric functions. Each is the angle of a point, so one polynomial serves them all.
#include "kernels/elementwise/lane_loop.h"
#include "kernels/simd/vector_math.h"

static const double QUARTER_PI = 0.78539816339744830962;

// The point is mirrored into the first eighth of a turn. From a slope of 1/2 on, its angle is measured from
// the diagonal, where the polynomial's argument is small again.
LG_NOINLINE f64x2 angle_of(f64x2 y, f64x2 x) {
  f64x2 across = v_abs(x), up = v_abs(y);
  i64x2 steep = up > across;
  f64x2 small = v_select(steep, across, up), large = v_select(steep, up, across);
  i64x2 near_diagonal = ((small > large - small) | (small == large)) & (large > 0);
  f64x2 shrink = v_select(large > 1, ((f64x2){0.5, 0.5}), ((f64x2){1, 1})); // so that the sum is finite
  f64x2 rise = v_select(near_diagonal, (small - large) * shrink, small);
  f64x2 run = v_select(near_diagonal, small * shrink + large * shrink, large);
  f64x2 t = v_clear(small == large, rise / run); // two zeros or two infinities have an angle too
  f64x2 curve = polynomial_f64(atan_terms_f64, sizeof atan_terms_f64 / sizeof(double), t * t);
  f64x2 angle = v_keep(near_diagonal, ((f64x2){QUARTER_PI, QUARTER_PI})) + (t + t * (t * t * curve));
  angle = v_select(steep, 2 * QUARTER_PI - angle, angle);
  angle = v_select((i64x2)x < 0, 4 * QUARTER_PI - angle, angle);
  return v_or(angle, v_xor(y, up));
}

// sqrt(1 - x^2). Near 1 the square would lose the digits that the difference is made of.
LG_INLINE f64x2 other_leg(f64x2 x) {
  return v_sqrt(v_select(x * x < 0.5, 1 - x * x, (1 - x) * (1 + x)));
}

static f64x2 arc_sine(f64x2 x, UNUSED f64x2 y) {
  return angle_of(x, other_leg(x));
}

static f64x2 arc_cosine(f64x2 x, UNUSED f64x2 y) {
  return angle_of(other_leg(x), x);
}

static f64x2 arc_tangent(f64x2 x, UNUSED f64x2 y) {
  return angle_of(x, (f64x2){1, 1});
}

WIDE_TABLE(asin, 1, arc_sine);
WIDE_TABLE(acos, 1, arc_cosine);
WIDE_TABLE(atan, 1, arc_tangent);
WIDE_TABLE(atan2, 2, angle_of);
