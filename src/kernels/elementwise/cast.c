// The lane kernels that convert between dtypes.
#include "kernels/elementwise/lane_loop.h"

#define CONVERT(name, source)                                                                                \
  KERNEL(NAME(name)) {                                                                                       \
    EACH_VECTOR {                                                                                            \
      source x __attribute__((vector_size(LANES * sizeof(source))));                                         \
      memcpy(&x, (const source *)a + i, sizeof x);                                                           \
      v_store((T *)out + i, __builtin_convertvector(x, V));                                                  \
    }                                                                                                        \
  }

// Bytes are copied because `out` may be the same memory as `a`, under another type.
#define SATURATE(name, source)                                                                               \
  KERNEL(NAME(name)) {                                                                                       \
    for (size_t i = 0; i < count; i++) {                                                                     \
      source x;                                                                                              \
      memcpy(&x, (const source *)a + i, sizeof x);                                                           \
      ((T *)out)[i] = NAME(saturate)(x);                                                                     \
    }                                                                                                        \
  }

#define LG_TEMPLATE "kernels/elementwise/cast.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

KERNEL(normalize_bools) {
  lg_lanes_logical_or[LG_BOOL](out, a, a, c, count);
}

#define CASTS_TO(target)                                                                                     \
  [LG_FLOAT32] = from_f32_##target, [LG_FLOAT64] = from_f64_##target, [LG_INT32] = from_i32_##target,        \
  [LG_INT64] = from_i64_##target, [LG_BOOL] = from_bool_##target

lg_lanes_table lg_lanes_cast[LG_DTYPE_COUNT] = {
    [LG_FLOAT32] = {CASTS_TO(f32)},
    [LG_FLOAT64] = {CASTS_TO(f64)},
    [LG_INT32] = {CASTS_TO(i32)},
    [LG_INT64] = {CASTS_TO(i64)},
    [LG_BOOL] = {FOR_NUMBERS(nonzero), [LG_BOOL] = normalize_bools},
};
