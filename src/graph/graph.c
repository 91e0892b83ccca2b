// A graph's life, and reading what it holds.
#include "graph/graph.h"

#include "graph/controls.h"
#include "graph/known.h"
#include "graph/streams.h"

lg_graph *lg_graph_new(lg_dtype default_float, double seed) {
  if (default_float != LG_FLOAT32 && default_float != LG_FLOAT64) {
    lg_set_error(LG_ERROR_DTYPE, "a graph's dtype must be float32 or float64");
    return NULL;
  }
  if (lg_check_seed(seed)) return NULL;
  lg_graph *graph = lg_alloc(1, sizeof(lg_graph));
  if (!graph) return NULL;
  graph->default_float = default_float;
  graph->seed = (uint64_t)seed;
  graph->differentiating = LG_NONE;
  return graph;
}

lg_graph *lg_private_graph_new(void) {
  lg_graph *graph = lg_graph_new(LG_FLOAT32, 0);
  if (graph) graph->is_private = true;
  return graph;
}

static void remove_newest(lg_graph *graph) {
  lg_id id = --graph->nodes.count;
  lg_node *node = lg_node_at(graph, id);
  graph->owner_inputs.bodies = NULL;
  if (node->name_entry) node->name_entry->holder = LG_NONE;
  if (node->state_key) node->state_key->holder = LG_NONE;
  // A graph with no streams of its own has borrowed them.
  if (node->random && node->origin == id && graph->streams.count) {
    lg_free(graph->streams.items[--graph->streams.count]);
  }
  if (!node->borrows_data) lg_free(node->data);
  lg_free(node->initial);
  lg_forget(node->known);
  lg_free(node->symbols);
  lg_free(node);
}

lg_id lg_undo(lg_graph *graph, int32_t size) {
  while (graph->dependents && graph->dependents->size > size) graph->dependents->drop(graph->dependents);
  while (graph->nodes.count > size) remove_newest(graph);
  return LG_FAILED;
}

lg_status lg_check_editable(const lg_graph *graph) {
  if (!graph) return lg_fail(LG_ERROR_ARGUMENT, "a graph is needed, got NULL");
  if (graph->frozen) return lg_fail(LG_ERROR_GRAPH, "a graph cannot be changed from inside one of its runs");
  return LG_OK;
}

lg_status lg_graph_truncate(lg_graph *graph, int32_t size) {
  if (graph && size == graph->nodes.count) return LG_OK;
  LG_TRY(lg_check_editable(graph));
  bool in_use = size < graph->held_size || (graph->controls && graph->controls->newest >= size);
  if (in_use || size > graph->nodes.count) {
    return lg_fail(LG_ERROR_GRAPH, "a graph of %d nodes cannot be cut to %d now", graph->nodes.count, size);
  }
  lg_undo(graph, size);
  return LG_OK;
}

lg_status lg_graph_free(lg_graph *graph) {
  if (!graph) return LG_OK;
  if (graph->frozen || graph->held_size) {
    return lg_fail(LG_ERROR_GRAPH, "a graph cannot be deleted from inside a callback that it called");
  }
  while (graph->dependents) graph->dependents->drop(graph->dependents);
  lg_undo(graph, 0);
  lg_names_free(&graph->names);
  lg_names_free(&graph->scope_names);
  lg_names_free(&graph->optimizer_state);
  lg_table_free(&graph->control_table);
  lg_pool_free(&graph->pool);
  void *owned[] = {(void *)graph->nodes.items,
                   (void *)graph->streams.items,
                   (void *)graph->scopes.items,
                   (void *)graph->outer_controls.items,
                   (void *)graph->control_lists.items,
                   graph->input_types.items,
                   graph->resolved.items,
                   graph->links.items,
                   graph};
  for (size_t i = 0; i < sizeof owned / sizeof owned[0]; i++) lg_free(owned[i]);
  return LG_OK;
}

int32_t lg_hold(lg_graph *graph) {
  int32_t before = graph->held_size;
  graph->held_size = graph->nodes.count ? graph->nodes.count : 1; // 0 would mean that no callback runs
  return before;
}

void lg_add_dependent(lg_graph *graph, lg_dependent *dependent) {
  dependent->next = graph->dependents;
  dependent->link = &graph->dependents;
  if (dependent->next) dependent->next->link = &dependent->next;
  graph->dependents = dependent;
  dependent->size = graph->nodes.count;
}

void lg_remove_dependent(lg_dependent *dependent) {
  *dependent->link = dependent->next;
  if (dependent->next) dependent->next->link = dependent->link;
}

lg_status lg_check_ids(const lg_graph *graph, const lg_id *ids, int32_t count) {
  if (!graph) return lg_fail(LG_ERROR_ARGUMENT, "a graph is needed, got NULL");
  if (count < 0 || (count > 0 && !ids)) {
    return lg_fail(LG_ERROR_ARGUMENT, "a list of %d nodes is missing", count);
  }
  if (count > LG_MAX_NODES) {
    return lg_fail(LG_ERROR_LIMIT, "a list of %d nodes is over the limit of %d", count, LG_MAX_NODES);
  }
  for (int32_t i = 0; i < count; i++) {
    if (ids[i] == LG_FAILED && lg_last_error()->status) return lg_failure();
    if (ids[i] < 0 || ids[i] >= graph->nodes.count) {
      return lg_fail(LG_ERROR_GRAPH, "the graph has no node %d", ids[i]);
    }
  }
  return LG_OK;
}

int32_t lg_graph_size(const lg_graph *graph) {
  return graph ? graph->nodes.count : 0;
}

lg_id lg_graph_find(const lg_graph *graph, const char *name) {
  const lg_name *entry = graph && name ? lg_names_find(&graph->names, name) : NULL;
  return entry ? entry->holder : LG_NONE;
}

lg_status lg_describe_briefly(const lg_graph *graph, lg_id id, lg_node_info *info) {
  LG_TRY(lg_check_ids(graph, &id, 1));
  const lg_node *node = lg_node_at(graph, id);
  *info = (lg_node_info){
      .name = node->name,
      .kind = node->custom ? node->custom->name : node->op->name,
      .attribute_names = node->op->attributes ? node->op->attributes : "",
      .inputs = node->inputs,
      .versions = node->versions,
      .input_count = node->input_count,
      .controls = node->inputs, // none, but never NULL
      .attributes = node->attributes.at,
      .attribute_count = node->attributes.count,
      .gradient_of = node->gradient_of,
      .order = node->origin,
      .stream = node->random ? node->random->index : -1,
      .named = node->named,
      .trainable = node->trainable,
      .custom = node->custom != NULL,
      .value = {node->type, node->data},
  };
  return LG_OK;
}

lg_status lg_describe(const lg_graph *graph, lg_id id, lg_node_info *info) {
  LG_TRY(lg_describe_briefly(graph, id, info));
  lg_controls *controls = lg_node_at(graph, id)->controls;
  if (!controls) return LG_OK;
  LG_TRY(lg_list_controls((lg_graph *)graph, controls));
  info->controls = controls->listed;
  info->control_count = controls->listed_count;
  return LG_OK;
}
