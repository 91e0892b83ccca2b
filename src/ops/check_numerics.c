// What LG_RUN_CHECK_NUMERICS puts behind each float value of a plan. Nothing reads it and no device computes
// it: all that it leaves in a schedule is the check of its bounds.
#include <float.h>

#include "ops/rules.h"

static lg_bounds finite_bounds(const lg_inputs *inputs, const lg_type *out) {
  (void)inputs;
  double most = out->dtype == LG_FLOAT32 ? FLT_MAX : DBL_MAX;
  return (lg_bounds){-most, most, false, "checkNumerics found %g, at position %d"};
}

const lg_op lg_op_check_numerics = {
    LG_KIND(check_numerics), LG_INPUTS(LG_VALUE(x)),  .dtypes = LG_FLOATS,         .flags = LG_UNLISTED,
    .infer = lg_infer_same,  .bounds = finite_bounds, .checked_dtypes = LG_FLOATS,
};
