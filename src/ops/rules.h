// What shape rules share: reading attributes, and the commonest rules themselves.
#ifndef LG_OPS_RULES_H
#define LG_OPS_RULES_H

#include "ops/ops.h"

static inline lg_attributes lg_attributes_from(lg_attributes attributes, int32_t first) {
  return (lg_attributes){attributes.at + first, attributes.count - first};
}

// An axis that a shape rule has accepted, counted from the front.
static inline int lg_axis_index(double axis, int rank) {
  return (int)axis + (axis < 0 ? rank : 0);
}

// Each of these checks one attribute and says what is wrong with it.
lg_status lg_read_whole(double value, const char *name, int32_t least, int32_t *out);
// NaN is a size that is not known yet.
lg_status lg_read_size(double value, int32_t *dim);
lg_status lg_read_dtype(double value, int allowed, lg_dtype *dtype);
// With an unknown rank, any plausible axis passes and *axis means nothing.
lg_status lg_read_axis(double value, int rank, int *axis);
// A set of axes as bits. A scalar may name axis 0 or -1, which is then no axis at all.
lg_status lg_read_axes(lg_attributes axes, int rank, uint32_t *set);
// The attributes from `first` on, as a shape.
lg_status lg_read_shape(const lg_inputs *inputs, int32_t first, lg_type *out);

// Gives `out` the shape of `from`, keeping its dtype.
void lg_take_shape(lg_type *out, const lg_type *from);
// Gives `out` a rank, with sizes that are all unknown.
lg_status lg_take_rank(lg_type *out, int rank);
lg_status lg_require_shape(lg_type *type, const lg_type *wanted, const char *name);
lg_status lg_require_integers(const lg_type *type, const char *name);

// The shape of the first input.
lg_status lg_infer_same(const lg_inputs *inputs, lg_type *out);
// The one shape that all inputs must have.
lg_status lg_infer_matching(const lg_inputs *inputs, lg_type *out);
// All inputs, broadcast together.
lg_status lg_infer_broadcast(const lg_inputs *inputs, lg_type *out);
// For a gradient op with inputs (g, ..., like): checks g against what `forward` gives for `like`.
lg_status lg_infer_backward(const lg_inputs *inputs, lg_status (*forward)(const lg_inputs *, lg_type *),
                            lg_type *out);

// The view of ops that keep their elements in order.
bool lg_view_reshaped(const lg_view *in, lg_attributes attributes, lg_view *out, ptrdiff_t *offset);

// The kernel of a view's gradient: zeros, with in[0] where `forward` would look.
lg_status lg_run_into_view(const lg_call *call, const lg_op *forward);
// The check of an op that takes indices from `least` to `length` - 1.
lg_status lg_check_indices(const lg_view *indices, const char *name, int32_t least, int32_t length);

// A descriptor's fields for an elementwise op.
#define LG_ELEMENTWISE(inputs, dtype_set, table)                                                             \
  .arity = (inputs), .dtypes = (dtype_set), .infer = lg_infer_broadcast, .lanes = &(table)

#endif
