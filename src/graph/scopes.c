// Name scopes, and the names of nodes.
#include "graph/scopes.h"

static const char *open_scope(const lg_graph *graph) {
  return graph->scopes.count ? graph->scopes.items[graph->scopes.count - 1] : NULL;
}

lg_status lg_push_scope(lg_graph *graph, const char *name) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(LG_RESERVE(&graph->scopes, 1));
  lg_names *names = &graph->scope_names;
  lg_name *scope = lg_names_free_variant(names, lg_names_entry(names, open_scope(graph), name));
  if (!scope) return lg_failure();
  scope->holder = 0; // no node holds a scope: any id marks its name as taken
  graph->scopes.items[graph->scopes.count++] = scope->text;
  return LG_OK;
}

void lg_pop_scope(lg_graph *graph) {
  if (graph && graph->scopes.count) graph->scopes.count--;
}

lg_name *lg_choose_name(lg_graph *graph, const lg_node *draft, lg_id id) {
  if (draft->name_entry) return lg_names_free_variant(&graph->names, draft->name_entry);
  char default_name[256];
  if (!draft->name) {
    size_t length = lg_format(default_name, sizeof default_name - 16, "%s",
                              draft->custom ? draft->custom->name : draft->op->name);
    lg_format(default_name + length, 16, "_%d", id + 1);
  }
  lg_name *name = lg_names_entry(&graph->names, open_scope(graph), draft->name ? draft->name : default_name);
  if (!name || name->holder == id) return name;
  // Feeds and saved weights find these by name, so a silent suffix would send values to the wrong node.
  if (draft->name && name->holder != LG_NONE &&
      (draft->op == &lg_op_placeholder || draft->op == &lg_op_variable)) {
    lg_set_error(LG_ERROR_GRAPH, "the name \"%s\" is taken; give this %s another, or make it in a name scope",
                 name->text, draft->op->name);
    lg_point_at(name->holder);
    return NULL;
  }
  return lg_names_free_variant(&graph->names, name);
}

lg_status lg_rename(lg_graph *graph, lg_id id, const char *name) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, &id, 1));
  lg_node *node = lg_node_at(graph, id);
  lg_name *entry = lg_choose_name(graph, &(lg_node){.op = node->op, .name = name ? name : ""}, id);
  if (!entry) return lg_failure();
  node->name_entry->holder = LG_NONE;
  entry->holder = id;
  node->name_entry = entry;
  node->name = entry->text;
  node->named = true;
  return LG_OK;
}

lg_status lg_restore_unnamed(lg_graph *graph, lg_id id) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, &id, 1));
  lg_node_at(graph, id)->named = false;
  return LG_OK;
}
