// Forward mode, as reverse mode twice. The gradients of y for a seed u are Jᵀu, which is linear in u. So
// their own gradient by u, for the seed t, is J t, whatever u is.
#include "autodiff/gradients.h"
#include "ops/ops.h"

static lg_id add_jvp(lg_graph *graph, lg_id y, const lg_id *xs, const lg_id *tangents, int32_t count,
                     lg_id *room) {
  lg_id *gradients = room;
  lg_id *seeds = room + count;
  lg_id u = lg_unary(graph, &lg_op_zeros_like, y);
  for (int32_t i = 0; i < count && u != LG_FAILED; i++) {
    seeds[i] = lg_fit_direction(graph, tangents[i], xs[i], "the tangent");
    if (seeds[i] == LG_FAILED) return LG_FAILED;
  }
  if (u == LG_FAILED || lg_backpropagate(graph, &y, &u, 1, xs, count, gradients)) return LG_FAILED;
  for (int32_t i = 0; i < count; i++) {
    if (gradients[i] != LG_ZERO) continue;
    gradients[i] = u;
    seeds[i] = LG_ZERO;
  }
  lg_id derivative;
  if (lg_backpropagate(graph, gradients, seeds, count, &u, 1, &derivative)) return LG_FAILED;
  return derivative == LG_ZERO ? u : derivative;
}

lg_id lg_jvp(lg_graph *graph, lg_id y, const lg_id *xs, const lg_id *tangents, int32_t count) {
  if (lg_check_editable(graph) || lg_require_floats(graph, &y, 1) || lg_require_floats(graph, xs, count) ||
      lg_check_ids(graph, tangents, count)) {
    return LG_FAILED;
  }
  int32_t size = graph->nodes.count;
  lg_id *room = lg_alloc(2 * (size_t)count, sizeof(lg_id));
  lg_id derivative = room ? add_jvp(graph, y, xs, tangents, count, room) : LG_FAILED;
  lg_free(room);
  return derivative == LG_FAILED ? lg_undo(graph, size) : derivative;
}
