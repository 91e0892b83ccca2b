// Searching the graph anew for each reader would be quadratic in a long chain of control dependencies. So a
// node that was searched once keeps a map from each variable to the last assignment to it that it needs.
// Maps never change, which lets a node share most of its map with its inputs.
#include "graph/assignments.h"

#include "graph/controls.h"
#include "graph/walk.h"

// A binary tree, which branches on one more bit of the variable's id at each level. NULL is the empty map.
typedef struct lg_assignment_map {
  const struct lg_assignment_map *halves[2];
  lg_id variable; // LG_NONE in all but the leaves
  lg_id assignment;
} map;

static bool is_leaf(const map *tree) {
  return tree->variable != LG_NONE;
}

// The variables that have this value at this bit.
static const map *half_of(const map *tree, int bit, int value) {
  if (!is_leaf(tree)) return tree->halves[value];
  return (tree->variable >> bit & 1) == value ? tree : NULL;
}

static lg_id look_up(const map *tree, lg_id variable) {
  for (int bit = 0; tree && !is_leaf(tree); bit++) tree = tree->halves[variable >> bit & 1];
  return tree && tree->variable == variable ? tree->assignment : LG_NONE;
}

static bool is_later(const lg_graph *graph, lg_id assignment, lg_id other) {
  if (assignment == LG_NONE) return false;
  return other == LG_NONE || lg_node_at(graph, assignment)->origin > lg_node_at(graph, other)->origin;
}

static lg_status keep(lg_graph *graph, map tree, const map **kept) {
  *kept = lg_pool_copy(&graph->pool, &tree, 1, sizeof tree);
  return *kept ? LG_OK : LG_ERROR_MEMORY;
}

// Sets *into to its union with `more`. The recursion is no deeper than an id has bits.
static lg_status merge(lg_graph *graph, const map **into, const map *more, int bit) {
  const map *old = *into;
  if (!more || more == old) return LG_OK;
  if (!old || (is_leaf(old) && old->variable == more->variable)) {
    if (!old || is_later(graph, more->assignment, old->assignment)) *into = more;
    return LG_OK;
  }
  map both = {.halves = {half_of(old, bit, 0), half_of(old, bit, 1)}, .variable = LG_NONE};
  LG_TRY(merge(graph, &both.halves[0], half_of(more, bit, 0), bit + 1));
  LG_TRY(merge(graph, &both.halves[1], half_of(more, bit, 1), bit + 1));
  if (both.halves[0] == old->halves[0] && both.halves[1] == old->halves[1]) return LG_OK;
  if (both.halves[0] != more->halves[0] || both.halves[1] != more->halves[1]) return keep(graph, both, into);
  *into = more;
  return LG_OK;
}

static lg_status merge_nodes(lg_graph *graph, const map **into, const lg_id *ids, int32_t count) {
  for (int32_t i = 0; i < count; i++) LG_TRY(merge(graph, into, lg_node_at(graph, ids[i])->assignments, 0));
  return LG_OK;
}

// The outermost part of a list that has no map yet, or NULL.
static lg_controls *first_unmapped(lg_controls *list) {
  if (!list || list->has_assignments) return NULL;
  while (list->outer && !list->outer->has_assignments) list = list->outer;
  return list;
}

// Its own nodes, and the outer list, have their maps already.
static lg_status map_part(lg_graph *graph, lg_controls *part) {
  const map *needed = part->outer ? part->outer->assignments : NULL;
  LG_TRY(merge_nodes(graph, &needed, part->ids, part->count));
  part->assignments = needed;
  part->has_assignments = true;
  return LG_OK;
}

static lg_status map_node(lg_graph *graph, lg_id id) {
  lg_node *node = lg_node_at(graph, id);
  while (first_unmapped(node->controls)) LG_TRY(map_part(graph, first_unmapped(node->controls)));
  const map *needed = node->controls ? node->controls->assignments : NULL;
  LG_TRY(merge_nodes(graph, &needed, node->inputs, node->input_count));
  if (node->op->flags & LG_ASSIGNS) {
    const map *own;
    LG_TRY(keep(graph, (map){.variable = node->inputs[0], .assignment = id}, &own));
    LG_TRY(merge(graph, &needed, own, 0));
  }
  node->assignments = needed;
  return LG_OK;
}

static bool has_map(const lg_node *node, lg_id id, const void *context) {
  (void)id;
  (void)context;
  return node->assignments || !node->needs_assignment;
}

static lg_status map_with_ancestors(lg_graph *graph, lg_controls *part) {
  lg_ids order = {0};
  lg_status status = lg_walk(graph, part->ids, part->count, has_map, NULL, &order);
  for (int32_t i = 0; i < order.count && !status; i++) {
    lg_id id = order.items[i];
    if (!has_map(lg_node_at(graph, id), id, NULL)) status = map_node(graph, id);
  }
  lg_free(order.items);
  return status ? status : map_part(graph, part);
}

lg_status lg_latest_assignment(lg_graph *graph, lg_controls *controls, lg_id variable, lg_id *latest) {
  while (first_unmapped(controls)) LG_TRY(map_with_ancestors(graph, first_unmapped(controls)));
  *latest = controls ? look_up(controls->assignments, variable) : LG_NONE;
  return LG_OK;
}
