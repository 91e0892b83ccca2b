// The gradient of a cond is a cond, and that of a loop is a scan in the other direction.
//
// The new body is the old body's gradient. It keeps the old parameters, so the forward nodes that its rules
// read belong to both, and are computed again on the way back. All that a loop has to store is its history:
// the state at the start of each step.
#include "autodiff/control.h"

#include "graph/bodies.h"
#include "ops/control.h"

// One of the new node's inputs, and the parameter that stands for it.
typedef struct binding {
  lg_id input, parameter;
} binding;

typedef struct building {
  lg_backprop *outer;
  lg_graph *graph;
  lg_backward b;
  const lg_bodies *old;
  lg_id *gradients; // for each of the old node's inputs
  lg_ids order;     // of a body
  // Room for lists as long as all inputs and outputs together.
  lg_id *xs, *seeds, *found[2], *results, *inputs, *parameters;
  binding *states, *sequences, *invariants;
  int32_t state_count, sequence_count, invariant_count, result_count, input_count;
  bool *carried;  // for each state, whether its gradient goes from step to step
  bool *replayed; // and whether the way back reads its history
} building;

// ---- Nodes inside the new body ----

// Runs `build` as lg_push_body() would, but at the old body's depth.
static lg_status inside_body(building *rule, lg_status (*build)(building *)) {
  lg_graph *graph = rule->graph;
  int32_t depth = graph->depth;
  lg_controls *controls = graph->controls;
  graph->depth = rule->old->depth;
  graph->controls = NULL;
  lg_status status = build(rule);
  graph->depth = depth;
  graph->controls = controls;
  return status;
}

static lg_id or_zeros(building *rule, lg_id gradient, lg_id like) {
  return gradient == LG_ZERO || gradient == LG_NONE ? lg_unary(rule->graph, &lg_op_zeros_like, like)
                                                    : gradient;
}

static lg_id sum_of(building *rule, lg_id a, lg_id b) {
  return a == LG_ZERO || a == LG_NONE ? b : b == LG_ZERO ? a : lg_add(rule->graph, a, b);
}

// The parameter through which the body gets an output's gradient, or one step of it.
static lg_id receive(building *rule, int32_t output, bool sliced) {
  lg_id g = rule->b.gs[output];
  if (g == LG_ZERO) return LG_ZERO;
  binding *entry =
      sliced ? &rule->sequences[rule->sequence_count++] : &rule->invariants[rule->invariant_count++];
  *entry = (binding){g, lg_parameter_like(rule->graph, g, sliced)};
  return entry->parameter;
}

// Sets found[body] for each input, from the seeds of that body's results.
static lg_status differentiate(building *rule, int body) {
  const lg_bodies *old = rule->old;
  int32_t count = rule->b.node->input_count;
  int32_t wanted = 0;
  for (int32_t i = old->selects; i < count; i++) {
    if (rule->gradients[i] == LG_ZERO) rule->xs[wanted++] = old->parameters[i];
  }
  lg_id *found = rule->found[body];
  lg_question question = {lg_body_results(old, body),      rule->seeds, rule->xs,
                          lg_body_result_count(old, body), wanted,      old->depth};
  LG_TRY(lg_differentiate_body(rule->outer, question, found));
  for (int32_t i = count - 1; i >= 0; i--)
    found[i] = rule->gradients[i] == LG_ZERO ? found[--wanted] : LG_NONE;
  return LG_OK;
}

// ---- The new node ----

static void add_inputs(building *rule, const binding *bindings, int32_t count) {
  for (int32_t i = 0; i < count; i++) {
    rule->inputs[rule->input_count] = bindings[i].input;
    rule->parameters[rule->input_count++] = bindings[i].parameter;
  }
}

static lg_id add_owner(building *rule, const lg_op *op, lg_id selector, lg_attributes attributes) {
  add_inputs(rule, &(binding){selector, LG_NONE}, selector != LG_NONE);
  add_inputs(rule, rule->states, rule->state_count);
  add_inputs(rule, rule->sequences, rule->sequence_count);
  add_inputs(rule, rule->invariants, rule->invariant_count);
  for (int32_t i = lg_first_invariant(rule->old); i < rule->b.node->input_count; i++)
    add_inputs(rule, &(binding){rule->b.x[i], rule->old->parameters[i]}, 1);
  return lg_add_control(
      rule->graph,
      (lg_node){.op = op, .inputs = rule->inputs, .input_count = rule->input_count, .attributes = attributes},
      (lg_bodies){.parameters = rule->parameters,
                  .results = rule->results,
                  .result_count = rule->result_count,
                  .depth = rule->old->depth});
}

// ---- cond ----

static bool is_found(const building *rule, int32_t input) {
  return rule->found[0][input] >= 0 || rule->found[1][input] >= 0;
}

static lg_status build_branches(building *rule) {
  for (int32_t i = 0; i < rule->old->output_count; i++) rule->seeds[i] = receive(rule, i, false);
  LG_TRY(differentiate(rule, 0));
  LG_TRY(differentiate(rule, 1));
  for (int branch = 0; branch < 2; branch++) {
    for (int32_t i = 1; i < rule->b.node->input_count; i++) {
      if (is_found(rule, i))
        rule->results[rule->result_count++] =
            or_zeros(rule, rule->found[branch][i], rule->old->parameters[i]);
    }
  }
  return LG_OK;
}

static lg_status cond_gradients(building *rule) {
  LG_TRY(inside_body(rule, build_branches));
  lg_id owner = rule->result_count ? add_owner(rule, &lg_op_cond, rule->b.x[0], LG_NO_ATTRIBUTES) : LG_NONE;
  for (int32_t i = 1, output = 0; i < rule->b.node->input_count; i++) {
    if (is_found(rule, i)) rule->gradients[i] = lg_output(rule->graph, owner, output++);
    else if (rule->found[0][i] == LG_NONE) rule->gradients[i] = rule->found[1][i];
  }
  return LG_OK;
}

// ---- Loops ----

// These sweeps mark nodes with the number of the graph's latest walk.
static bool is_marked(const building *rule, lg_id id) {
  return lg_node_at(rule->graph, id)->visited == rule->graph->walks;
}

// Returns whether the mark is new.
static bool mark(building *rule, lg_id id) {
  bool was_marked = is_marked(rule, id);
  lg_node_at(rule->graph, id)->visited = rule->graph->walks;
  return !was_marked;
}

static void mark_dependents(building *rule) {
  for (int32_t i = 0; i < rule->order.count; i++) {
    const lg_node *node = lg_node_at(rule->graph, rule->order.items[i]);
    for (int32_t j = 0; lg_lets_gradient_through(node) && j < node->input_count; j++) {
      if (is_marked(rule, node->inputs[j])) mark(rule, rule->order.items[i]);
    }
  }
}

// Marks what marked nodes read: for a gradient to flow back to, or else for their values.
static void mark_inputs(building *rule, bool for_gradient) {
  for (int32_t i = rule->order.count - 1; i >= 0; i--) {
    const lg_node *node = lg_node_at(rule->graph, rule->order.items[i]);
    bool reads = is_marked(rule, rule->order.items[i]);
    if (for_gradient) reads &= lg_lets_gradient_through(node);
    else reads |= node->custom || node->bodies || lg_needs_check(rule->graph, node);
    for (int32_t j = 0; reads && j < node->input_count; j++) {
      if (lg_reads_value(node, j)) mark(rule, node->inputs[j]);
    }
  }
}

// A state's gradient is carried only if the state lies between a wanted input and an output that has a
// gradient, maybe by way of other states. Zeros carried for the others could meet an infinity, and give NaN.
static lg_status choose_carried(building *rule) {
  const lg_bodies *old = rule->old;
  const lg_id *before = old->parameters + old->selects;
  const lg_id *after = lg_body_results(old, 1);
  int32_t results = lg_first_history(old);
  LG_TRY(lg_walk_body(rule->graph, after, results, old->depth, false, &rule->order));
  rule->graph->walks++;
  for (int32_t i = old->selects; i < rule->b.node->input_count; i++) {
    if (rule->gradients[i] == LG_ZERO) mark(rule, old->parameters[i]);
  }
  for (bool grew = true; grew;) {
    mark_dependents(rule);
    grew = false;
    for (int32_t i = 0; i < old->states; i++) grew |= is_marked(rule, after[i]) && mark(rule, before[i]);
  }
  for (int32_t i = 0; i < old->states; i++) rule->carried[i] = is_marked(rule, before[i]);

  rule->graph->walks++;
  for (int32_t i = 0; i < results + old->states; i++) {
    if (rule->b.gs[i] != LG_ZERO) mark(rule, i < results ? after[i] : before[i - results]);
  }
  for (bool grew = true; grew;) {
    mark_inputs(rule, true);
    grew = false;
    for (int32_t i = 0; i < old->states; i++) grew |= is_marked(rule, before[i]) && mark(rule, after[i]);
  }
  for (int32_t i = 0; i < old->states; i++) {
    rule->carried[i] &= is_marked(rule, after[i]) && lg_is_float(lg_type_of(rule->graph, before[i])->dtype);
    rule->gradients[old->selects + i] = rule->carried[i] ? LG_ZERO : LG_NONE;
  }
  return LG_OK;
}

// The new states are the carried gradients, and then a running sum for each invariant. The other results are
// the gradients of the sequences.
static lg_status build_step(building *rule) {
  const lg_bodies *old = rule->old;
  const lg_id *before = old->parameters + old->selects;
  int32_t results = lg_first_history(old);
  for (int32_t i = 0; i < results; i++) {
    if (i >= old->states) rule->seeds[i] = receive(rule, i, true);
    else rule->seeds[i] = rule->carried[i] ? lg_parameter_like(rule->graph, before[i], false) : LG_ZERO;
  }
  LG_TRY(differentiate(rule, 1));
  const lg_id *found = rule->found[1];
  for (int32_t i = 0; i < old->states; i++) {
    if (!rule->carried[i]) continue;
    rule->states[rule->state_count++].parameter = rule->seeds[i];
    lg_id total = sum_of(rule, found[old->selects + i], receive(rule, results + i, true));
    rule->results[rule->result_count++] = or_zeros(rule, total, rule->seeds[i]);
  }
  for (int32_t i = lg_first_invariant(old); i < rule->b.node->input_count; i++) {
    if (found[i] < 0) continue;
    lg_id so_far = rule->states[rule->state_count++].parameter =
        lg_parameter_like(rule->graph, old->parameters[i], false);
    rule->results[rule->result_count++] = lg_add(rule->graph, so_far, found[i]);
  }
  for (int32_t i = old->selects + old->states; i < lg_first_invariant(old); i++) {
    if (found[i] >= 0) rule->results[rule->result_count++] = found[i];
  }
  return lg_check_ids(rule->graph, rule->results, rule->result_count);
}

// Among those whose size is known; else the first.
static int32_t smallest_state(const building *rule) {
  int32_t smallest = 0;
  size_t least = SIZE_MAX;
  for (int32_t i = 0; i < rule->old->states; i++) {
    const lg_type *type = lg_type_of(rule->graph, rule->old->parameters[rule->old->selects + i]);
    if (!lg_is_known(type) || lg_bytes(type) >= least) continue;
    least = lg_bytes(type);
    smallest = i;
  }
  return smallest;
}

// Gives the old parameters their values. A state needs no history if it is read only for its shape, or if the
// step hands it on as it is.
static lg_status replay_forward(building *rule) {
  const lg_bodies *old = rule->old;
  rule->order.count = 0;
  LG_TRY(lg_walk_body(rule->graph, rule->results, rule->result_count, old->depth, false, &rule->order));
  rule->graph->walks++;
  for (int32_t i = 0; i < rule->result_count; i++) mark(rule, rule->results[i]);
  mark_inputs(rule, false);
  const lg_id *before = old->parameters + old->selects;
  bool has_length = old->sequences > 0;
  for (int32_t i = 0; i < old->states; i++) {
    rule->replayed[i] = is_marked(rule, before[i]) && lg_body_results(old, 1)[i] != before[i];
    has_length |= rule->replayed[i];
  }
  // A scan takes its length from a sequence, and a while_loop has none.
  if (!has_length) rule->replayed[smallest_state(rule)] = true;
  for (int32_t i = 0; i < old->states + old->sequences; i++) {
    binding entry = {rule->b.x[old->selects + i], before[i]};
    bool replays = i < old->states && rule->replayed[i];
    if (replays) entry.input = lg_output(rule->graph, rule->b.y, lg_first_history(old) + i);
    if (replays || i >= old->states) rule->sequences[rule->sequence_count++] = entry;
    else rule->invariants[rule->invariant_count++] = entry;
  }
  return LG_OK;
}

static lg_status loop_gradients(building *rule) {
  const lg_bodies *old = rule->old;
  lg_backward b = rule->b;
  LG_TRY(choose_carried(rule));
  LG_TRY(inside_body(rule, build_step));
  const lg_id *found = rule->found[1];
  for (int32_t i = old->selects + old->states; i < b.node->input_count; i++) rule->gradients[i] = found[i];
  if (!rule->result_count) return LG_OK;
  LG_TRY(replay_forward(rule));

  // Which input's gradient each output is.
  int32_t outputs = 0;
  for (int32_t i = 0; i < old->states; i++) {
    if (!rule->carried[i]) continue;
    rule->states[outputs].input = or_zeros(rule, b.gs[i], b.x[old->selects + i]);
    rule->xs[outputs++] = old->selects + i;
  }
  for (int32_t i = lg_first_invariant(old); i < b.node->input_count; i++) {
    if (found[i] < 0) continue;
    rule->states[outputs].input = or_zeros(rule, LG_ZERO, b.x[i]);
    rule->xs[outputs++] = i;
  }
  for (int32_t i = old->selects + old->states; i < lg_first_invariant(old); i++) {
    if (found[i] >= 0) rule->xs[outputs++] = i;
  }
  bool is_while = b.node->op == &lg_op_while_loop;
  lg_id steps = is_while       ? lg_output(rule->graph, b.y, old->output_count - 1)
                : old->selects ? b.x[0]
                               : LG_NONE;
  bool reverse = is_while || b.node->attributes.at[LG_SCAN_REVERSE] == 0;
  lg_id owner = add_owner(rule, &lg_op_scan, steps,
                          LG_ATTRIBUTES(rule->state_count, rule->sequence_count, reverse, steps != LG_NONE));
  for (int32_t i = 0; i < outputs; i++) {
    rule->gradients[rule->xs[i]] = lg_output(rule->graph, owner, i);
    // A carried state may be one whose gradient nobody asked for, and so nobody would look at.
    if (rule->gradients[rule->xs[i]] == LG_FAILED) return lg_failure();
  }
  return owner == LG_FAILED ? lg_failure() : LG_OK;
}

lg_status lg_control_gradients(lg_backprop *outer, lg_graph *graph, lg_backward b, lg_id *gradients) {
  building rule = {.outer = outer, .graph = graph, .b = b, .old = b.node->bodies, .gradients = gradients};
  size_t room = 2 * ((size_t)b.node->input_count + (size_t)rule.old->output_count);
  lg_id **lists[] = {&rule.xs,      &rule.seeds,  &rule.found[0],  &rule.found[1],
                     &rule.results, &rule.inputs, &rule.parameters};
  binding **bindings[] = {&rule.states, &rule.sequences, &rule.invariants};
  lg_pool pool = {0};
  rule.carried = lg_pool_alloc(&pool, room, sizeof(bool));
  rule.replayed = lg_pool_alloc(&pool, room, sizeof(bool));
  bool has_room = rule.carried && rule.replayed;
  for (size_t i = 0; has_room && i < sizeof lists / sizeof lists[0]; i++)
    has_room = (*lists[i] = lg_pool_alloc(&pool, room, sizeof(lg_id))) != NULL;
  for (size_t i = 0; has_room && i < sizeof bindings / sizeof bindings[0]; i++)
    has_room = (*bindings[i] = lg_pool_alloc(&pool, room, sizeof(binding))) != NULL;
  lg_status status = !has_room                   ? LG_ERROR_MEMORY
                     : b.node->op == &lg_op_cond ? cond_gradients(&rule)
                                                 : loop_gradients(&rule);
  lg_free(rule.order.items);
  lg_pool_free(&pool);
  return status;
}
