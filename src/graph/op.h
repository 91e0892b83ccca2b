// The definition of an op: its shape rule, its gradient rule and its kernel, in one constant descriptor.
#ifndef LG_GRAPH_OP_H
#define LG_GRAPH_OP_H

#include "graph/call.h"

typedef struct lg_op lg_op;
typedef struct lg_node lg_node;

// What a shape rule sees. The same rule serves when a node is built, where sizes may be unknown, and when
// a run is planned, where none are.
typedef struct lg_inputs {
  const lg_type *in;
  int32_t count;
  lg_attributes attributes; // with size inputs filled in; NaN for a size that is not known yet
  bool cut_short;           // the list stops at a size input of unknown length
  const lg_custom_op *custom;
} lg_inputs;

// A running total that a rule may keep while it is called for one input after another. Starts as zeros.
typedef struct lg_tally {
  int32_t inputs_counted;
  double known;
  bool has_node;
  lg_id node; // the part of the total that only a run can tell
} lg_tally;

// What a gradient rule sees: y = op(x[0], x[1], ...), and g is the gradient of y.
typedef struct lg_backward {
  const lg_node *node;
  const lg_id *x;
  lg_id y;
  lg_id g;
  int32_t input; // the rule returns the gradient of x[input]
  lg_tally *tally;
} lg_backward;

// A gradient that is zero everywhere. It needs no node unless someone asks for it.
enum { LG_ZERO = -3 };

enum { LG_VARIADIC = -1 };

// Of an LG_RANDOM op: the attribute that holds its seed, or -1 if it has none of its own.
enum { LG_SEED_ATTRIBUTE = 1 };

enum {
  LG_SOURCE = 1 << 0,           // a placeholder, constant or variable
  LG_ASSIGNS = 1 << 1,          // changes the variable that is its first input
  LG_RANDOM = 1 << 2,           // draws from a stream
  LG_CUSTOM = 1 << 3,           // calls the user's code
  LG_ORDERS = 1 << 4,           // only makes its inputs run
  LG_SIZED = 1 << 5,            // extra inputs fill the NaNs among its attributes
  LG_STRIDED = 1 << 6,          // its kernel reads any strides
  LG_TAKES_EPILOGUE = 1 << 7,   // its kernel calls lg_finish_range()
  LG_MOVES = 1 << 8,            // only rearranges elements
  LG_MEASURES = 1 << 9,         // gives sizes of its input, negative where they are unknown
  LG_CASTS = 1 << 10,           // `lanes` has a table for each output dtype
  LG_TAKES_SPARSE = 1 << 11,    // its first input may be sparse
  LG_FLOAT_SIZES = 1 << 12,     // its size inputs may be floats
  LG_SHARDS = 1 << 13,          // splits a tensor among shards
  LG_COMBINES = 1 << 14,        // receives a tensor from each shard
  LG_LIKE_GETS_ZEROS = 1 << 15, // as in the classic teaching engine, its shape input gets a node of zeros

  LG_HAS_EFFECT = LG_ASSIGNS | LG_RANDOM | LG_CUSTOM,
  LG_NOT_PURE = LG_HAS_EFFECT | LG_SOURCE | LG_ORDERS,
};

#define LG_INPUT(index) (1 << (index))

struct lg_op {
  const char *name;
  const char *attributes; // their names, as in lg_node_info; NULL for none
  int16_t arity;
  uint8_t dtypes;     // the set that the inputs' shared dtype must be in
  uint8_t own_dtype;  // inputs, as LG_INPUT bits, whose dtype `infer` checks for itself
  uint8_t shape_only; // inputs whose values are never read
  uint8_t checked_input;
  uint8_t checked_dtypes;
  uint8_t variant; // tells apart ops that share a kernel
  uint16_t flags;

  // `out` starts as a scalar of the inputs' shared dtype.
  lg_status (*infer)(const lg_inputs *inputs, lg_type *out);
  // Adds nodes and returns one, or LG_ZERO. NULL if nothing flows back through the op.
  lg_id (*gradient)(lg_graph *graph, lg_backward b);

  // An op is computed in one of three ways. Elementwise ops give their lanes, and can then be fused.
  const lg_lanes_table *lanes;
  // Views set out->strides and an offset in elements, and copy nothing. They may refuse, by returning
  // false, only an input that is not contiguous.
  bool (*view)(const lg_view *in, lg_attributes attributes, lg_view *out, ptrdiff_t *offset);
  // All others have a kernel of their own. `prepare` is optional, and runs once for each plan.
  lg_status (*prepare)(lg_call *call, lg_pool *pool);
  lg_status (*run)(const lg_call *call);

  // Kernels never fail. Where values can be wrong, this looks at `checked_input` before the kernel runs,
  // if that input's dtype is in `checked_dtypes`.
  lg_status (*check)(const lg_call *call);

  // Instead of all the above: builds the result from other ops.
  lg_id (*recipe)(lg_graph *graph, const lg_id *inputs, lg_attributes attributes);
};

extern const lg_op lg_op_placeholder, lg_op_constant, lg_op_variable;

#endif
