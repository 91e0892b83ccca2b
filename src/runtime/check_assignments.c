#include "runtime/check_assignments.h"

#include "graph/walk.h"
#include "ops/ops.h"
#include "passes/rewrites.h"

typedef struct standing {
  bool fed;
  bool runs;
  bool reaches_y; // through the inputs of float nodes
  lg_id read;     // of an assignment: what its readers' copies read, plus 1
} standing;

typedef struct holding {
  lg_session *session;
  lg_request request;
  lg_id y;
  lg_id *stand_ins;
  standing *nodes;
  lg_ids links; // of the draft in hand
} holding;

// A constant with the value that a node has in a run of y.
static lg_id held(holding *state, lg_id id) {
  lg_request request = state->request;
  request.fetches = (lg_id[]){id, state->y};
  request.fetch_count = 2;
  const lg_report *report = lg_session_run_private(state->session, &request);
  if (!report) return LG_FAILED;
  lg_id wide = lg_constant(request.graph, &report->results[0], NULL);
  return lg_apply(request.graph, "cast", &wide, 1, (double[]){lg_type_of(request.graph, id)->dtype}, 1);
}

// How far a nudge has moved a node.
static lg_id movement(holding *state, lg_id id) {
  return lg_binary(state->request.graph, &lg_op_subtract, id, held(state, id));
}

// An assignment's result, moving with its variable and with nothing else.
static lg_id read_of(holding *state, lg_id assignment) {
  lg_graph *graph = state->request.graph;
  lg_id *read = &state->nodes[assignment].read;
  if (*read) return *read - 1;
  lg_id result = held(state, assignment);
  *read = lg_add(graph, result, movement(state, lg_node_at(graph, assignment)->inputs[0])) + 1;
  return *read - 1;
}

static lg_id copy_assignment(holding *state, lg_id id, lg_id value) {
  lg_graph *graph = state->request.graph;
  const lg_op *op = lg_node_at(graph, id)->op;
  if (op == &lg_op_assign) return lg_unary(graph, &lg_op_identity, value);
  lg_id result = read_of(state, id);
  if (result == LG_FAILED) return LG_FAILED;
  return lg_binary(graph, op == &lg_op_assign_add ? &lg_op_add : &lg_op_subtract, result,
                   movement(state, value));
}

static lg_id copy_of(holding *state, lg_id id) {
  lg_graph *graph = state->request.graph;
  const lg_node *node = lg_node_at(graph, id);
  if (LG_RESERVE(&state->links, 2 * node->input_count + 1)) return LG_FAILED;
  lg_id *inputs = state->links.items;
  lg_id *versions = inputs + node->input_count;
  bool changed = false;
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_id version = node->versions[i];
    bool holds =
        version != LG_NONE && state->nodes[version].runs && lg_is_float(lg_type_of(graph, version)->dtype);
    inputs[i] = holds ? read_of(state, version) : state->stand_ins[node->inputs[i]];
    versions[i] = holds ? LG_NONE : version;
    if (inputs[i] == LG_FAILED) return LG_FAILED;
    changed |= inputs[i] != node->inputs[i];
  }
  if (node->op->flags & LG_ASSIGNS) return copy_assignment(state, id, inputs[1]);
  if (!changed) return id;
  lg_node draft = lg_redraft(node, inputs);
  draft.versions = versions;
  draft.controls = node->controls;
  draft.origin = LG_NONE;
  return lg_append(graph, &draft);
}

static bool is_fed(const lg_node *node, lg_id id, const void *nodes) {
  (void)node;
  return ((const standing *)nodes)[id].fed;
}

static bool passes_nudges_on(const holding *state, lg_id id) {
  const lg_node *node = lg_node_at(state->request.graph, id);
  return state->nodes[id].reaches_y && !state->nodes[id].fed &&
         (lg_is_float(node->type.dtype) || lg_has_outputs(node)) &&
         !(node->op->flags & (LG_SOURCE | LG_RANDOM));
}

static lg_status copy_all(holding *state, lg_ids *order) {
  lg_graph *graph = state->request.graph;
  for (int32_t i = 0; i < state->request.feed_count; i++) {
    LG_TRY(lg_check_ids(graph, &state->request.feeds[i].node, 1));
    state->nodes[state->request.feeds[i].node].fed = true;
  }
  LG_TRY(lg_walk(graph, &state->y, 1, is_fed, state->nodes, order));
  state->nodes[state->y].reaches_y = true;
  for (int32_t i = order->count - 1; i >= 0; i--) {
    lg_id id = order->items[i];
    const lg_node *node = lg_node_at(graph, id);
    state->nodes[id].runs = true;
    for (int32_t j = 0; passes_nudges_on(state, id) && j < lg_operand_count(node); j++) {
      state->nodes[node->inputs[j]].reaches_y = true;
    }
  }
  for (int32_t i = 0; i < order->count; i++) {
    lg_id id = order->items[i];
    if (passes_nudges_on(state, id)) state->stand_ins[id] = copy_of(state, id);
    if (state->stand_ins[id] == LG_FAILED) return lg_failure();
  }
  return LG_OK;
}

lg_status lg_hold_assignments(lg_session *session, lg_request request, lg_id y, lg_id *stand_ins) {
  int32_t size = request.graph->nodes.count;
  for (lg_id id = 0; id < size; id++) stand_ins[id] = id;
  holding state = {session, request, y, stand_ins, lg_alloc((size_t)size, sizeof(standing)), {0}};
  lg_ids order = {0};
  lg_status status = state.nodes ? copy_all(&state, &order) : LG_ERROR_MEMORY;
  lg_free(order.items);
  lg_free(state.links.items);
  lg_free(state.nodes);
  return status;
}
