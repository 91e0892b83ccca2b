#include "schedule/needs.h"

#include <stdlib.h>

#include "graph/walk.h"
#include "schedule/feeds.h"

typedef struct feeding {
  const int32_t *feed_of;
  bool in_body;
} feeding;

// A placeholder is always fed, and still waits for its control inputs. In a body they have run already.
static bool is_cut_by_feed(const lg_node *node, lg_id id, const void *context) {
  const feeding *fed = context;
  return fed->feed_of[id] != LG_NONE && (node->op != &lg_op_placeholder || fed->in_body);
}

static int ascending(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left;
  uint64_t b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

// The evaluated nodes in creation order, with each rewritten node in its original's place. That is the
// order in which effects must happen, and it puts a train step's updates after everything that they
// overwrite.
static lg_status creation_order(lg_graph *graph, const feeding *fed, const lg_ids *evaluated, lg_ids *order) {
  size_t count = (size_t)evaluated->count;
  uint64_t *keys = lg_alloc(count, sizeof(uint64_t));
  lg_id *sorted = lg_alloc(count, sizeof(lg_id));
  lg_status status = LG_ERROR_MEMORY;
  if (keys && sorted) {
    for (size_t i = 0; i < count; i++) {
      keys[i] =
          (uint64_t)lg_node_at(graph, evaluated->items[i])->origin << 32 | (uint32_t)evaluated->items[i];
    }
    qsort(keys, count, sizeof(uint64_t), ascending);
    for (size_t i = 0; i < count; i++) sorted[i] = (lg_id)(uint32_t)keys[i];
    // The walk keeps that order, except where a rewrite has given a node an input from later on.
    status = lg_walk(graph, sorted, evaluated->count, is_cut_by_feed, fed, order);
  }
  lg_free(keys);
  lg_free(sorted);
  return status;
}

static lg_status note_wanted_outputs(const lg_graph *graph, const lg_ids *order, lg_tables *tables,
                                     lg_pool *pool) {
  for (int32_t i = 0; i < order->count; i++) {
    lg_id id = order->items[i];
    const lg_node *node = lg_node_at(graph, id);
    if (node->bodies) {
      tables->entries[id].wanted = lg_pool_alloc(pool, (size_t)lg_output_count(node), sizeof(bool));
      if (!tables->entries[id].wanted) return LG_ERROR_MEMORY;
    }
    bool projects = (node->op->flags & LG_PROJECTS) && tables->feed_of[id] == LG_NONE;
    bool *wanted = projects ? tables->entries[node->inputs[0]].wanted : NULL;
    if (wanted) wanted[lg_projected_index(node)] = true;
  }
  return LG_OK;
}

lg_status lg_find_needs(const lg_request *request, const lg_lowered *lowered, lg_tables *tables,
                        lg_ids *evaluated, lg_ids *order) {
  lg_graph *graph = request->graph;
  feeding fed = {tables->feed_of, lowered->depth > 0};
  LG_TRY(lg_match_feeds(request, lowered->graph->widens, tables->feed_of));
  LG_TRY(lg_walk(graph, request->fetches, request->fetch_count, is_cut_by_feed, &fed, evaluated));
  if (!fed.in_body) LG_TRY(lg_refuse_feeds_in_bodies(request));
  LG_TRY(lg_require_feeds(graph, evaluated, tables->feed_of));
  LG_TRY(creation_order(graph, &fed, evaluated, order));
  return note_wanted_outputs(graph, order, tables, &lowered->graph->pool);
}

void lg_drop_repeats(lg_graph *graph, int32_t depth, lg_schedule *schedule) {
  lg_ids *evaluated = &schedule->evaluated;
  lg_ids *streams = &schedule->streams;
  int32_t kept = 0;
  for (int32_t i = 0; i < evaluated->count; i++) {
    if (lg_node_at(graph, evaluated->items[i])->depth >= depth)
      evaluated->items[kept++] = evaluated->items[i];
  }
  evaluated->count = kept;
  kept = 0;
  graph->walks++;
  for (int32_t i = 0; i < streams->count; i++) {
    lg_random_state *stream = graph->streams.items[streams->items[i]];
    if (stream->visited != graph->walks) streams->items[kept++] = stream->index;
    stream->visited = graph->walks;
  }
  streams->count = kept;
}
