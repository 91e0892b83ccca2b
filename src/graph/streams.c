#include "graph/streams.h"

#include <math.h>

lg_status lg_check_seed(double seed) {
  if (seed >= 0 && seed <= 0x1p53 && seed == floor(seed)) return LG_OK;
  return lg_fail(LG_ERROR_ARGUMENT, "a seed must be a whole number from 0 to 2^53, got %g", seed);
}

uint64_t lg_scramble(uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

lg_random_state *lg_add_stream(lg_graph *graph, double own_seed) {
  lg_random_state *state = LG_RESERVE(&graph->streams, 1) ? NULL : lg_alloc(1, sizeof(lg_random_state));
  if (!state) return NULL;
  state->index = graph->streams.count;
  uint64_t key =
      lg_scramble(own_seed >= 0 ? (uint64_t)own_seed : lg_scramble(graph->seed) + (uint64_t)state->index);
  state->now = state->start = (lg_stream){{(uint32_t)key, (uint32_t)(key >> 32)}, 0};
  graph->streams.items[graph->streams.count++] = state;
  return state;
}

int32_t lg_stream_count(const lg_graph *graph) {
  return graph ? graph->streams.count : 0;
}

lg_stream *lg_stream_at(lg_graph *graph, int32_t index) {
  return index >= 0 && index < lg_stream_count(graph) ? &graph->streams.items[index]->now : NULL;
}
