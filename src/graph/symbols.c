// No op has to say which of its sizes it passes on: its shape rule is asked. If an input's size is given two
// far-apart values and an output's size follows it both times, they are the same.
#include "graph/symbols.h"

#include <math.h>

#include "graph/infer.h"
#include "graph/known.h"
#include "graph/walk.h"

lg_symbol *lg_attribute_symbols(const lg_graph *graph, const lg_node *node) {
  lg_symbol *symbols = lg_alloc((size_t)node->resolved.count, sizeof(lg_symbol));
  int32_t next = lg_operand_count(node);
  for (int32_t i = 0, filled = 0; symbols && next < node->input_count; i++) {
    const lg_node *size = isnan(node->attributes.at[i]) ? lg_node_at(graph, node->inputs[next++]) : NULL;
    if (size && !lg_is_known(&size->type)) break;
    for (size_t j = 0; size && j < lg_size(&size->type); j++)
      symbols[filled++] = lg_symbol_of_element(size, j);
    filled += !size;
  }
  return symbols;
}

typedef struct trial {
  lg_graph *graph;
  lg_node *node;
  const lg_symbol *of_attributes;
  double *attributes;
} trial;

static lg_symbol symbol_at(const lg_node *node, int axis) {
  return node->symbols ? node->symbols[axis] : LG_NO_SYMBOL;
}

// The most that a size can be. Not even a slice that stops there can be told from the whole.
static int32_t largest_value(trial state, lg_symbol symbol) {
  double largest = LG_MAX_TENSOR_BYTES;
  for (int32_t i = 0; i < lg_operand_count(state.node); i++) {
    const lg_node *input = lg_node_at(state.graph, state.node->inputs[i]);
    double room = (double)LG_MAX_TENSOR_BYTES / (double)lg_dtype_size(input->type.dtype);
    int uses = 0;
    for (int axis = 0; axis < input->type.rank; axis++) {
      if (input->type.dims[axis] > 0) room /= input->type.dims[axis];
      uses += symbol_at(input, axis) == symbol;
    }
    if (uses > 1) room = uses == 2 ? sqrt(room) : 0;
    if (uses && room < largest) largest = room;
  }
  return (int32_t)largest;
}

// Sets *axes to those of the node that have this value if the symbol has.
static lg_status try_value(trial state, lg_symbol symbol, int32_t value, uint32_t *axes) {
  const lg_node *node = state.node;
  lg_inputs inputs;
  LG_TRY(lg_inputs_of(state.graph, node, &inputs));
  for (int32_t i = 0; i < inputs.count; i++) {
    const lg_node *input = lg_node_at(state.graph, node->inputs[i]);
    for (int axis = 0; axis < input->type.rank; axis++) {
      if (symbol_at(input, axis) == symbol) state.graph->input_types.items[i].dims[axis] = value;
    }
  }
  for (int32_t i = 0; i < node->resolved.count; i++) {
    state.attributes[i] = state.of_attributes[i] == symbol ? value : node->resolved.at[i];
  }
  inputs.attributes.at = state.attributes;
  lg_type out = {.dtype = node->type.dtype};
  lg_status status = lg_apply_shape_rule(state.graph, node->op, inputs, &out);
  *axes = 0;
  for (int axis = 0; !status && out.rank == node->type.rank && axis < out.rank; axis++) {
    *axes |= (uint32_t)(out.dims[axis] == value) << axis;
  }
  return status == LG_ERROR_MEMORY ? status : LG_OK;
}

static lg_status follow(trial state, lg_symbol symbol) {
  int32_t largest = symbol > 0 ? largest_value(state, symbol) : 0;
  if (largest < 2) return LG_OK;
  uint32_t at_one;
  uint32_t at_largest;
  LG_TRY(try_value(state, symbol, 1, &at_one));
  LG_TRY(try_value(state, symbol, largest, &at_largest));
  for (int axis = 0; axis < state.node->type.rank; axis++) {
    if ((at_one & at_largest) >> axis & 1) state.node->symbols[axis] = symbol;
  }
  return LG_OK;
}

static lg_status follow_all(trial state) {
  // Only the first inputs, so that a join of thousands is not asked thousands of times.
  for (int32_t i = 0; i < lg_operand_count(state.node) && i < 4; i++) {
    const lg_node *input = lg_node_at(state.graph, state.node->inputs[i]);
    for (int axis = 0; axis < input->type.rank; axis++) LG_TRY(follow(state, symbol_at(input, axis)));
  }
  for (int32_t i = 0; i < state.node->resolved.count && i < 2 * LG_MAX_RANK; i++)
    LG_TRY(follow(state, state.of_attributes[i]));
  return LG_OK;
}

static bool has_whole_rule(const lg_graph *graph, const lg_node *node) {
  for (int32_t i = lg_operand_count(node); i < node->input_count; i++) {
    if (!lg_is_known(lg_type_of(graph, node->inputs[i]))) return false;
  }
  return !(node->op->flags & (LG_SOURCE | LG_CUSTOM | LG_PROJECTS));
}

// Each unknown size starts with a symbol of its own, and keeps it unless it turns out to be an input's.
static lg_status name_sizes(lg_graph *graph, lg_id id) {
  lg_node *node = lg_node_at(graph, id);
  node->symbols = lg_alloc((size_t)node->type.rank, sizeof(lg_symbol));
  if (!node->symbols) return LG_ERROR_MEMORY;
  for (int axis = 0; axis < node->type.rank; axis++) {
    if (node->type.dims[axis] == LG_UNKNOWN) node->symbols[axis] = 1 + id * LG_MAX_RANK + axis;
  }
  if (!has_whole_rule(graph, node)) return LG_OK;
  lg_symbol *of_attributes = lg_attribute_symbols(graph, node);
  double *attributes = lg_alloc((size_t)node->resolved.count, sizeof(double));
  lg_status status = of_attributes && attributes ? follow_all((trial){graph, node, of_attributes, attributes})
                                                 : LG_ERROR_MEMORY;
  lg_free(of_attributes);
  lg_free(attributes);
  if (!status) return LG_OK;
  lg_free(node->symbols);
  node->symbols = NULL;
  return status;
}

static bool needs_no_symbols(const lg_node *node, lg_id id, const void *context) {
  (void)id;
  (void)context;
  return node->symbols || node->type.rank == LG_UNKNOWN || lg_is_known(&node->type);
}

lg_status lg_find_symbols(lg_graph *graph, lg_id id) {
  lg_ids order = {0};
  lg_status status = lg_walk(graph, &id, 1, needs_no_symbols, NULL, &order);
  for (int32_t i = 0; i < order.count && !status; i++) {
    if (!needs_no_symbols(lg_node_at(graph, order.items[i]), 0, NULL))
      status = name_sizes(graph, order.items[i]);
  }
  lg_free(order.items);
  return status;
}
