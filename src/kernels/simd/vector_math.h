// Arithmetic and elementary functions of one vector, for kernels to inline. They use only correctly rounded
// operations, lane by lane, so a result is the same in every lane and on every host.
#ifndef LG_KERNELS_SIMD_VECTOR_MATH_H
#define LG_KERNELS_SIMD_VECTOR_MATH_H

#include <float.h>

#include "kernels/simd/coefficients.h"
#include "kernels/simd/simd.h"

#define LN2 0.6931471805599453
#define SQRT2 1.4142135623730951

// V8 rebuilds a constant vector at each use, in three instructions. One that it cannot tell is constant stays
// in a register for the whole loop, so HELD() mixes in a zero that only the linker knows.
#ifdef __wasm_simd128__
__attribute__((weak)) const u8x16 lg_unseen_zero = {0};
#define HELD(x) v_or(v_splat(x), lg_unseen_zero)
#else
#define HELD(x) v_splat(x)
#endif

// These are for templates.
#define BY_WIDTH(for32, for64) ((T)(BITS == 32 ? (for32) : (for64)))
#define FRACTION_BITS (BITS == 32 ? 23 : 52)
#define EXPONENT_BIAS (BITS == 32 ? 127 : 1023)
// Adding this rounds a small float to a whole number, and leaves that number in the sum's low bits.
#define ROUNDER BY_WIDTH(0x1.8p23, 0x1.8p52)
#define SMALLEST_NORMAL BY_WIDTH(FLT_MIN, DBL_MIN)
#define POLYNOMIAL(terms, x) NAME(polynomial)(NAME(terms), sizeof NAME(terms) / sizeof(T), x)

// boosted_exp() is 2^BOOST_BITS times too large, which keeps the smallest results out of the subnormals.
enum { BOOST_BITS = 64 };
#define UNBOOST ((T)0x1p-64)

#define LG_TEMPLATE "kernels/simd/vector_arithmetic.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

#define LG_TEMPLATE "kernels/simd/vector_math.inc"
#include "kernels/simd/each_dtype.h"

#endif
