#include "graph/known.h"

#include <math.h>

#include "graph/evaluate.h"
#include "graph/host.h"
#include "graph/symbols.h"

void *lg_known_data(const lg_node *node) {
  return node->known ? node->known->data : node->op == &lg_op_constant ? node->data : NULL;
}

static lg_symbol *unknowns_of(const lg_node *node) {
  return node->known ? node->known->unknown : NULL;
}

lg_symbol lg_symbol_of_element(const lg_node *node, size_t index) {
  if (!lg_known_data(node)) return LG_NAMELESS;
  return unknowns_of(node) ? unknowns_of(node)[index] : LG_NO_SYMBOL;
}

double lg_known_element(const lg_node *node, size_t index) {
  return lg_symbol_of_element(node, index) ? NAN : lg_read(lg_known_data(node), node->type.dtype, index);
}

void lg_forget(lg_known *known) {
  if (!known) return;
  lg_free(known->data);
  lg_free(known->unknown);
  lg_free(known);
}

typedef enum knowledge { NOTHING, PARTLY, FULLY } knowledge;

// How much of a node's value follows from what is known of its inputs.
static knowledge expected_knowledge(const lg_graph *graph, const lg_node *node) {
  const lg_op *op = node->op;
  if (!lg_is_known(&node->type)) return NOTHING;
  for (int32_t i = 0; (op->flags & LG_SIZED) && i < node->resolved.count; i++) {
    if (isnan(node->resolved.at[i])) return NOTHING;
  }
  knowledge known = FULLY;
  for (int32_t i = 0; i < node->input_count; i++) {
    const lg_node *input = lg_node_at(graph, node->inputs[i]);
    if (!lg_is_known(&input->type)) {
      return (op->flags & LG_MEASURES) && input->type.rank >= 0 ? PARTLY : NOTHING;
    }
    if (!lg_reads_value(node, i)) continue;
    if (input->known && !input->known->data) return NOTHING;
    if (!unknowns_of(input)) continue;
    bool only_moved = (op->view || (op->flags & LG_MOVES)) && lg_role_of(op, i) == LG_ROLE_VALUE;
    bool can_follow = (only_moved && lg_host_computes(op)) || (op->flags & LG_PER_ELEMENT);
    if (!can_follow || op->output_count) return NOTHING;
    known = PARTLY;
  }
  return known;
}

static lg_view unknowns_view(const lg_node *node, lg_symbol *unknown) {
  lg_type type = node->type;
  type.dtype = LG_INT32;
  return lg_view_of(&type, unknown);
}

// An elementwise result is unknown wherever an operand is. Only a cast between integers keeps its symbol.
static void spread_unknowns(const lg_graph *graph, const lg_node *node, lg_symbol *unknown) {
  for (int32_t i = 0; i < node->input_count; i++) {
    const lg_node *input = lg_node_at(graph, node->inputs[i]);
    if (!unknowns_of(input)) continue;
    lg_view own = unknowns_view(input, unknowns_of(input));
    lg_view wide = lg_broadcast_view(&own, &node->type);
    bool is_cast = input->type.dtype != node->type.dtype && lg_dtype_in(input->type.dtype, LG_INTEGERS) &&
                   lg_dtype_in(node->type.dtype, LG_INTEGERS);
    for (size_t index = 0; index < lg_size(&node->type); index++) {
      lg_symbol symbol = unknowns_of(input)[lg_element_offset(&wide, index)];
      if (symbol) unknown[index] = is_cast ? symbol : LG_NAMELESS;
    }
  }
}

// An op that only moves elements moves their symbols the same way.
static lg_status move_unknowns(const lg_graph *graph, const lg_node *node, lg_symbol *unknown,
                               lg_pool *pool) {
  lg_view *inputs = lg_pool_alloc(pool, (size_t)node->input_count, sizeof(lg_view));
  if (!inputs) return LG_ERROR_MEMORY;
  for (int32_t i = 0; i < lg_operand_count(node); i++) {
    const lg_node *input = lg_node_at(graph, node->inputs[i]);
    inputs[i] = lg_view_of(&input->type, lg_known_data(input));
    if (!lg_reads_value(node, i) || lg_role_of(node->op, i) != LG_ROLE_VALUE) continue;
    inputs[i] = unknowns_view(input, unknowns_of(input));
    if (!inputs[i].data) inputs[i].data = lg_pool_alloc(pool, lg_size(&input->type), sizeof(lg_symbol));
    if (!inputs[i].data) return LG_ERROR_MEMORY;
  }
  lg_view out = unknowns_view(node, unknown);
  return lg_size(&out.type) ? lg_compute_on_host(node, inputs, &out) : LG_OK;
}

// A shape has an element for each axis. Any other measure is a product of sizes.
static lg_status measure_unknowns(lg_graph *graph, const lg_node *node, lg_known *known) {
  const lg_node *measured = lg_node_at(graph, node->inputs[0]);
  LG_TRY(lg_find_symbols(graph, node->inputs[0]));
  for (size_t i = 0; i < lg_size(&node->type); i++) {
    if (lg_read(known->data, node->type.dtype, i) < 0)
      known->unknown[i] = node->type.rank ? measured->symbols[i] : LG_NAMELESS;
  }
  return LG_OK;
}

static lg_status find_unknowns(lg_graph *graph, const lg_node *node, lg_known *known) {
  size_t size = lg_size(&node->type);
  known->unknown = lg_alloc(size, sizeof(lg_symbol));
  if (!known->unknown) return LG_ERROR_MEMORY;
  lg_status status = LG_OK;
  if (node->op->flags & LG_MEASURES) status = measure_unknowns(graph, node, known);
  else if (node->op->flags & LG_PER_ELEMENT) spread_unknowns(graph, node, known->unknown);
  else {
    lg_pool pool = {0};
    status = move_unknowns(graph, node, known->unknown, &pool);
    lg_pool_free(&pool);
  }
  for (size_t i = 0; i < size; i++) {
    if (known->unknown[i]) return status;
  }
  lg_free(known->unknown);
  known->unknown = NULL;
  return status;
}

static lg_status work_out_one(lg_graph *graph, lg_node *node) {
  lg_known *known = lg_alloc(1, sizeof(lg_known));
  if (!known) return LG_ERROR_MEMORY;
  knowledge expected = expected_knowledge(graph, node);
  lg_tensor value = {0};
  lg_status status = LG_OK;
  // A node with several outputs has an empty value, which tells its projections that they can be computed.
  if (expected != NOTHING)
    status = node->op->output_count ? lg_tensor_alloc(&value, &node->type) : lg_evaluate(graph, node, &value);
  known->data = value.data;
  if (expected == PARTLY && !status) status = find_unknowns(graph, node, known);
  // The stand-in for an unknown element may fail a check that the real one will pass.
  if (expected == PARTLY && status != LG_ERROR_MEMORY) status = LG_OK;
  if (status) lg_forget(known);
  else node->known = known;
  return status;
}

static bool is_settled(const lg_node *node) {
  return node->known || node->op == &lg_op_constant;
}

// Unlike lg_walk(), this leaves out inputs that are read only for their shape.
static lg_status push_open_inputs(const lg_graph *graph, const lg_node *node, lg_ids *stack) {
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_id input = node->inputs[i];
    if (lg_reads_value(node, i) && !is_settled(lg_node_at(graph, input))) LG_TRY(lg_ids_push(stack, input));
  }
  return LG_OK;
}

// A node stays on the stack until its inputs are settled.
lg_status lg_work_out(lg_graph *graph, lg_id id) {
  lg_ids stack = {0};
  lg_status status = lg_ids_push(&stack, id);
  while (stack.count && !status) {
    int32_t depth = stack.count;
    lg_node *node = lg_node_at(graph, stack.items[depth - 1]);
    if (!is_settled(node)) status = push_open_inputs(graph, node, &stack);
    if (status || stack.count > depth) continue;
    if (!is_settled(node)) status = work_out_one(graph, node);
    stack.count--;
  }
  lg_free(stack.items);
  return status;
}

lg_status lg_take_value(lg_graph *graph, lg_id id, lg_tensor *value) {
  LG_TRY(lg_work_out(graph, id));
  lg_node *node = lg_node_at(graph, id);
  if (!node->known) return lg_tensor_copy(value, &(lg_tensor){node->type, node->data});
  *value = (lg_tensor){node->type, node->known->data};
  node->known->data = NULL;
  lg_forget(node->known);
  node->known = NULL;
  return LG_OK;
}

lg_status lg_known_items(lg_graph *graph, lg_id id, double *items, int32_t count) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, &id, 1));
  const lg_node *node = lg_node_at(graph, id);
  if (!node->is_static || node->type.sparse || !lg_is_known(&node->type) ||
      lg_size(&node->type) != (size_t)count || (count && !items)) {
    return lg_fail(LG_ERROR_GRAPH, "%s is not %d numbers computed from shapes and constants", node->name,
                   count);
  }
  LG_TRY(lg_work_out(graph, id));
  for (int32_t i = 0; i < count; i++) items[i] = lg_known_element(node, (size_t)i);
  return LG_OK;
}
