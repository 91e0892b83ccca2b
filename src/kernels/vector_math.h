// Arithmetic and elementary functions of one vector, for kernels to inline. They use only correctly rounded
// operations, lane by lane, so a result is the same in every lane and on every host.
#ifndef LG_KERNELS_VECTOR_MATH_H
#define LG_KERNELS_VECTOR_MATH_H

#include "kernels/coefficients.h"

#define LN2 0.6931471805599453
#define SQRT2 1.4142135623730951

// These are for templates.
#define BY_WIDTH(for32, for64) ((T)(BITS == 32 ? (for32) : (for64)))
#define FRACTION_BITS (BITS == 32 ? 23 : 52)
#define EXPONENT_BIAS (BITS == 32 ? 127 : 1023)
// Adding this rounds a small float to a whole number, and leaves that number in the sum's low bits.
#define ROUNDER BY_WIDTH(0x1.8p23, 0x1.8p52)
#define POLYNOMIAL(terms, x) NAME(polynomial)(NAME(terms), sizeof NAME(terms) / sizeof(T), x)

// boosted_exp() is 2^BOOST_BITS times too large, which keeps the smallest results out of the subnormals.
enum { BOOST_BITS = 64 };
#define UNBOOST ((T)0x1p-64)

#define LG_TEMPLATE "kernels/vector_arithmetic.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/each_dtype.h"

#define LG_TEMPLATE "kernels/vector_math.inc"
#include "kernels/each_dtype.h"

#endif
