// The lane kernels of plain arithmetic.
#include "kernels/elementwise/lane_loop.h"
#include "kernels/simd/vector_math.h"

#define LG_TEMPLATE "kernels/elementwise/arithmetic.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

// Adding a zero with the sign of `low` settles a tie of zeros as greatest() does.
KERNEL(clip_between_numbers) {
  const f32x4 low = (f32x4)load_bytes(b), high = (f32x4)load_bytes(c), zero = v_xor(low, v_abs(low));
  if (isnan(low[0]) || isnan(high[0]) || high[0] == 0) {
    clip_lanes_f32(out, a, b, c, count);
    return;
  }
  for (size_t i = 0; i < count * sizeof(float); i += 4 * sizeof(f32x4)) {
    const char *from = (const char *)a + i;
    char *to = (char *)out + i;
    LG_OPAQUE(from);
    LG_OPAQUE(to);
    UNROLLED(k, 4) {
      f32x4 x = (f32x4)load_bytes(from + k * sizeof x);
      v_store(to + k * sizeof x, v_pmin(v_pmax(x, low) + zero, high));
    }
  }
}

const lg_lanes lg_clip_between_numbers = clip_between_numbers;

KERNEL(either) {
  lg_lanes_logical_or[LG_BOOL](out, a, b, c, count);
}

KERNEL(both) {
  lg_lanes_logical_and[LG_BOOL](out, a, b, c, count);
}

lg_lanes_table lg_lanes_add = {FOR_NUMBERS(add)};
lg_lanes_table lg_lanes_subtract = {FOR_NUMBERS(subtract)};
lg_lanes_table lg_lanes_multiply = {FOR_NUMBERS(multiply)};
lg_lanes_table lg_lanes_square = {FOR_NUMBERS(square)};
lg_lanes_table lg_lanes_clip = {FOR_NUMBERS(clip)};
lg_lanes_table lg_lanes_step = {FOR_NUMBERS(step)};
lg_lanes_table lg_lanes_negative = {FOR_NUMBERS(negative)};
lg_lanes_table lg_lanes_abs = {FOR_NUMBERS(abs)};
lg_lanes_table lg_lanes_sign = {FOR_NUMBERS(sign)};
lg_lanes_table lg_lanes_floor = {FOR_NUMBERS(floor)};
lg_lanes_table lg_lanes_round = {FOR_FLOATS(round), FOR_INTEGERS(floor)};
lg_lanes_table lg_lanes_relu = {FOR_NUMBERS(relu)};
lg_lanes_table lg_lanes_mod = {FOR_NUMBERS(mod)};
lg_lanes_table lg_lanes_floor_divide = {FOR_NUMBERS(floor_divide)};
lg_lanes_table lg_lanes_maximum = {FOR_NUMBERS(maximum), [LG_BOOL] = either};
lg_lanes_table lg_lanes_minimum = {FOR_NUMBERS(minimum), [LG_BOOL] = both};
lg_lanes_table lg_lanes_divide = {FOR_FLOATS(divide)};
lg_lanes_table lg_lanes_reciprocal = {FOR_FLOATS(reciprocal)};
lg_lanes_table lg_lanes_sqrt = {FOR_FLOATS(sqrt)};
lg_lanes_table lg_lanes_leaky_relu = {FOR_FLOATS(leaky_relu)};
lg_lanes_table lg_lanes_mask = {FOR_FLOATS(mask)};
lg_lanes_table lg_lanes_dropout = {FOR_FLOATS(dropout)};
lg_lanes_table lg_lanes_add_flushing = {FOR_FLOATS(add_flushing)};
