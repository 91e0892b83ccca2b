// Reading one output of a node that has several. That node has no value of its own, so every value in a graph
// is still one node's, and can be named, fed, fetched and differentiated.
#include "ops/rules.h"

// Its type comes from its input's shape rule, and its gradient goes to its input's gradient rule.
const lg_op lg_op_output = {LG_KIND(output), LG_INPUTS(LG_VALUE(node)), .attributes = "index",
                            .flags = LG_PROJECTS};
