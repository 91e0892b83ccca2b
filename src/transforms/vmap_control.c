// vmap and control flow. A cond or a loop that takes the same course for every example stays one node, with
// batched bodies. Any other, like any op that has no rule, runs once for each example, in a scan.
#include <math.h>

#include "graph/bodies.h"
#include "ops/control.h"
#include "transforms/mapping.h"

typedef struct owner {
  lg_mapping *state;
  const lg_node *node;
  const lg_bodies *bodies;
  lg_twin *given;   // the twin of each input
  bool *is_batched; // for each input, and then for each result
  lg_id *inputs, *parameters, *results;
  int32_t input_count; // of the twin: what its bodies capture is found anew
} owner;

static bool is_own_parameter(const owner *o, int32_t input) {
  return input >= o->bodies->selects &&
         lg_node_at(o->state->graph, o->bodies->parameters[input])->depth >= o->bodies->depth;
}

static lg_status map_parameter(const owner *o, int32_t input) {
  lg_mapping *state = o->state;
  lg_id id = o->bodies->parameters[input];
  if (!is_own_parameter(o, input)) return lg_set_twin(state, id, o->given[input].id, o->is_batched[input]);
  lg_type type = *lg_type_of(state->graph, id);
  if (o->is_batched[input]) type = lg_batched_type(state, &type);
  lg_id twin = o->is_batched[input] || state->loops ? lg_parameter(state->graph, &type) : id;
  return lg_set_twin(state, id, twin, o->is_batched[input]);
}

// A state that starts shared may be batched after a step. Then the body has to be mapped again.
static bool batch_more_states(const owner *o) {
  const lg_bodies *bodies = o->bodies;
  bool grew = false;
  for (int32_t i = 0; i < bodies->states; i++) {
    bool *is_batched = &o->is_batched[bodies->selects + i];
    grew |= !*is_batched && lg_twin_of(o->state, lg_body_results(bodies, 1)[i])->is_batched;
    *is_batched |= lg_twin_of(o->state, lg_body_results(bodies, 1)[i])->is_batched;
  }
  return grew;
}

// The results that go to one place must all be batched if one is: a state's, or those of two branches.
static lg_status map_results(const owner *o) {
  const lg_bodies *bodies = o->bodies;
  bool *is_batched = o->is_batched + o->node->input_count;
  for (int32_t i = 0; i < bodies->result_count; i++) {
    int32_t in_step = i - bodies->split;
    lg_twin twin = *lg_twin_of(o->state, bodies->results[i]);
    is_batched[i] = twin.is_batched;
    if (o->node->op == &lg_op_cond) {
      lg_id other = bodies->results[in_step < 0 ? i + bodies->split : in_step];
      is_batched[i] |= lg_twin_of(o->state, other)->is_batched;
    } else if (in_step < 0 && twin.is_batched) {
      return LG_ERROR_GRAPH; // the test of a while_loop
    } else if (in_step >= 0 && in_step < bodies->states) {
      is_batched[i] = o->is_batched[bodies->selects + in_step];
    }
    o->results[i] = is_batched[i] ? lg_batched_twin(o->state, bodies->results[i]) : twin.id;
  }
  return lg_check_ids(o->state->graph, o->results, bodies->result_count);
}

static lg_status map_bodies(const owner *o, lg_ids *order) {
  lg_mapping *state = o->state;
  const lg_bodies *bodies = o->bodies;
  int32_t size = state->graph->nodes.count;
  LG_TRY(lg_walk_body(state->graph, bodies->results, bodies->result_count, bodies->depth, false, order));
  do {
    lg_back_out(state, size);
    for (int32_t i = bodies->selects; i < o->node->input_count; i++) LG_TRY(map_parameter(o, i));
    LG_TRY(lg_map_nodes(state, order));
  } while (batch_more_states(o));
  return map_results(o);
}

static lg_status map_inside(const owner *o) {
  lg_graph *graph = o->state->graph;
  lg_ids order = {0};
  int32_t depth = graph->depth;
  lg_controls *controls = graph->controls;
  graph->depth = o->bodies->depth + o->state->loops;
  graph->controls = NULL;
  lg_status status = map_bodies(o, &order);
  graph->depth = depth;
  graph->controls = controls;
  lg_free(order.items);
  return status;
}

// A batch of sequences becomes a sequence of batches.
static void map_inputs(owner *o) {
  const lg_bodies *bodies = o->bodies;
  lg_graph *graph = o->state->graph;
  for (int32_t i = 0; i < o->node->input_count; i++) {
    if (i >= bodies->selects && !is_own_parameter(o, i)) continue;
    lg_id input = o->given[i].id;
    bool is_sequence = i >= bodies->selects + bodies->states && i < lg_first_invariant(bodies);
    if (o->is_batched[i] && !o->given[i].is_batched) input = lg_repeat(graph, o->state->size, input);
    else if (o->is_batched[i] && is_sequence) input = lg_axis_first(graph, input, 1);
    o->inputs[o->input_count] = input;
    o->parameters[o->input_count++] =
        i < bodies->selects ? LG_NONE : lg_twin_of(o->state, bodies->parameters[i])->id;
  }
}

static lg_status map_outputs(const owner *o, lg_id id, lg_id whole) {
  lg_mapping *state = o->state;
  const lg_bodies *bodies = o->bodies;
  for (lg_id out = lg_first_output(state, id); out != LG_NONE; out = lg_next_output(state, out)) {
    int32_t index = lg_projected_index(lg_node_at(state->graph, out));
    int32_t history = index - lg_first_history(bodies);
    bool is_batched = history < 0 ? o->is_batched[o->node->input_count + bodies->split + index]
                                  : history < bodies->states && o->is_batched[bodies->selects + history];
    bool is_stacked = o->node->op != &lg_op_cond && index >= bodies->states;
    lg_id twin = lg_axis_first(state->graph, lg_output(state->graph, whole, index), is_batched && is_stacked);
    LG_TRY(lg_set_twin(state, out, twin, is_batched));
  }
  return LG_OK;
}

static lg_status map_owner(owner *o, lg_id id, bool has_changed) {
  LG_TRY(map_inside(o));
  for (int32_t i = 0; i < o->bodies->result_count; i++) has_changed |= o->results[i] != o->bodies->results[i];
  if (!has_changed) return LG_OK;
  map_inputs(o);
  lg_node draft = {.op = o->node->op,
                   .inputs = o->inputs,
                   .input_count = o->input_count,
                   .attributes = o->node->attributes};
  lg_id whole = lg_add_control(o->state->graph, draft,
                               (lg_bodies){.parameters = o->parameters,
                                           .results = o->results,
                                           .result_count = o->bodies->result_count,
                                           .depth = o->bodies->depth + o->state->loops});
  return whole == LG_FAILED ? lg_failure() : map_outputs(o, id, whole);
}

lg_status lg_map_control(lg_mapping *state, lg_id id, bool has_changed) {
  const lg_node *node = lg_node_at(state->graph, id);
  const lg_bodies *bodies = node->bodies;
  if (bodies->selects && lg_twin_of(state, node->inputs[0])->is_batched) return LG_ERROR_GRAPH;
  size_t count = (size_t)node->input_count;
  size_t results = (size_t)bodies->result_count;
  lg_twin *twins = lg_pool_alloc(&state->pool, 2 * count, sizeof(lg_twin));
  lg_id *ids = twins ? lg_pool_alloc(&state->pool, 2 * count + results, sizeof(lg_id)) : NULL;
  bool *is_batched = ids ? lg_pool_alloc(&state->pool, count + results, sizeof(bool)) : NULL;
  if (!is_batched) return LG_ERROR_MEMORY;
  lg_twin *outside = twins + count; // what a captured node's twin is outside the bodies
  for (int32_t i = 0; i < node->input_count; i++) {
    twins[i] = *lg_twin_of(state, node->inputs[i]);
    is_batched[i] = twins[i].is_batched;
    if (i >= bodies->selects) outside[i] = *lg_twin_of(state, bodies->parameters[i]);
  }
  owner o = {state, node, bodies, twins, is_batched, ids, ids + count, ids + 2 * count, 0};
  lg_status status = map_owner(&o, id, has_changed);
  for (int32_t i = bodies->selects; i < node->input_count; i++)
    *lg_twin_of(state, bodies->parameters[i]) = outside[i];
  return status;
}

// ---- The fallback ----

typedef struct loop {
  lg_id *examples, *sequences, *slices; // for each batched input: the example's node, its twin, and one step
  int32_t count;
  lg_ids results;
} loop;

static lg_status build_step(lg_mapping *state, lg_id id, loop *made) {
  lg_graph *graph = state->graph;
  const lg_node *node = lg_node_at(graph, id);
  // The first sequence only counts the examples, since a node that draws may have no other.
  made->slices[0] = lg_parameter_like(graph, made->sequences[0], true);
  for (int32_t i = 0; i < node->input_count; i++) {
    lg_twin input = *lg_twin_of(state, node->inputs[i]);
    if (!input.is_batched) continue;
    made->examples[made->count] = node->inputs[i];
    made->sequences[made->count] = input.id;
    lg_id slice = made->slices[made->count++] = lg_parameter(graph, lg_type_of(graph, node->inputs[i]));
    LG_TRY(lg_set_twin(state, node->inputs[i], slice, false));
  }
  LG_TRY(lg_map_shared(state, id));
  for (lg_id out = lg_first_output(state, id); out != LG_NONE; out = lg_next_output(state, out))
    LG_TRY(lg_ids_push(&made->results, lg_twin_of(state, out)->id));
  return LG_OK;
}

static lg_status add_loop(lg_mapping *state, lg_id id, loop *made) {
  lg_graph *graph = state->graph;
  made->sequences[0] = lg_add_op(graph, &lg_op_range, &state->size, 1, LG_ATTRIBUTES(LG_INT32, 0, NAN, 1));
  LG_TRY(made->sequences[0] == LG_FAILED ? lg_failure() : lg_push_body(graph));
  // It is the scan that reads variables by version, on behalf of its body.
  graph->differentiating = LG_NONE;
  state->loops = true;
  lg_status status = build_step(state, id, made);
  state->loops = false;
  graph->differentiating = id;
  lg_pop_body(graph);
  for (int32_t i = 1; i < made->count; i++)
    *lg_twin_of(state, made->examples[i]) = (lg_twin){made->sequences[i], true};
  LG_TRY(status);
  lg_id scan =
      lg_apply_control(graph, "scan", made->sequences, made->slices, made->count, made->results.items,
                       made->results.count, (const double[]){0, made->count, false, false}, 4);
  int32_t index = 0;
  for (lg_id out = lg_first_output(state, id); out != LG_NONE; out = lg_next_output(state, out))
    LG_TRY(lg_set_twin(state, out, lg_output(graph, scan, index++), true));
  return LG_OK;
}

lg_status lg_loop_over_examples(lg_mapping *state, lg_id id) {
  size_t room = 1 + (size_t)lg_node_at(state->graph, id)->input_count;
  lg_id *ids = lg_pool_alloc(&state->pool, 3 * room, sizeof(lg_id));
  if (!ids) return LG_ERROR_MEMORY;
  loop made = {.examples = ids, .sequences = ids + room, .slices = ids + 2 * room, .count = 1};
  lg_status status = add_loop(state, id, &made);
  lg_free(made.results.items);
  return status;
}
