// The lane kernels that compare and choose. A bool is a byte: any but 0 reads as true, and true is written
// as 1.
#include "kernels/elementwise/lane_loop.h"

#define COMPARE(name, expression)                                                                            \
  KERNEL(NAME(name##_lanes)) {                                                                               \
    EACH_VECTOR {                                                                                            \
      V x = v_load((const T *)a + i);                                                                        \
      V y = v_load((const T *)b + i);                                                                        \
      store_bools((uint8_t *)out + i, (u8x16)(expression), LANES);                                           \
    }                                                                                                        \
  }

#define LG_TEMPLATE "kernels/elementwise/logic.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

LG_INLINE u8x16 truths(const void *bools, size_t index) {
  return (u8x16)(load_bytes((const uint8_t *)bools + index) != 0);
}

#define LOGIC(name, expression)                                                                              \
  KERNEL(name##_bools) {                                                                                     \
    for (size_t i = 0; i < count; i += sizeof(u8x16)) store_bytes((uint8_t *)out + i, (expression)&1);       \
  }

LOGIC(logical_and, truths(a, i) & truths(b, i))
LOGIC(logical_or, truths(a, i) | truths(b, i))
LOGIC(logical_not, ~truths(a, i))
LOGIC(equal, ~truths(a, i) ^ truths(b, i))
LOGIC(not_equal, truths(a, i) ^ truths(b, i))
LOGIC(less, ~truths(a, i) & truths(b, i))
LOGIC(less_equal, ~truths(a, i) | truths(b, i))
LOGIC(greater, truths(a, i) & ~truths(b, i))
LOGIC(greater_equal, truths(a, i) | ~truths(b, i))
LOGIC(is_nan, truths(a, i) & 0)
LOGIC(where, v_select(truths(a, i), truths(b, i), truths(c, i)))

#define FOR_BOOLS(name) [LG_BOOL] = name##_bools
#define FOR_ALL(name) FOR_NUMBERS(name), FOR_BOOLS(name)

lg_lanes_table lg_lanes_logical_and = {FOR_BOOLS(logical_and)};
lg_lanes_table lg_lanes_logical_or = {FOR_BOOLS(logical_or)};
lg_lanes_table lg_lanes_logical_not = {FOR_BOOLS(logical_not)};
lg_lanes_table lg_lanes_equal = {FOR_ALL(equal)};
lg_lanes_table lg_lanes_not_equal = {FOR_ALL(not_equal)};
lg_lanes_table lg_lanes_less = {FOR_ALL(less)};
lg_lanes_table lg_lanes_less_equal = {FOR_ALL(less_equal)};
lg_lanes_table lg_lanes_greater = {FOR_ALL(greater)};
lg_lanes_table lg_lanes_greater_equal = {FOR_ALL(greater_equal)};
lg_lanes_table lg_lanes_is_nan = {FOR_ALL(is_nan)};
lg_lanes_table lg_lanes_where = {FOR_ALL(where)};
