// Elementwise kernels over contiguous blocks. Broadcasting, tails and fusion are the caller's job.
#ifndef LG_KERNELS_ELEMENTWISE_LANES_H
#define LG_KERNELS_ELEMENTWISE_LANES_H

#include "tensor/type.h"

enum { LG_LANE_GROUP = 16 };

// out[i] = f(a[i], b[i], c[i]). `count` is a multiple of LG_LANE_GROUP, and unused inputs are ignored.
// Pointers are aligned only to their elements, and `out` may equal an input of the same element size.
// No input traps, not even an integer zero divisor: padding holds zeros, and errors are checked elsewhere.
typedef void (*lg_lanes)(void *out, const void *a, const void *b, const void *c, size_t count);

// A kernel for each dtype of the operands, or NULL where the op does not take that dtype.
typedef const lg_lanes lg_lanes_table[LG_DTYPE_COUNT];

extern lg_lanes_table lg_lanes_negative, lg_lanes_abs, lg_lanes_sign, lg_lanes_square, lg_lanes_floor,
    lg_lanes_relu, lg_lanes_step;
extern lg_lanes_table lg_lanes_reciprocal, lg_lanes_sqrt, lg_lanes_exp, lg_lanes_log, lg_lanes_log1p,
    lg_lanes_sin, lg_lanes_cos, lg_lanes_tanh, lg_lanes_erf, lg_lanes_sigmoid, lg_lanes_softplus,
    lg_lanes_gelu;
extern lg_lanes_table lg_lanes_round, lg_lanes_expm1, lg_lanes_sinh, lg_lanes_cosh, lg_lanes_silu,
    lg_lanes_tan, lg_lanes_asin, lg_lanes_acos, lg_lanes_atan, lg_lanes_atan2;
extern lg_lanes_table lg_lanes_add, lg_lanes_subtract, lg_lanes_multiply, lg_lanes_divide, lg_lanes_pow,
    lg_lanes_floor_divide, lg_lanes_mod, lg_lanes_maximum, lg_lanes_minimum;
extern lg_lanes_table lg_lanes_clip, lg_lanes_leaky_relu, lg_lanes_sigmoid_cross_entropy, lg_lanes_mask,
    lg_lanes_dropout, lg_lanes_add_flushing;
// A quicker float32 clip, for bounds that are the same in every lane.
extern const lg_lanes lg_clip_between_numbers;
// These write bools.
extern lg_lanes_table lg_lanes_is_nan, lg_lanes_equal, lg_lanes_not_equal, lg_lanes_less, lg_lanes_less_equal,
    lg_lanes_greater, lg_lanes_greater_equal, lg_lanes_logical_and, lg_lanes_logical_or, lg_lanes_logical_not;
// `a` is the bool condition.
extern lg_lanes_table lg_lanes_where;
// By target dtype, then by source dtype.
extern lg_lanes_table lg_lanes_cast[LG_DTYPE_COUNT];

#endif
