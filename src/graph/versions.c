#include "graph/versions.h"

#include <string.h>

#include "graph/assignments.h"
#include "graph/controls.h"

static bool assigns_to(const lg_node *node, lg_id variable) {
  return (node->op->flags & LG_ASSIGNS) && node->inputs[0] == variable;
}

static lg_id version_read_by(const lg_node *reader, lg_id variable) {
  for (int32_t i = 0; i < reader->input_count; i++) {
    if (reader->inputs[i] == variable && reader->versions[i] != LG_NONE) return reader->versions[i];
  }
  return LG_NONE;
}

static bool reads_variable(const lg_graph *graph, const lg_node *node, int32_t input) {
  // An assignment's target is not read by version: assignments to one variable apply one after another.
  bool is_target = input == 0 && (node->op->flags & LG_ASSIGNS);
  return !is_target && lg_reads_value(node, input) && lg_is(graph, node->inputs[input], &lg_op_variable);
}

lg_status lg_link_draft(lg_graph *graph, lg_node *draft) {
  LG_TRY(LG_RESERVE(&graph->links, draft->input_count + 1));
  lg_id *versions = graph->links.items;
  draft->origin = LG_NONE;
  draft->gradient_of = graph->differentiating;
  draft->versions = versions;
  draft->controls = graph->controls;
  bool stays_outside = draft->op == &lg_op_placeholder || draft->op == &lg_op_variable;
  draft->depth = stays_outside ? 0 : graph->depth;
  if (graph->depth && stays_outside) draft->controls = NULL;

  for (int32_t i = 0; i < draft->input_count; i++) {
    versions[i] = LG_NONE;
    if (!reads_variable(graph, draft, i)) continue;
    if (graph->differentiating == LG_NONE) {
      LG_TRY(lg_latest_assignment(graph, graph->controls, draft->inputs[i], &versions[i]));
      continue;
    }
    // A gradient is taken at the value that its forward node saw, wherever gradients() was called.
    versions[i] = version_read_by(lg_node_at(graph, graph->differentiating), draft->inputs[i]);
    if (versions[i] != LG_NONE) LG_TRY(lg_extend_controls(graph, &draft->controls, &versions[i], 1));
  }
  return LG_OK;
}

lg_status lg_restore_links(lg_graph *graph, lg_id gradient_of, const lg_id *versions) {
  LG_TRY(lg_check_editable(graph));
  lg_id newest = graph->nodes.count - 1;
  if (newest < graph->held_size || (graph->dependents && newest < graph->dependents->size)) {
    return lg_fail(LG_ERROR_GRAPH, "links can be restored only on a node that was just made");
  }
  if (gradient_of != LG_NONE) LG_TRY(lg_check_ids(graph, &gradient_of, 1));
  lg_node *node = lg_node_at(graph, newest);
  for (int32_t i = 0; versions && i < node->input_count; i++) {
    if (versions[i] == LG_NONE) continue;
    LG_TRY(lg_check_ids(graph, &versions[i], 1));
    if (versions[i] == newest || !reads_variable(graph, node, i) ||
        !assigns_to(lg_node_at(graph, versions[i]), node->inputs[i])) {
      return lg_fail(LG_ERROR_GRAPH, "%s cannot read the result of %s in place of its input %d", node->name,
                     lg_node_at(graph, versions[i])->name, i);
    }
  }
  node->gradient_of = gradient_of;
  if (versions) memmove((lg_id *)node->versions, versions, (size_t)node->input_count * sizeof(lg_id));
  return LG_OK;
}
