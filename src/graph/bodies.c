#include "graph/bodies.h"

#include "graph/walk.h"

static lg_status check_nesting(int32_t levels) {
  if (levels < LG_MAX_BODY_DEPTH) return LG_OK;
  return lg_fail(LG_ERROR_LIMIT, "bodies may nest at most %d deep", LG_MAX_BODY_DEPTH);
}

lg_status lg_push_body(lg_graph *graph) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(check_nesting(graph->depth));
  // Open control dependencies go to the owner, and so hold for all of its body.
  LG_TRY(lg_push_controls(graph, NULL, 0));
  graph->controls = NULL;
  graph->depth++;
  return LG_OK;
}

void lg_pop_body(lg_graph *graph) {
  if (!graph || !graph->depth) return;
  lg_pop_controls(graph);
  graph->depth--;
}

static bool is_captured(const lg_node *node, lg_id id, const void *depth) {
  (void)id;
  return node->depth < *(const int32_t *)depth;
}

lg_status lg_walk_body(lg_graph *graph, const lg_id *results, int32_t count, int32_t depth, bool captured,
                       lg_ids *order) {
  LG_TRY(lg_walk(graph, results, count, is_captured, &depth, order));
  int32_t kept = 0;
  for (int32_t i = 0; i < order->count; i++) {
    if (captured || lg_node_at(graph, order->items[i])->depth >= depth)
      order->items[kept++] = order->items[i];
  }
  order->count = kept;
  return LG_OK;
}

static lg_status check_capture(const lg_node *node, int32_t depth) {
  if (node->depth >= depth) {
    return lg_fail(LG_ERROR_GRAPH, "it reads %s, which has a value only inside another loop", node->name);
  }
  if (node->type.dtype != LG_NO_VALUE) return LG_OK;
  return lg_fail(LG_ERROR_GRAPH, "its body waits for %s; put the control dependency around the whole call",
                 node->name);
}

static lg_status capture(lg_graph *graph, lg_node *draft, lg_bodies *bodies, const lg_ids *order,
                         lg_pool *pool) {
  size_t room = (size_t)draft->input_count + (size_t)order->count;
  lg_id *inputs = lg_pool_alloc(pool, 3 * room, sizeof(lg_id));
  if (!inputs) return LG_ERROR_MEMORY;
  lg_id *parameters = inputs + room;
  lg_id *versions = parameters + room;
  uint32_t needed = graph->walks;
  uint32_t supplied = ++graph->walks;
  int32_t count = 0;
  for (int32_t i = 0; i < draft->input_count; i++) {
    lg_node *parameter = i < bodies->selects ? NULL : lg_node_at(graph, bodies->parameters[i]);
    if (parameter && i >= lg_first_invariant(bodies) && parameter->visited != needed) continue;
    if (parameter) parameter->visited = supplied;
    inputs[count] = draft->inputs[i];
    versions[count] = draft->versions ? draft->versions[i] : LG_NONE;
    parameters[count++] = parameter ? bodies->parameters[i] : LG_NONE;
  }
  for (int32_t i = 0; i < order->count; i++) {
    const lg_node *node = lg_node_at(graph, order->items[i]);
    if (node->bodies && node->bodies->height >= bodies->height) bodies->height = node->bodies->height + 1;
    if (node->visited == supplied || (node->depth >= bodies->depth && !(node->op->flags & LG_PARAMETER)))
      continue;
    LG_TRY(check_capture(node, bodies->depth));
    versions[count] = LG_NONE;
    inputs[count] = order->items[i];
    parameters[count++] = order->items[i];
  }
  draft->inputs = inputs;
  draft->versions = versions;
  draft->input_count = count;
  bodies->parameters = parameters;
  return check_nesting(bodies->height);
}

lg_status lg_capture(lg_graph *graph, lg_node *draft, lg_bodies *bodies, lg_pool *pool) {
  lg_ids order = {0};
  lg_status status = lg_walk_body(graph, bodies->results, bodies->result_count, bodies->depth, true, &order);
  if (!status) status = capture(graph, draft, bodies, &order, pool);
  lg_free(order.items);
  return status;
}

const lg_bodies *lg_bodies_of(const lg_graph *graph, lg_id node) {
  return lg_check_ids(graph, &node, 1) ? NULL : lg_node_at(graph, node)->bodies;
}

int32_t lg_depth_of(const lg_graph *graph, lg_id node) {
  return lg_check_ids(graph, &node, 1) ? 0 : lg_node_at(graph, node)->depth;
}

lg_status lg_restore_depth(lg_graph *graph, int32_t depth) {
  lg_node *node = lg_node_at(graph, graph->nodes.count - 1);
  bool stays_outside =
      node->op == &lg_op_placeholder || node->op == &lg_op_variable || (node->op->flags & LG_ASSIGNS);
  if (stays_outside) return lg_fail(LG_ERROR_GRAPH, "%s cannot be in a body", node->name);
  node->depth = depth;
  return check_nesting(depth - 1);
}
