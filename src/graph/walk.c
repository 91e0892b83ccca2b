#include "graph/walk.h"

typedef struct visit {
  lg_id id;
  int32_t next_edge;
  int32_t edges;
} visit;

typedef LG_LIST(visit) visits;

bool lg_cut_all(const lg_node *node, lg_id id, const void *context) {
  (void)node;
  (void)id;
  (void)context;
  return true;
}

static lg_status enter(lg_graph *graph, lg_id id, lg_cut cut, const void *context, visits *stack) {
  lg_node *node = lg_node_at(graph, id);
  if (node->visited == graph->walks) return LG_OK;
  node->visited = graph->walks;
  LG_TRY(LG_RESERVE(stack, 1));
  int32_t edges = cut && cut(node, id, context) ? 0 : node->control_count + node->input_count;
  stack->items[stack->count++] = (visit){id, 0, edges};
  return LG_OK;
}

lg_status lg_walk(lg_graph *graph, const lg_id *roots, int32_t count, lg_cut cut, const void *context,
                  lg_ids *order) {
  graph->walks++;
  visits stack = {0};
  lg_status status = LG_OK;
  for (int32_t root = 0; root < count && !status; root++) {
    status = enter(graph, roots[root], cut, context, &stack);
    while (stack.count && !status) {
      visit *top = &stack.items[stack.count - 1];
      if (top->next_edge == top->edges) {
        status = lg_ids_push(order, top->id);
        stack.count--;
        continue;
      }
      const lg_node *node = lg_node_at(graph, top->id);
      int32_t edge = top->next_edge++;
      lg_id next =
          edge < node->control_count ? node->controls[edge] : node->inputs[edge - node->control_count];
      status = enter(graph, next, cut, context, &stack);
    }
  }
  lg_free(stack.items);
  return status;
}
