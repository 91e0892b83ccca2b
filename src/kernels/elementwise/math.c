// The lane kernels built on the exponential and the logarithm.
#include "kernels/elementwise/lane_loop.h"
#include "kernels/simd/vector_math.h"

enum { LOSS_BLOCK = 128 };

#define LG_TEMPLATE "kernels/elementwise/math.inc"
#include "kernels/simd/each_dtype.h"

lg_lanes_table lg_lanes_exp = {FOR_FLOATS(exp)};
lg_lanes_table lg_lanes_sigmoid = {FOR_FLOATS(sigmoid)};
lg_lanes_table lg_lanes_tanh = {FOR_FLOATS(tanh)};
lg_lanes_table lg_lanes_log = {FOR_FLOATS(log)};
lg_lanes_table lg_lanes_log1p = {FOR_FLOATS(log1p)};
lg_lanes_table lg_lanes_erf = {FOR_FLOATS(erf)};
lg_lanes_table lg_lanes_gelu = {FOR_FLOATS(gelu)};
lg_lanes_table lg_lanes_softplus = {FOR_FLOATS(softplus)};
lg_lanes_table lg_lanes_sigmoid_cross_entropy = {FOR_FLOATS(sigmoid_cross_entropy)};
lg_lanes_table lg_lanes_silu = {FOR_FLOATS(silu)};
lg_lanes_table lg_lanes_expm1 = {FOR_FLOATS(expm1)};

// Both start from h = (exp|x| - 1) / 2, which is finite for as long as they are.
static f64x2 hyperbolic_sine(f64x2 x, UNUSED f64x2 y) {
  f64x2 h = expm1_times_f64(v_abs(x), 0.5);
  f64x2 rest = v_pmin(((f64x2){0.5, 0.5}), 0.5 * h / (h + 0.5));
  return v_select(h < 0x1p-30, x, v_or(h + rest, v_xor(x, v_abs(x))));
}

static f64x2 hyperbolic_cosine(f64x2 x, UNUSED f64x2 y) {
  f64x2 half = expm1_times_f64(v_abs(x), 0.5) + 0.5;
  return half + 0.25 / half;
}

WIDE_TABLE(sinh, 1, hyperbolic_sine);
WIDE_TABLE(cosh, 1, hyperbolic_cosine);
