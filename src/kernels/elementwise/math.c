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
