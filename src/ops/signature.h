// The registry as the bindings, the docs and the fuzzer read it, so that none of them repeats it.
#ifndef LG_OPS_SIGNATURE_H
#define LG_OPS_SIGNATURE_H

#include "graph/op.h"

typedef struct lg_signature {
  const char *name;
  const lg_input *inputs; // one alone if `arity` is LG_VARIADIC
  int32_t arity;
  const char *attributes;
  const char *const *outputs;
  int32_t output_count; // 0 unless it has several
  int32_t dtypes;       // a bit for each lg_dtype that its values may have
  uint32_t flags;
  int32_t is_view;
  int32_t is_composite;
  int32_t is_recipe;
} lg_signature;

// Kinds are numbered from 0, recipes and unlisted ops included. Past the last, this gives NULL. The result
// lasts until the next call.
LG_API const lg_signature *lg_signature_of(int32_t kind);
// The same by name, or NULL if there is no such kind.
LG_API const lg_signature *lg_signature_named(const char *name);

// Adds the parts of a composite node, and returns the one that has the value of this output.
LG_API lg_id lg_decompose(lg_graph *graph, lg_id node, int32_t output);

typedef struct lg_selection {
  lg_type type;
  int32_t strides[LG_MAX_RANK];
  int32_t offset;
} lg_selection;

// What lg_compute() would check, without reading the first input's data. Gives the result's type, and for a
// view the elements of a contiguous input that it selects. So a caller whose tensors live elsewhere can take
// a few elements from a large one without first copying all of it.
LG_API lg_status lg_select(const char *kind, const lg_tensor *inputs, int32_t input_count,
                           const double *attributes, int32_t attribute_count, lg_selection *selection);

#endif
