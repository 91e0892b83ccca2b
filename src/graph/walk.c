#include "graph/walk.h"

#include "graph/controls.h"

// A node, or a list of control inputs, and the edges that are still to follow.
typedef struct visit {
  lg_id id; // LG_NONE for a list
  const lg_id *edges;
  int32_t edges_left;
} visit;

typedef LG_LIST(visit) visits;

bool lg_cut_all(const lg_node *node, lg_id id, const void *context) {
  (void)node;
  (void)id;
  (void)context;
  return true;
}

static lg_status push(visits *stack, visit next) {
  LG_TRY(LG_RESERVE(stack, 1));
  stack->items[stack->count++] = next;
  return LG_OK;
}

static lg_status enter(lg_graph *graph, lg_id id, lg_cut cut, const void *context, bool into_bodies,
                       visits *stack) {
  lg_node *node = lg_node_at(graph, id);
  if (node->visited == graph->walks) return LG_OK;
  node->visited = graph->walks;
  bool is_cut = cut && cut(node, id, context);
  if (into_bodies && node->bodies) {
    LG_TRY(push(stack, (visit){id, node->bodies->results, node->bodies->result_count}));
    id = LG_NONE;
  }
  LG_TRY(push(stack, (visit){id, node->inputs, is_cut ? 0 : node->input_count}));
  for (lg_controls *list = node->controls; !is_cut && list && list->visited != graph->walks;
       list = list->outer) {
    list->visited = graph->walks;
    LG_TRY(push(stack, (visit){LG_NONE, list->ids, list->count}));
  }
  return LG_OK;
}

static lg_status walk(lg_graph *graph, const lg_id *roots, int32_t count, lg_cut cut, const void *context,
                      bool into_bodies, lg_ids *order) {
  graph->walks++;
  visits stack = {0};
  lg_status status = push(&stack, (visit){LG_NONE, roots, count});
  while (stack.count && !status) {
    visit *top = &stack.items[stack.count - 1];
    if (top->edges_left-- > 0) {
      status = enter(graph, *top->edges++, cut, context, into_bodies, &stack);
      continue;
    }
    if (top->id != LG_NONE) status = lg_ids_push(order, top->id);
    stack.count--;
  }
  lg_free(stack.items);
  return status;
}

lg_status lg_walk(lg_graph *graph, const lg_id *roots, int32_t count, lg_cut cut, const void *context,
                  lg_ids *order) {
  return walk(graph, roots, count, cut, context, false, order);
}

lg_status lg_walk_into_bodies(lg_graph *graph, const lg_id *roots, int32_t count, lg_ids *order) {
  return walk(graph, roots, count, NULL, NULL, true, order);
}
