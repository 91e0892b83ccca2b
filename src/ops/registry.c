// Finding an op by its name or its number.
#include <string.h>

#include "graph/composite.h"
#include "ops/ops.h"
#include "ops/signature.h"

static const lg_op *const registry[LG_KIND_COUNT] = {
    &lg_op_placeholder,
    &lg_op_constant,
    &lg_op_variable,
#define LG_OP(name) &lg_op_##name,
#include "ops/registry.inc"
#undef LG_OP
};

const lg_op *lg_op_of_kind(int32_t kind) {
  return registry[kind];
}

static bool is_listed(const lg_op *op) {
  return !op->recipe && !(op->flags & LG_UNLISTED);
}

const char *lg_op_name(int32_t index) {
  for (int32_t kind = 0; kind < LG_KIND_COUNT; kind++) {
    if (is_listed(registry[kind]) && index-- == 0) return registry[kind]->name;
  }
  return NULL;
}

int32_t lg_op_count(void) {
  int32_t count = 0;
  for (int32_t kind = 0; kind < LG_KIND_COUNT; kind++) count += is_listed(registry[kind]);
  return count;
}

const lg_signature *lg_signature_of(int32_t kind) {
  static lg_signature signature;
  if (kind < 0 || kind >= LG_KIND_COUNT) return NULL;
  const lg_op *op = registry[kind];
  signature = (lg_signature){
      .name = op->name,
      .inputs = op->inputs,
      .arity = op->arity,
      .attributes = op->attributes ? op->attributes : "",
      .outputs = op->outputs,
      .output_count = op->output_count,
      .dtypes = op->dtypes,
      .flags = op->flags,
      .is_view = op->view != NULL,
      .is_composite = op->decompose != NULL,
      .is_recipe = op->recipe != NULL,
  };
  return &signature;
}

const lg_signature *lg_signature_named(const char *name) {
  for (int32_t kind = 0; name && kind < LG_KIND_COUNT; kind++) {
    if (strcmp(registry[kind]->name, name) == 0) return lg_signature_of(kind);
  }
  return NULL;
}

static const lg_op *find_op(const char *name) {
  for (int32_t kind = 0; name && kind < LG_KIND_COUNT; kind++) {
    const lg_op *op = registry[kind];
    if (op->name[0] != name[0] || (op->flags & (LG_SOURCE | LG_UNLISTED))) continue;
    if (strcmp(op->name, name) == 0) return op;
  }
  lg_set_error(LG_ERROR_ARGUMENT, "there is no op of kind \"%s\"", name ? name : "");
  return NULL;
}

lg_id lg_apply(lg_graph *graph, const char *kind, const lg_id *inputs, int32_t input_count,
               const double *attributes, int32_t attribute_count) {
  const lg_op *op = find_op(kind);
  return op ? lg_add_op(graph, op, inputs, input_count, (lg_attributes){attributes, attribute_count})
            : LG_FAILED;
}

lg_id lg_decompose(lg_graph *graph, lg_id id, int32_t output) {
  if (lg_check_editable(graph) || lg_check_ids(graph, &id, 1)) return LG_FAILED;
  const lg_node *node = lg_node_at(graph, id);
  if (!node->op->decompose || output < 0 || output >= lg_output_count(node)) {
    lg_set_error(LG_ERROR_GRAPH, "%s has no parts for output %d", node->name, output);
    return LG_FAILED;
  }
  int32_t size = graph->nodes.count;
  // Like its gradient's nodes, a node's parts read the versions of variables that it read.
  lg_id outer = graph->differentiating;
  graph->differentiating = id;
  lg_id value = lg_add_parts(graph, node, output);
  graph->differentiating = outer;
  return value == LG_FAILED ? lg_undo(graph, size) : value;
}
