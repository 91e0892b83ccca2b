// Finding an op by name, to add it to a graph or to compute it at once.
#include <string.h>

#include "graph/infer.h"
#include "graph/known.h"
#include "ops/ops.h"

static const lg_op *const registry[] = {
    &lg_op_placeholder,
    &lg_op_constant,
    &lg_op_variable,
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define LG_OP(descriptor) &descriptor,
#include "ops/registry.inc"
#undef LG_OP
};

enum { REGISTERED = sizeof registry / sizeof registry[0] };

const char *lg_op_name(int32_t index) {
  for (int32_t i = 0; i < REGISTERED; i++) {
    if (!registry[i]->recipe && index-- == 0) return registry[i]->name;
  }
  return NULL;
}

int32_t lg_op_count(void) {
  int32_t count = 0;
  for (int32_t i = 0; i < REGISTERED; i++) count += !registry[i]->recipe;
  return count;
}

static const lg_op *find_op(const char *kind) {
  for (int32_t i = 0; kind && i < REGISTERED; i++) {
    const lg_op *op = registry[i];
    if (op->name[0] == kind[0] && !(op->flags & LG_SOURCE) && strcmp(op->name, kind) == 0) return op;
  }
  lg_set_error(LG_ERROR_ARGUMENT, "there is no op of kind \"%s\"", kind ? kind : "");
  return NULL;
}

lg_id lg_apply(lg_graph *graph, const char *kind, const lg_id *inputs, int32_t input_count,
               const double *attributes, int32_t attribute_count) {
  const lg_op *op = find_op(kind);
  return op ? lg_add_op(graph, op, inputs, input_count, (lg_attributes){attributes, attribute_count})
            : LG_FAILED;
}

// Builds the op on constants in a scratch graph, where its value can then be worked out.
static lg_status compute_in(lg_graph *graph, lg_ids *ids, const char *kind, const lg_tensor *inputs,
                            int32_t count, lg_attributes attributes, lg_tensor *result) {
  if (count < 0 || (count && !inputs) || !result) {
    return lg_fail(LG_ERROR_ARGUMENT, "the inputs or the result are missing");
  }
  for (int32_t i = 0; i < count; i++) {
    lg_id input = lg_add_source(graph, (lg_node){.op = &lg_op_constant, .borrows_data = true}, &inputs[i]);
    if (input == LG_FAILED || lg_ids_push(ids, input)) return lg_failure();
  }
  lg_id last = lg_apply(graph, kind, ids->items, count, attributes.at, attributes.count);
  if (last == LG_FAILED) return lg_failure();
  lg_node *node = lg_node_at(graph, last);
  if (!node->is_static) {
    return lg_fail(LG_ERROR_GRAPH, "%s cannot be computed at once; it needs a graph and a session", kind);
  }
  if (lg_work_out(graph, last)) {
    lg_blame_draft(graph, node, NULL, LG_NONE);
    return lg_failure();
  }
  *result = (lg_tensor){node->type, node->known->data};
  node->known->data = NULL;
  return LG_OK;
}

lg_status lg_compute(const char *kind, const lg_tensor *inputs, int32_t input_count, const double *attributes,
                     int32_t attribute_count, lg_tensor *result) {
  lg_graph *graph = lg_private_graph_new();
  if (!graph) return LG_ERROR_MEMORY;
  lg_ids ids = {0};
  lg_status status = compute_in(graph, &ids, kind, inputs, input_count,
                                (lg_attributes){attributes, attribute_count}, result);
  lg_free(ids.items);
  lg_graph_free(graph);
  return status;
}
