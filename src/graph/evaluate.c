#include "graph/evaluate.h"

#include "graph/composite.h"
#include "graph/host.h"
#include "graph/infer.h"
#include "graph/known.h"

lg_status lg_check_bounds(const lg_bounds *bounds, const lg_type *type, const void *data) {
  for (size_t i = 0, size = lg_size(type); i < size; i++) {
    double value = type->dtype == LG_INT32 ? ((const int32_t *)data)[i] : lg_read(data, type->dtype, i);
    if (value >= bounds->least && value <= bounds->most && !(bounds->excludes_zero && value == 0)) continue;
    return lg_fail(LG_ERROR_ARGUMENT, bounds->complaint, value, (int)i, bounds->most + 1);
  }
  return LG_OK;
}

lg_status lg_check_known_input(lg_graph *graph, const lg_node *node) {
  lg_type out;
  lg_inputs inputs;
  LG_TRY(lg_output_type(graph, node, 0, &out));
  LG_TRY(lg_inputs_of(graph, node, &inputs));
  lg_bounds bounds = node->op->bounds(&inputs, &out);
  const lg_node *checked = lg_node_at(graph, node->inputs[node->op->checked_input]);
  return lg_check_bounds(&bounds, &checked->type, lg_known_data(checked));
}

static lg_status compute(lg_graph *graph, const lg_node *node, lg_view *views, lg_tensor *results) {
  int32_t count = lg_operand_count(node);
  for (int32_t i = 0; i < count; i++) {
    const lg_node *input = lg_node_at(graph, node->inputs[i]);
    views[i] = lg_view_of(&input->type, lg_reads_value(node, i) ? lg_known_data(input) : NULL);
  }
  if (lg_needs_check(graph, node)) LG_TRY(lg_check_known_input(graph, node));
  lg_view *outputs = views + count;
  bool by_parts = !lg_host_computes(node->op), is_empty = true;
  for (int32_t i = 0; i < lg_output_count(node); i++) {
    lg_type type;
    LG_TRY(lg_output_type(graph, node, i, &type));
    LG_TRY(by_parts ? lg_evaluate_by_parts(graph, node, views, i, &results[i])
                    : lg_tensor_alloc(&results[i], &type));
    outputs[i] = lg_view_of(&type, results[i].data);
    is_empty &= lg_size(&type) == 0;
  }
  return by_parts || is_empty ? LG_OK : lg_compute_on_host(node, views, outputs);
}

// Frees the data of all results but one, which may be LG_NONE.
static void keep_only(lg_tensor *results, int32_t count, int32_t kept) {
  for (int32_t i = 0; i < count; i++) {
    if (i == kept) continue;
    lg_free(results[i].data);
    results[i].data = NULL;
  }
}

static lg_status evaluate_all(lg_graph *graph, const lg_node *node, lg_tensor *results) {
  int32_t outputs = lg_output_count(node);
  for (int32_t i = 0; i < outputs; i++) results[i].data = NULL;
  lg_view *views = lg_alloc((size_t)lg_operand_count(node) + (size_t)outputs, sizeof(lg_view));
  lg_status status = views ? compute(graph, node, views, results) : LG_ERROR_MEMORY;
  if (status) keep_only(results, outputs, LG_NONE);
  lg_free(views);
  return status;
}

lg_status lg_evaluate(lg_graph *graph, const lg_node *node, lg_tensor *results) {
  if (!(node->op->flags & LG_PROJECTS)) return evaluate_all(graph, node, results);
  const lg_node *whole = lg_node_at(graph, node->inputs[0]);
  lg_tensor *all = lg_alloc((size_t)whole->op->output_count, sizeof(lg_tensor));
  lg_status status = all ? evaluate_all(graph, whole, all) : LG_ERROR_MEMORY;
  if (!status) {
    *results = all[lg_projected_index(node)];
    keep_only(all, whole->op->output_count, lg_projected_index(node));
  }
  lg_free(all);
  return status;
}
