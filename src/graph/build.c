#include "graph/build.h"

#include <string.h>

#include "graph/controls.h"
#include "graph/infer.h"
#include "graph/scopes.h"
#include "graph/streams.h"
#include "graph/versions.h"

static void *copy_part(char **cursor, const void *part, size_t bytes) {
  void *copy = *cursor;
  if (bytes) memcpy(copy, part, bytes);
  *cursor += bytes;
  return copy;
}

// One allocation holds a node and all the lists that it points to.
static lg_node *copy_draft(const lg_node *draft) {
  size_t attributes = (size_t)draft->attributes.count * sizeof(double);
  bool has_sizes = lg_operand_count(draft) < draft->input_count;
  size_t resolved = has_sizes ? (size_t)draft->resolved.count * sizeof(double) : 0;
  size_t custom = draft->custom ? sizeof(lg_custom_op) : 0;
  size_t kind = draft->custom ? strlen(draft->custom->name) + 1 : 0;
  size_t inputs = (size_t)draft->input_count * sizeof(lg_id);
  size_t results = draft->bodies ? (size_t)draft->bodies->result_count * sizeof(lg_id) : 0;
  size_t bodies = draft->bodies ? sizeof(lg_bodies) + inputs + results : 0;
  size_t head = lg_round_up(sizeof(lg_node), sizeof(double));
  lg_node *node = lg_alloc(1, head + attributes + resolved + custom + bodies + 2 * inputs + kind);
  if (!node) return NULL;

  *node = *draft;
  char *cursor = (char *)node + head;
  node->attributes.at = copy_part(&cursor, draft->attributes.at, attributes);
  if (has_sizes) node->resolved.at = copy_part(&cursor, draft->resolved.at, resolved);
  else node->resolved = node->attributes;
  lg_custom_op *own_custom = copy_part(&cursor, draft->custom, custom);
  if (draft->bodies) {
    lg_bodies *own_bodies = copy_part(&cursor, draft->bodies, sizeof(lg_bodies));
    own_bodies->parameters = copy_part(&cursor, draft->bodies->parameters, inputs);
    own_bodies->results = copy_part(&cursor, draft->bodies->results, results);
    node->bodies = own_bodies;
  }
  node->inputs = copy_part(&cursor, draft->inputs, inputs);
  lg_id *versions = copy_part(&cursor, draft->versions ? draft->versions : draft->inputs, inputs);
  for (int32_t i = 0; !draft->versions && i < draft->input_count; i++) versions[i] = LG_NONE;
  node->versions = versions;
  if (draft->custom) {
    own_custom->name = copy_part(&cursor, draft->custom->name, kind);
    node->custom = own_custom;
  }
  node->known = NULL;
  node->symbols = NULL;
  node->assignments = NULL;
  node->visited = 0;
  return node;
}

// Sets the facts that a node inherits, so that nobody needs a walk to learn them.
static void inherit(const lg_graph *graph, lg_node *node) {
  int flags = node->op->flags;
  node->is_static = node->op == &lg_op_constant || !((flags & LG_NOT_PURE) || node->bodies);
  node->needs_assignment = flags & LG_ASSIGNS;
  node->needs_effect = (flags & LG_HAS_EFFECT) || node->bodies || lg_needs_check(graph, node);
  node->distributed |= (flags & (LG_SHARDS | LG_COMBINES)) != 0;
  if (node->controls) {
    node->needs_assignment |= node->controls->needs_assignment;
    node->needs_effect |= node->controls->needs_effect;
  }
  for (int32_t i = 0; i < node->input_count; i++) {
    const lg_node *before = lg_node_at(graph, node->inputs[i]);
    if (lg_reads_value(node, i)) node->is_static &= before->is_static;
    node->needs_assignment |= before->needs_assignment;
    node->needs_effect |= before->needs_effect;
    // A product of shards is one shard's share of the work.
    if (flags & LG_PRODUCT) node->distributed |= (before->op->flags & LG_SHARDS) != 0;
  }
}

static lg_node *make_node(lg_graph *graph, const lg_node *draft, lg_id id) {
  if (id >= LG_MAX_NODES) {
    lg_set_error(LG_ERROR_LIMIT,
                 "the graph is at the limit of %d nodes; build it once, outside the loop that runs it",
                 LG_MAX_NODES);
    return NULL;
  }
  if (LG_RESERVE(&graph->nodes, 1)) return NULL;
  lg_name *name = graph->is_private ? NULL : lg_choose_name(graph, draft, id);
  lg_node *node = name || graph->is_private ? copy_draft(draft) : NULL;
  if (!node) return NULL;
  if ((node->op->flags & LG_RANDOM) && !node->random) {
    node->random = lg_add_stream(graph, node->resolved.at[LG_SEED_ATTRIBUTE]);
    if (!node->random) {
      lg_free(node);
      return NULL;
    }
  }
  node->name_entry = name;
  if (name) {
    name->holder = id;
    node->name = name->text;
  }
  return node;
}

static lg_id discard(const lg_node *draft) {
  if (!draft->borrows_data) lg_free(draft->data);
  lg_free(draft->initial);
  return LG_FAILED;
}

lg_id lg_append(lg_graph *graph, const lg_node *draft) {
  lg_id id = graph->nodes.count;
  lg_node *node = make_node(graph, draft, id);
  if (!node) return discard(draft);
  if (node->origin == LG_NONE) node->origin = id;
  inherit(graph, node);
  graph->has_controls |= node->controls != NULL;
  graph->nodes.items[graph->nodes.count++] = node;
  return id;
}

lg_id lg_place_draft(lg_graph *graph, lg_node *draft) {
  if (graph->intercept) return graph->intercept(graph->intercept_context, draft);
  return lg_link_draft(graph, draft) ? discard(draft) : lg_append(graph, draft);
}

lg_id lg_add_node(lg_graph *graph, lg_node *draft) {
  if (lg_check_editable(graph) || lg_check_ids(graph, draft->inputs, draft->input_count)) return LG_FAILED;
  if (lg_infer(graph, draft) == LG_OK) return lg_place_draft(graph, draft);
  if (lg_failure() == LG_ERROR_MEMORY) return LG_FAILED;
  // The error speaks of the node by the name that it would have had.
  const lg_name *name = graph->is_private ? NULL : lg_choose_name(graph, draft, graph->nodes.count);
  lg_blame_draft(graph, draft, name ? name->text : NULL, LG_NONE);
  return LG_FAILED;
}

lg_id lg_add_op(lg_graph *graph, const lg_op *op, const lg_id *inputs, int32_t count,
                lg_attributes attributes) {
  lg_node draft = {.op = op, .inputs = inputs, .input_count = count, .attributes = attributes};
  if (!op->recipe) return lg_add_node(graph, &draft);
  if (lg_check_editable(graph) || lg_check_ids(graph, inputs, count)) return LG_FAILED;
  int32_t size = graph->nodes.count;
  lg_id result = lg_check_counts(&draft) ? LG_FAILED : op->recipe(graph, inputs, attributes);
  if (result != LG_FAILED) return result;
  lg_blame(LG_NONE, "%s: ", op->name);
  return lg_undo(graph, size);
}
