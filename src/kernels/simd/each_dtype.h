// Includes the file LG_TEMPLATE once for each float dtype, and for each integer dtype too if
// LG_TEMPLATE_INTEGERS is defined:
//
//   #define LG_TEMPLATE "kernels/example.inc"
//   #include "kernels/simd/each_dtype.h"
//
// The template is ordinary C, written with these names:
//
//   T, V, LANES          the element type, its vector, and the elements in a vector
//   BITS, IS_FLOAT       32 or 64, and 1 or 0, for #if
//   IV, UV               the signed and unsigned integer vectors with lanes of that width
//   NAME(f)              f_f32, f_f64, f_i32 or f_i64
//   v_load(p), v_store(p, v), v_splat(x)
//   UNROLLED(i, count)   a loop over a constant count, written out in full
#include "kernels/simd/simd.h"

#ifndef LANES
#define LANES (128 / BITS)
#define UNROLLED(index, count) _Pragma("GCC unroll 32") for (size_t index = 0; (index) < (count); (index)++)
#define v_load(from) ((V)load_bytes(from))
#define v_store(to, vector) store_bytes(to, (u8x16)(vector))
// Subtracting zero, unlike adding it, keeps a -0.
#define v_splat(x) ((T)(x) - (V){0})
#endif

#define BITS 32
#define IV i32x4
#define UV u32x4

#define IS_FLOAT 1
#define T float
#define V f32x4
#define NAME(name) name##_f32
#include LG_TEMPLATE
#undef IS_FLOAT
#undef T
#undef V
#undef NAME

#ifdef LG_TEMPLATE_INTEGERS
#define IS_FLOAT 0
#define T int32_t
#define V i32x4
#define NAME(name) name##_i32
#include LG_TEMPLATE
#undef IS_FLOAT
#undef T
#undef V
#undef NAME
#endif

#undef BITS
#undef IV
#undef UV
#define BITS 64
#define IV i64x2
#define UV u64x2

#define IS_FLOAT 1
#define T double
#define V f64x2
#define NAME(name) name##_f64
#include LG_TEMPLATE
#undef IS_FLOAT
#undef T
#undef V
#undef NAME

#ifdef LG_TEMPLATE_INTEGERS
#define IS_FLOAT 0
#define T int64_t
#define V i64x2
#define NAME(name) name##_i64
#include LG_TEMPLATE
#undef IS_FLOAT
#undef T
#undef V
#undef NAME
#endif

#undef BITS
#undef IV
#undef UV
#undef LG_TEMPLATE
#undef LG_TEMPLATE_INTEGERS
