// The commonest rules, and the pieces that others are made of.
#ifndef LG_OPS_RULES_H
#define LG_OPS_RULES_H

#include "ops/attributes.h"
#include "ops/ops.h"

// The attributes from `first` on, as a shape.
lg_status lg_read_shape(const lg_inputs *inputs, int32_t first, lg_type *out);

// Gives `out` the shape of `from`, keeping its dtype.
void lg_take_shape(lg_type *out, const lg_type *from);
// Gives `out` a rank, with sizes that are all unknown.
lg_status lg_take_rank(lg_type *out, int rank);
lg_status lg_require_shape(lg_type *type, const lg_type *wanted, const char *name);

// The shape of the first input.
lg_status lg_infer_same(const lg_inputs *inputs, lg_type *out);
// The one shape that all inputs must have.
lg_status lg_infer_matching(const lg_inputs *inputs, lg_type *out);
// All inputs, broadcast together.
lg_status lg_infer_broadcast(const lg_inputs *inputs, lg_type *out);
// For a gradient op with inputs (g, ..., like): checks g against what `forward` gives for `like`.
lg_status lg_infer_backward(const lg_inputs *inputs, lg_status (*forward)(const lg_inputs *, lg_type *),
                            lg_type *out);

// Indices from `least` to length - 1.
lg_bounds lg_index_bounds(int32_t least, int32_t length);
// Indices along an axis of a table, which is the first input of a gather and the result of a scatter.
lg_bounds lg_table_bounds(const lg_inputs *inputs, const lg_type *out);
// A descriptor's fields for such an op, whose second input is the indices.
#define LG_INDEXED                                                                                           \
  .attributes = "axis", .bounds = lg_table_bounds, .checked_input = 1, .checked_dtypes = LG_INTEGERS

// One operation for each element of the first input.
double lg_flops_of_reduction(const lg_inputs *inputs, const lg_type *out);
// About five: two reductions, and three elementwise steps.
double lg_flops_of_rows(const lg_inputs *inputs, const lg_type *out);

// A descriptor's fields for an elementwise op.
#define LG_ELEMENTWISE(dtype_set, ...)                                                                       \
  .dtypes = (dtype_set), .flags = LG_PER_ELEMENT, .infer = lg_infer_broadcast, LG_INPUTS(__VA_ARGS__)
#define LG_UNARY(dtype_set) LG_ELEMENTWISE(dtype_set, LG_VALUE(x))
#define LG_BINARY(dtype_set) LG_ELEMENTWISE(dtype_set, LG_VALUE(a), LG_VALUE(b))

#endif
