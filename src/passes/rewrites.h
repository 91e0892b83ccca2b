// The three rewrites, each on one draft. The visible passes and the planner both use them.
#ifndef LG_PASSES_REWRITES_H
#define LG_PASSES_REWRITES_H

#include "ops/ops.h"

// Turns a pure draft whose inputs are constants into a constant, which then owns its data. A draft that
// fails to compute is left alone, so that the error comes from the run that needs it.
lg_status lg_fold_constants(lg_graph *graph, lg_node *draft);

// Returns an older node that the draft equals, or else LG_NONE, maybe having made the draft a cheaper op on
// `operands`. Every rule is exact for NaN, infinities, signed zeros and wrapping integers.
lg_id lg_simplify(const lg_graph *graph, lg_node *draft, lg_id operands[2]);

// Common subexpressions: `seen` holds nodes by what they compute.
lg_id lg_find_twin(const lg_table *seen, const lg_graph *graph, const lg_node *draft);
lg_status lg_remember(lg_table *seen, const lg_graph *graph, lg_id id);

// A draft with the op, attributes and place among effects of `node`, on other inputs and with no links.
lg_node lg_redraft(const lg_node *node, const lg_id *inputs);

#endif
