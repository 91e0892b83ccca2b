// What happens to each node on its way into the lowered graph: it may be simplified, folded, merged with an
// equal one, or replaced by other nodes, which then come the same way.
#ifndef LG_SCHEDULE_REWRITER_H
#define LG_SCHEDULE_REWRITER_H

#include "schedule/lower.h"

typedef struct lg_rewriter {
  const lg_lowered *lowered;
  const lg_node *original; // the user's node that is being lowered
  lg_id origin;            // its id
  lg_table seen;
  double folded_bytes;
  double constant_bytes; // of the user's own constants
} lg_rewriter;

// The lowered graph's `intercept`. A draft that has `folds_later` set may be folded even if it is large,
// because its value is the same in every plan.
lg_id lg_rewrite(void *rewriter, lg_node *draft);

// Whether a node is a view whose elements lie in a row wherever its input's do.
bool lg_is_contiguous_view(const lg_graph *graph, const lg_node *node);

#endif
