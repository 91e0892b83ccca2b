#include "graph/controls.h"

#include <string.h>

typedef struct lookup {
  const lg_graph *graph;
  const lg_controls *outer;
  const lg_id *ids;
  int32_t count;
} lookup;

static bool is_same_list(const void *key, int32_t index) {
  const lookup *wanted = key;
  const lg_controls *list = wanted->graph->control_lists.items[index];
  return list->outer == wanted->outer && list->count == wanted->count &&
         memcmp(list->ids, wanted->ids, (size_t)list->count * sizeof(lg_id)) == 0;
}

static lg_controls *find_or_add(lg_graph *graph, lg_controls *outer, const lg_id *ids, int32_t count) {
  size_t bytes = (size_t)count * sizeof(lg_id);
  uint32_t hash = lg_hash(lg_hash(0, (const void *)&outer, sizeof(lg_controls *)), ids, bytes);
  int32_t index =
      lg_table_find(&graph->control_table, hash, is_same_list, &(lookup){graph, outer, ids, count});
  if (index >= 0) return graph->control_lists.items[index];
  lg_controls *list = lg_pool_alloc(&graph->pool, 1, sizeof(lg_controls) + bytes);
  if (!list || LG_RESERVE(&graph->control_lists, 1) ||
      lg_table_insert(&graph->control_table, hash, graph->control_lists.count)) {
    return NULL;
  }
  list->outer = outer;
  list->count = count;
  memcpy(list->ids, ids, bytes);
  return graph->control_lists.items[graph->control_lists.count++] = list;
}

lg_status lg_extend_controls(lg_graph *graph, lg_controls **list, const lg_id *ids, int32_t count) {
  if (!count) return LG_OK;
  lg_controls *outer = *list;
  lg_controls *longer = find_or_add(graph, outer, ids, count);
  if (!longer) return LG_ERROR_MEMORY;
  // Even for a list that was there: its nodes may have been removed since, and their ids given to others.
  longer->has_assignments = false;
  longer->newest = outer ? outer->newest : 0;
  longer->needs_assignment = outer && outer->needs_assignment;
  longer->needs_effect = outer && outer->needs_effect;
  for (int32_t i = 0; i < count; i++) {
    const lg_node *node = lg_node_at(graph, ids[i]);
    if (ids[i] > longer->newest) longer->newest = ids[i];
    longer->needs_assignment |= node->needs_assignment;
    longer->needs_effect |= node->needs_effect;
  }
  // A nested list is written out only if someone asks, since that takes the room of all its outer ones.
  if (!outer) LG_TRY(lg_list_controls(graph, longer));
  *list = longer;
  return LG_OK;
}

lg_status lg_list_controls(lg_graph *graph, lg_controls *list) {
  if (list->listed) return LG_OK;
  size_t total = 0;
  for (const lg_controls *part = list; part; part = part->outer) total += (size_t)part->count;
  list->listed = lg_pool_alloc(&graph->pool, total, sizeof(lg_id));
  if (!list->listed) return LG_ERROR_MEMORY;
  lg_id *end = list->listed + total;
  for (const lg_controls *part = list; part; part = part->outer) {
    end -= part->count;
    memcpy(end, part->ids, (size_t)part->count * sizeof(lg_id));
  }
  uint32_t met = ++graph->walks;
  for (size_t i = 0; i < total; i++) {
    lg_node *node = lg_node_at(graph, list->listed[i]);
    if (node->visited != met) list->listed[list->listed_count++] = list->listed[i];
    node->visited = met;
  }
  return LG_OK;
}

lg_status lg_push_controls(lg_graph *graph, const lg_id *nodes, int32_t count) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, nodes, count));
  LG_TRY(LG_RESERVE(&graph->outer_controls, 1));
  lg_controls *outer = graph->controls;
  LG_TRY(lg_extend_controls(graph, &graph->controls, nodes, count));
  graph->outer_controls.items[graph->outer_controls.count++] = outer;
  return LG_OK;
}

void lg_pop_controls(lg_graph *graph) {
  if (!graph || !graph->outer_controls.count) return;
  graph->controls = graph->outer_controls.items[--graph->outer_controls.count];
}
