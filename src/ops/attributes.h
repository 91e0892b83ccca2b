// Reading an op's attributes, which are all doubles, as what they stand for.
#ifndef LG_OPS_ATTRIBUTES_H
#define LG_OPS_ATTRIBUTES_H

#include "graph/op.h"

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
// The axes that a reduction's attributes name.
lg_status lg_read_reduced_axes(lg_attributes attributes, int rank, uint32_t *axes);
// The same for prod_gradient, which has no keepDims.
lg_status lg_read_factor_axes(lg_attributes attributes, int rank, uint32_t *axes);

#endif
