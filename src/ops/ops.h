// Every op's descriptor, and the short forms that let gradient rules read like the maths.
#ifndef LG_OPS_OPS_H
#define LG_OPS_OPS_H

#include "graph/build.h"

#define LG_OP(name) extern const lg_op lg_op_##name;
#include "ops/registry.inc"
#undef LG_OP

enum {
  LG_LAST_SOURCE_KIND = LG_KIND_variable,
#define LG_OP(name) LG_KIND_##name,
#include "ops/registry.inc"
#undef LG_OP
  LG_KIND_COUNT,
};

const lg_op *lg_op_of_kind(int32_t kind);

lg_id lg_unary(lg_graph *graph, const lg_op *op, lg_id x);
lg_id lg_binary(lg_graph *graph, const lg_op *op, lg_id a, lg_id b);
lg_id lg_ternary(lg_graph *graph, const lg_op *op, lg_id a, lg_id b, lg_id c);

lg_id lg_add(lg_graph *graph, lg_id a, lg_id b);
lg_id lg_sub(lg_graph *graph, lg_id a, lg_id b);
lg_id lg_mul(lg_graph *graph, lg_id a, lg_id b);
lg_id lg_div(lg_graph *graph, lg_id a, lg_id b);
lg_id lg_neg(lg_graph *graph, lg_id x);
lg_id lg_cast(lg_graph *graph, lg_id x, lg_dtype dtype);
// One output of a node that has several.
lg_id lg_output(lg_graph *graph, lg_id node, int32_t index);
// A constant scalar with the dtype of `like`.
lg_id lg_number(lg_graph *graph, lg_id like, double value);
// factor * x
lg_id lg_scale(lg_graph *graph, double factor, lg_id x);
// x where `condition` holds, else 0.
lg_id lg_only_where(lg_graph *graph, lg_id condition, lg_id x);
// A reduction over `axes`, or over all if none are given, that keeps them, so that the result broadcasts
// against x.
lg_id lg_reduce_keeping(lg_graph *graph, const lg_op *op, lg_id x, lg_attributes axes);

enum { LG_VECTOR_AS_ROW, LG_VECTOR_AS_COLUMN, LG_MERGE_ROWS };
lg_id lg_as_matrix(lg_graph *graph, lg_id x, int mode);

// Sums a gradient over the axes along which its input was broadcast.
lg_id lg_unbroadcast(lg_graph *graph, lg_backward b, lg_id gradient);
// A node of another op, with the forward node's attributes and size inputs. Unused operands are LG_NONE.
lg_id lg_sibling(lg_graph *graph, lg_backward b, const lg_op *op, lg_id first, lg_id second, lg_id third);

// The rules of ops that pass their gradient on unchanged, and of ops that are flat almost everywhere.
lg_id lg_same_gradient(lg_graph *graph, lg_backward b);
lg_id lg_zero_gradient(lg_graph *graph, lg_backward b);
// A custom op's rule gives the gradients of all its inputs at once.
lg_status lg_custom_gradients(lg_graph *graph, lg_backward b, lg_id *gradients);
// The status for what one of its callbacks returned, with a message if it failed.
lg_status lg_callback_outcome(const lg_custom_op *op, const char *callback, lg_status status);

#endif
