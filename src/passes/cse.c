// Common subexpression elimination: two pure nodes with the same op, inputs and links are one.
#include <string.h>

#include "passes/rewrites.h"

// Hashing a large constant costs more than planning; a plan takes it to be one of a kind.
enum { LARGEST_PLANNED_CONSTANT = 4096 };

typedef struct lookup {
  const lg_graph *graph;
  const lg_node *draft;
} lookup;

static size_t value_bytes(const lg_node *node) {
  return node->op == &lg_op_constant ? lg_tensor_bytes(&(lg_tensor){node->type, node->data}) : 0;
}

static bool can_merge(const lg_graph *graph, const lg_node *node) {
  if (node->op == &lg_op_constant) return !graph->is_private || value_bytes(node) <= LARGEST_PLANNED_CONSTANT;
  return !(node->op->flags & LG_NOT_PURE);
}

static uint32_t hash_of(const lg_node *node) {
  uint32_t hash = lg_hash(0, (const void *)&node->op, sizeof(const lg_op *));
  hash = lg_hash(hash, node->inputs, (size_t)node->input_count * sizeof(lg_id));
  hash = lg_hash(hash, (const void *)&node->controls, sizeof(lg_controls *));
  hash = lg_hash(hash, node->attributes.at, (size_t)node->attributes.count * sizeof(double));
  return lg_hash(hash, node->data, value_bytes(node));
}

// Bits, not values: 0 and -0 differ, and NaN equals itself.
static bool same_bits(const void *a, size_t a_count, const void *b, size_t b_count, size_t size) {
  return a_count == b_count && (a_count == 0 || memcmp(a, b, a_count * size) == 0);
}

static bool same_bodies(const lg_bodies *a, const lg_bodies *b, size_t inputs) {
  return same_bits(a->results, (size_t)a->result_count, b->results, (size_t)b->result_count, sizeof(lg_id)) &&
         same_bits(a->parameters, inputs, b->parameters, inputs, sizeof(lg_id));
}

// Nodes of different depths stay apart, or work would leave the branch that guards it.
static bool is_twin(const void *key, int32_t id) {
  const lg_node *a = ((const lookup *)key)->draft;
  const lg_node *b = lg_node_at(((const lookup *)key)->graph, id);
  size_t inputs = (size_t)a->input_count;
  return a->op == b->op && same_bits(a->inputs, inputs, b->inputs, (size_t)b->input_count, sizeof(lg_id)) &&
         (!a->versions || same_bits(a->versions, inputs, b->versions, inputs, sizeof(lg_id))) &&
         a->controls == b->controls && a->depth == b->depth &&
         (!a->bodies || same_bodies(a->bodies, b->bodies, inputs)) &&
         same_bits(a->attributes.at, (size_t)a->attributes.count, b->attributes.at,
                   (size_t)b->attributes.count, sizeof(double)) &&
         (a->op != &lg_op_constant || (lg_same_type(&a->type, &b->type) &&
                                       same_bits(a->data, value_bytes(a), b->data, value_bytes(b), 1)));
}

lg_id lg_find_twin(const lg_table *seen, const lg_graph *graph, const lg_node *draft) {
  int32_t twin =
      can_merge(graph, draft) ? lg_table_find(seen, hash_of(draft), is_twin, &(lookup){graph, draft}) : -1;
  return twin < 0 ? LG_NONE : twin;
}

lg_status lg_remember(lg_table *seen, const lg_graph *graph, lg_id id) {
  const lg_node *node = lg_node_at(graph, id);
  return can_merge(graph, node) ? lg_table_insert(seen, hash_of(node), id) : LG_OK;
}
