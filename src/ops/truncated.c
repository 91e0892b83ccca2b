// The truncated normal distribution. Its uniform noise is an input, so the op itself is pure.
#include "ops/rules.h"

enum { NEWTON_STEPS = 6 };

// Noise from -1 to 1 becomes a normal draw within 2 of 0. Newton's method solves erf(z) = noise * erf(sqrt
// 2), coming from the inside. That constant is rounded down, so that no rounding takes a draw past the end.
static lg_id decompose_quantile(lg_graph *graph, lg_forward f) {
  lg_id target = lg_scale(graph, 0.954499, f.x[0]);
  lg_id z = target;
  for (int step = 0; step < NEWTON_STEPS; step++) {
    lg_id miss = lg_sub(graph, target, lg_unary(graph, &lg_op_erf, z));
    lg_id run =
        lg_scale(graph, 0.886226925452758, lg_unary(graph, &lg_op_exp, lg_mul(graph, z, z))); // 1 / erf'
    z = lg_add(graph, z, lg_mul(graph, miss, run));
  }
  return lg_scale(graph, 1.4142135623730951, z);
}

const lg_op lg_op_truncated_quantile = {LG_KIND(truncated_quantile), LG_INPUTS(LG_VALUE(noise)),
                                        .dtypes = LG_FLOATS, .decompose = decompose_quantile};
