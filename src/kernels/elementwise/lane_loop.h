// Turns an expression of the vectors x, y and z into a lane kernel. For use in templates.
#ifndef LG_KERNELS_ELEMENTWISE_LANE_LOOP_H
#define LG_KERNELS_ELEMENTWISE_LANE_LOOP_H

#include "kernels/elementwise/lanes.h"
#include "kernels/simd/simd.h"

#define UNUSED __attribute__((unused))
#define KERNEL(name)                                                                                         \
  LG_NOINLINE void name(void *out, const void *a, UNUSED const void *b, UNUSED const void *c, size_t count)

#define EACH_VECTOR for (size_t i = 0; i < count; i += LANES)

// A turn of the loop computes `unroll` vectors before it stores any, so that their steps can overlap.
#define MAP(name, arity, unroll, expression)                                                                 \
  KERNEL(NAME(name##_lanes)) {                                                                               \
    for (size_t i = 0; i < count; i += (size_t)(unroll)*LANES) {                                             \
      V results[unroll];                                                                                     \
      UNROLLED(k, unroll) {                                                                                  \
        V x = v_load((const T *)a + i + k * LANES);                                                          \
        UNUSED V y = (arity) > 1 ? v_load((const T *)b + i + k * LANES) : x;                                 \
        UNUSED V z = (arity) > 2 ? v_load((const T *)c + i + k * LANES) : x;                                 \
        results[k] = (V)(expression);                                                                        \
      }                                                                                                      \
      UNROLLED(k, unroll) v_store((T *)out + i + k * LANES, results[k]);                                     \
    }                                                                                                        \
  }

// How far to unroll. Only what float32 training spends its time in is worth the bytes.
#define HOT (BITS == 32 && IS_FLOAT ? 4 : 1)
#define COLD 1

// For what no vector instruction helps with.
#define MAP_SCALARS(name, function)                                                                          \
  KERNEL(NAME(name##_lanes)) {                                                                               \
    for (size_t i = 0; i < count; i++) ((T *)out)[i] = function(((const T *)a)[i], ((const T *)b)[i]);       \
  }

// For functions that training seldom waits for. One float64 function of x and y serves both float types.
typedef f64x2 (*lg_wide_function)(f64x2 x, f64x2 y);
void lg_map_wide_f32(void *out, const void *a, const void *b, lg_wide_function function, size_t count);
void lg_map_wide_f64(void *out, const void *a, const void *b, lg_wide_function function, size_t count);

#define WIDE_TABLE(name, arity, function)                                                                    \
  KERNEL(name##_lanes_f32) {                                                                                 \
    lg_map_wide_f32(out, a, (arity) > 1 ? b : a, function, count);                                           \
  }                                                                                                          \
  KERNEL(name##_lanes_f64) {                                                                                 \
    lg_map_wide_f64(out, a, (arity) > 1 ? b : a, function, count);                                           \
  }                                                                                                          \
  lg_lanes_table lg_lanes_##name = {FOR_FLOATS(name)}

// The entries of a table.
#define FOR_FLOATS(name) [LG_FLOAT32] = name##_lanes_f32, [LG_FLOAT64] = name##_lanes_f64
#define FOR_INTEGERS(name) [LG_INT32] = name##_lanes_i32, [LG_INT64] = name##_lanes_i64
#define FOR_NUMBERS(name) FOR_FLOATS(name), FOR_INTEGERS(name)

#endif
