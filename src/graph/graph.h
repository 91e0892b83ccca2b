// The graph: a list of nodes that only grows. A node's inputs are older than it, so ids are in a
// topological order. Nodes hold no value from any run, and no pass edits them.
#ifndef LG_GRAPH_GRAPH_H
#define LG_GRAPH_GRAPH_H

#include "graph/names.h"
#include "graph/op.h"

typedef struct lg_random_state {
  lg_stream now;
  lg_stream start;
  int32_t index;
} lg_random_state;

// A node that is not in a graph yet is called a draft. It borrows everything that it points to.
struct lg_node {
  const lg_op *op;
  lg_type type;
  const lg_id *inputs;
  int32_t input_count;
  const lg_id *versions; // for each input, the assignment whose result it reads in its place, or LG_NONE
  const lg_id *controls;
  int32_t control_count;
  lg_attributes attributes;
  lg_attributes resolved; // the attributes, with size inputs filled in
  const lg_custom_op *custom;
  lg_random_state *random; // shared with the nodes that rewrite this one

  const char *name;
  lg_name *name_entry;
  lg_name *state_key; // of an optimizer's variable, in lg_graph.optimizer_state
  lg_id gradient_of;
  lg_id origin; // the node that this one rewrites, else its own id. Effects happen in the order of origins.

  void *data;    // a constant's value, or a variable's
  void *initial; // a variable's first value; NULL if that is all zeros
  struct lg_known *known;
  const struct lg_assignment_map *assignments; // those it needs, once a reader has asked
  uint32_t visited;                            // the last walk that met this node

  bool named;
  bool trainable;
  bool borrows_data;
  bool distributed;      // part of a sharded computation
  bool is_static;        // computed from shapes and constants alone
  bool needs_assignment; // it or an ancestor assigns
  bool needs_effect;     // it or an ancestor assigns, draws, calls the user's code or can fail
};

// Something that points into a graph, and has to go when the graph does.
typedef struct lg_dependent {
  struct lg_dependent *next;
  struct lg_dependent **link; // the pointer that points here
  int32_t size;               // of the graph when it was made; it knows only the nodes below this
  void (*drop)(struct lg_dependent *dependent);
} lg_dependent;

struct lg_graph {
  LG_LIST(lg_node *) nodes;
  LG_LIST(lg_random_state *) streams;
  lg_dtype default_float;
  uint64_t seed;

  // A private graph is the engine's scratch work. Its nodes borrow their names, or have none.
  bool is_private;
  bool widens; // every float32 node becomes float64

  lg_names names, scope_names, optimizer_state;
  LG_LIST(const char *) scopes;
  lg_ids controls;       // of all open control scopes
  lg_ids control_starts; // where each scope's controls begin
  lg_pool assignment_maps;
  bool has_controls;     // whether any node ever had a control input
  lg_id differentiating; // the forward node whose gradient rule is adding nodes, or LG_NONE

  // Working space for the draft in hand.
  LG_LIST(lg_type) input_types;
  LG_LIST(double) resolved;
  lg_ids links;
  uint32_t walks;

  lg_dependent *dependents; // the newest first
  bool frozen;              // while it is planned or run
  int32_t held_size;        // while a callback runs: the nodes below this are in use; else 0
};

static inline lg_node *lg_node_at(const lg_graph *graph, lg_id id) {
  return graph->nodes.items[id];
}

static inline const lg_type *lg_type_of(const lg_graph *graph, lg_id id) {
  return &lg_node_at(graph, id)->type;
}

static inline bool lg_is(const lg_graph *graph, lg_id id, const lg_op *op) {
  return lg_node_at(graph, id)->op == op;
}

// The inputs that come before the size inputs.
static inline int32_t lg_operand_count(const lg_node *node) {
  return node->op->flags & LG_SIZED ? node->op->arity : node->input_count;
}

static inline bool lg_input_in(uint8_t set, int32_t input) {
  return input < 8 && (set >> input) & 1;
}

// Whether the node's kernel reads this input's elements.
static inline bool lg_reads_value(const lg_node *node, int32_t input) {
  return input < lg_operand_count(node) && !lg_input_in(node->op->shape_only, input) &&
         !(node->op->flags & LG_ORDERS);
}

static inline bool lg_needs_check(const lg_graph *graph, const lg_node *node) {
  const lg_op *op = node->op;
  return op->check &&
         lg_dtype_in(lg_type_of(graph, node->inputs[op->checked_input])->dtype, op->checked_dtypes);
}

lg_graph *lg_private_graph_new(void);
// Fails for LG_FAILED, keeping that error, and for ids that the graph does not have.
lg_status lg_check_ids(const lg_graph *graph, const lg_id *ids, int32_t count);
// Fails while the graph is being run.
lg_status lg_check_editable(const lg_graph *graph);
// Removes the newest nodes, down to `size`, and returns LG_FAILED: the end of a build that went wrong.
lg_id lg_undo(lg_graph *graph, int32_t size);
// Protects the present nodes from the user's callback. Assign the result to held_size afterwards.
int32_t lg_hold(lg_graph *graph);

void lg_add_dependent(lg_graph *graph, lg_dependent *dependent);
void lg_remove_dependent(lg_dependent *dependent);

#endif
