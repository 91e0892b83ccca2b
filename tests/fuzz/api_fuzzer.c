// A libFuzzer target that drives the public API. Beside the sanitizers' checks it requires that a failed call
// explains itself and changes nothing, that optimised and plain plans agree on types, and on values where
// nothing is rounded, and that nothing leaks. With LAZYGRAD_FUZZ_TRACE set, it prints the graph before each
// run.
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#include "../c/fingerprint.h"
#include "draw.h"

enum { MAX_NODES = 400, MAX_FETCHES = 3, MAX_FEEDS = 8, MAX_RUN_BYTES = 1 << 18, MAX_RUN_FLOPS = 1 << 22 };

static lg_graph *graph;
static lg_dtype usual_dtype;
static lg_session *sessions[2]; // plain and optimised

static void print_graph(void) {
  lg_node_info node;
  for (lg_id id = 0; id < lg_graph_size(graph) && lg_describe(graph, id, &node) == LG_OK; id++) {
    fprintf(stderr, "%3d %s(", id, node.kind);
    for (int i = 0; i < node.input_count; i++) fprintf(stderr, " #%d", node.inputs[i]);
    for (int i = 0; i < node.attribute_count; i++) fprintf(stderr, " %g", node.attributes[i]);
    for (int i = 0; i < node.control_count; i++) fprintf(stderr, " ^%d", node.controls[i]);
    fprintf(stderr, " ): dtype %d, rank %d, sizes", node.value.type.dtype, node.value.type.rank);
    for (int i = 0; i < node.value.type.rank; i++) fprintf(stderr, " %d", node.value.type.dims[i]);
    fputc('\n', stderr);
  }
}

static void require(bool holds, const char *claim) {
  if (holds) return;
  if (graph) print_graph();
  fprintf(stderr, "It is not true that %s. Last error: %s\n", claim, lg_last_error()->message);
  abort();
}

static void check_call(bool succeeded, uint64_t before) {
  if (succeeded) return;
  require(lg_last_error()->status != LG_OK && lg_last_error()->message[0], "a failure has a message");
  require(graph_fingerprint(graph) == before, "a failed call changes nothing");
}

#define CALL(succeeded)                                                                                      \
  do {                                                                                                       \
    uint64_t before = graph_fingerprint(graph);                                                              \
    check_call(succeeded, before);                                                                           \
  } while (0)

static int32_t draw_nodes(lg_id *nodes) {
  int32_t count = rarely() ? 0 : 1 + draw(MAX_FETCHES);
  for (int32_t i = 0; i < count; i++) nodes[i] = draw_node(graph);
  return count;
}

// A value for a node: of its type, as far as that is known, and rarely of another.
static lg_tensor draw_value_for(lg_id id) {
  lg_node_info node;
  bool fits = !rarely() && lg_describe(graph, id, &node) == LG_OK;
  return draw_tensor(fits ? node.value.type : draw_type(usual_dtype));
}

static int32_t draw_feeds(lg_feed *feeds) {
  int32_t count = 0;
  lg_id overridden = draw(8) == 7 ? draw_node(graph) : LG_NONE;
  lg_node_info node;
  for (lg_id id = 0; count < MAX_FEEDS && lg_describe(graph, id, &node) == LG_OK; id++) {
    if (strcmp(node.kind, "placeholder") != 0 && id != overridden) continue;
    feeds[count] = (lg_feed){id, draw_value_for(id)};
    if (!feeds[count].value.data) continue;
    if (feeds[count].value.type.sparse && !rarely()) lg_sparse_canonicalize(&feeds[count].value);
    count++;
  }
  return count;
}

static void free_feeds(const lg_feed *feeds, int32_t count) {
  for (int32_t i = 0; i < count; i++) free(feeds[i].value.data);
}

static void add_placeholder(void) {
  lg_type type = draw_type(usual_dtype);
  if (draw(2)) type.dims[draw(2)] = LG_UNKNOWN;
  if (draw(8) == 7) type.rank = LG_UNKNOWN;
  lg_tensor value = draw(4) == 3 ? draw_tensor(rarely() ? draw_type(usual_dtype) : type) : (lg_tensor){0};
  if (value.data) CALL(lg_placeholder_with_default(graph, &type, &value, draw_name()) >= 0);
  else CALL(lg_placeholder(graph, &type, draw_name()) >= 0);
  free(value.data);
}

static void add_value(void) {
  lg_tensor value = draw_tensor(draw_type(usual_dtype));
  if (!value.data) return;
  if (value.type.sparse && draw(2)) CALL(lg_sparse_canonicalize(&value) == LG_OK);
  if (draw(2)) CALL(lg_constant(graph, &value, draw_name()) >= 0);
  else CALL(lg_variable(graph, &value, draw_name(), !rarely()) >= 0);
  free(value.data);
}

static void compute_at_once(void) {
  op_call call = draw_call(graph, usual_dtype);
  lg_tensor inputs[MAX_INPUTS], results[MAX_OUTPUTS];
  bool complete = true;
  for (int32_t i = 0; i < call.input_count; i++)
    complete &= (inputs[i] = draw_value_for(call.inputs[i])).data != NULL;
  if (complete && lg_compute(call.kind, inputs, call.input_count, call.attributes, call.attribute_count,
                             results) == LG_OK) {
    for (int32_t i = 0; i == 0 || i < call.output_count; i++) {
      mix_tensor(0, &results[i]);
      lg_free(results[i].data);
    }
  }
  for (int32_t i = 0; i < call.input_count; i++) free(inputs[i].data);
}

static void differentiate(void) {
  lg_id xs[MAX_FETCHES], gradients[MAX_FETCHES];
  int32_t count = draw_nodes(xs);
  CALL(lg_gradients(graph, draw_node(graph), xs, count, gradients) == LG_OK);
}

static void add_train_step(void) {
  lg_optimizer optimizer = {
      (lg_method)draw(LG_ADAM + 2), draw(2), LG_NONE, draw(2), 0.1, 0.9, 0.99, 1e-8, draw(2)};
  if (draw(8) == 7) optimizer.rate_node = draw_node(graph);
  if (rarely()) optimizer.momentum = optimizer.rate = draw_number();
  lg_id variables[MAX_FETCHES], gradients[MAX_FETCHES] = {LG_NONE, LG_NONE, LG_NONE};
  int32_t count = draw(4) == 3 ? draw_nodes(variables) : 0;
  if (count && draw(2) && draw_nodes(gradients))
    CALL(lg_apply_gradients(graph, &optimizer, gradients, variables, count) >= 0);
  else if (draw(4) == 3)
    CALL(lg_minimize_clipped(graph, &optimizer, draw_node(graph), NULL, 0, draw_number()) >= 0);
  else CALL(lg_minimize(graph, &optimizer, draw_node(graph), count ? variables : NULL, count) >= 0);
}

static void rewrite(void) {
  lg_id fetches[MAX_FETCHES];
  int32_t count = draw_nodes(fetches);
  lg_pass_report report = {0};
  CALL(lg_run_pass(graph, (lg_pass)draw(LG_PASS_SIMPLIFY + 2), fetches, count, &report) == LG_OK);
  lg_free(report.replaced);
}

static bool is_cheap(lg_session *session, const lg_request *request) {
  const lg_report *report;
  CALL((report = lg_session_explain(session, request)));
  return report && report->peak_bytes <= MAX_RUN_BYTES && report->flops <= MAX_RUN_FLOPS;
}

// Runs a request if it is cheap. Returns a hash of the results' types and the count, or 0 for no results.
static uint64_t run_in(lg_session *session, const lg_request *request) {
  if (!is_cheap(session, request)) return 0;
  const lg_report *report;
  uint64_t before = graph_fingerprint(graph);
  check_call((report = lg_session_run(session, request)), before);
  if (!report) return 0;
  if (request->flags & LG_RUN_NO_COMMIT) require(graph_fingerprint(graph) == before, "nothing is committed");
  uint64_t types = 1 + (uint64_t)report->evaluated;
  for (int32_t i = 0; i < report->result_count; i++) {
    types = mix_type(types, &report->results[i].type);
    mix_tensor(0, &report->results[i]);
  }
  return types;
}

static void run_fetches(const lg_id *fetches, int32_t count) {
  lg_feed feeds[MAX_FEEDS];
  lg_request request = {graph, fetches, count, feeds, 0, draw(4) == 3 ? draw(8) : 0};
  request.feed_count = draw_feeds(feeds);
  if (getenv("LAZYGRAD_FUZZ_TRACE")) print_graph();
  uint64_t plain = run_in(sessions[0], &request), optimised = run_in(sessions[1], &request);
  require(!plain || !optimised || plain == optimised, "both plans give the same types and count");
  if (optimised && draw(2)) run_in(sessions[1], &request);
  free_feeds(feeds, request.feed_count);
}

static void run(void) {
  lg_id fetches[MAX_FETCHES];
  run_fetches(fetches, draw_nodes(fetches));
}

// Whether two dense float tensors of one type hold the same numbers. 0 and -0 count as the same.
static bool same_numbers(const lg_tensor *a, const lg_tensor *b) {
  for (size_t i = 0; i < element_count(&a->type); i++) {
    if (a->type.dtype == LG_FLOAT32 && ((float *)a->data)[i] != ((float *)b->data)[i]) return false;
    if (a->type.dtype == LG_FLOAT64 && ((double *)a->data)[i] != ((double *)b->data)[i]) return false;
  }
  return true;
}

static void add_pattern(void) {
  lg_id fetches[2];
  lg_request request = {graph, fetches, draw_pattern(graph, fetches), NULL, 0, LG_RUN_NO_COMMIT};
  // An open control scope can make the pattern wait for a node that is costly, or needs a feed.
  if (!is_cheap(sessions[0], &request)) return;
  if (getenv("LAZYGRAD_FUZZ_TRACE")) print_graph();
  const lg_report *plain = lg_session_run(sessions[0], &request);
  // The optimised run sometimes commits, which is when a variable is updated in place.
  if (draw(2)) request.flags = 0;
  lg_tensor expected[2];
  int32_t count = plain ? plain->result_count : 0;
  for (int32_t i = 0; i < count; i++) {
    size_t bytes = element_count(&plain->results[i].type) * element_bytes(plain->results[i].type.dtype);
    expected[i] = (lg_tensor){plain->results[i].type, malloc(bytes + 1)};
    if (bytes) memcpy(expected[i].data, plain->results[i].data, bytes);
  }
  const lg_report *optimised = lg_session_run(sessions[1], &request);
  for (int32_t i = 0; i < count; i++) {
    require(!optimised || same_numbers(&expected[i], &optimised->results[i]),
            "both plans give the same values");
    free(expected[i].data);
  }
  if (draw(2)) run_fetches(fetches, request.fetch_count);
}

// A new node is often run at once, with its gradient, as a later draw would seldom come back to it.
static void add_op(void) {
  op_call call = draw_call(graph, usual_dtype);
  lg_id nodes[2] = {LG_NONE, LG_NONE};
  CALL((nodes[0] = lg_apply(graph, call.kind, call.inputs, call.input_count, call.attributes,
                            call.attribute_count)) >= 0);
  if (nodes[0] < 0 || draw(4) == 3) return;
  // One output or more are read, and rarely the whole is used as if it had a value.
  lg_id whole = nodes[0];
  for (int reads = call.output_count && !rarely() ? 1 + draw(2) : 0; reads > 0; reads--) {
    double index = draw(call.output_count);
    nodes[1] = nodes[0] == whole ? LG_NONE : nodes[0];
    CALL((nodes[0] = lg_apply(graph, "output", &whole, 1, &index, 1)) >= 0);
  }
  if (call.input_count && draw(2))
    CALL(lg_gradients(graph, nodes[0], &call.inputs[draw(call.input_count)], 1, &nodes[1]) == LG_OK);
  run_fetches(nodes, nodes[1] >= 0 ? 2 : 1);
}

// Builds a few ops on the examples of some nodes, and maps them.
static void map_examples(void) {
  lg_id xs[MAX_FETCHES], examples[MAX_FETCHES], ys[MAX_FETCHES];
  int32_t count = draw_nodes(xs);
  for (int32_t i = 0; i < count; i++)
    CALL((examples[i] = rarely() ? draw_node(graph) : lg_example_of(graph, xs[i])) >= 0);
  for (int ops = 1 + draw(4); ops > 0; ops--) {
    op_call call = draw_call(graph, usual_dtype);
    CALL(lg_apply(graph, call.kind, call.inputs, call.input_count, call.attributes, call.attribute_count) >=
         0);
  }
  if (draw(2)) differentiate();
  int32_t y_count = draw_nodes(ys);
  ys[0] = lg_graph_size(graph) - 1;
  CALL(lg_vmap(graph, xs, examples, count, ys, y_count) == LG_OK);
  run_fetches(ys, y_count);
}

static void transform(void) {
  lg_id y = draw_node(graph), x = draw_node(graph), other = draw_node(graph), result = LG_NONE;
  switch (draw(7)) {
  case 0: CALL(lg_vjp(graph, y, other, &x, 1, &result) == LG_OK); break;
  case 1: CALL((result = lg_jvp(graph, y, &x, &other, 1)) >= 0); break;
  case 2: CALL((result = lg_jacobian(graph, y, x)) >= 0); break;
  case 3: CALL((result = lg_hessian(graph, y, x)) >= 0); break;
  case 4: CALL(lg_recompute(graph, x, &y, 1) == LG_OK); break;
  default: map_examples();
  }
  if (result >= 0) run_fetches(&result, 1);
}

static lg_id add_parameter(lg_id input, bool is_sequence) {
  lg_node_info node;
  lg_type type = lg_describe(graph, input, &node) || rarely() ? draw_type(usual_dtype) : node.value.type;
  if (is_sequence && type.rank > 0 && type.rank <= LG_MAX_RANK)
    memmove(type.dims, type.dims + 1, (size_t)--type.rank * sizeof type.dims[0]);
  lg_id parameter;
  CALL((parameter = lg_parameter(graph, &type)) >= 0);
  return parameter;
}

// A bool scalar, if the node that it draws has numbers.
static lg_id add_predicate(void) {
  lg_id total = lg_apply(graph, "reduce_sum", (lg_id[]){draw_node(graph)}, 1, (double[]){0, 1}, 2);
  return lg_apply(graph, "cast", &total, 1, (double[]){LG_BOOL}, 1);
}

// Mostly of the type of `like`, as a next state or a second branch has to be.
static lg_id add_result(lg_id like) {
  lg_id operands[] = {like, draw_node(graph)};
  lg_id result =
      draw(4) < 3 ? lg_apply(graph, draw(2) ? "add" : "multiply", operands, 2, NULL, 0) : LG_FAILED;
  return result >= 0 ? result : operands[rarely()];
}

static void add_control(void) {
  enum { COND, SCAN, WHILE };
  const int kind = draw(3), states = kind == COND ? 0 : (kind == WHILE) + draw(2);
  const int selects = kind == COND || (kind == SCAN && draw(8) == 7);
  const int count = selects + states + (kind == SCAN ? 1 + draw(2) : 0);
  lg_id inputs[4], parameters[4], results[4];
  for (int i = 0; i < count; i++) inputs[i] = kind == COND ? add_predicate() : draw_node(graph);
  if (lg_push_body(graph)) return;
  for (int i = 0; i < count; i++)
    parameters[i] = i < selects ? LG_NONE : add_parameter(inputs[i], i >= selects + states);
  for (int ops = draw(4); ops > 0 && lg_graph_size(graph) < MAX_NODES; ops--)
    (draw(4) < 3 ? add_op : add_control)();
  int32_t result_count = 0;
  if (kind == WHILE) results[result_count++] = add_predicate();
  for (int i = 0; i < states; i++) results[result_count++] = add_result(parameters[selects + i]);
  if (kind != WHILE) results[result_count++] = draw_node(graph);
  if (kind == COND) results[result_count++] = add_result(results[0]);
  lg_pop_body(graph);

  double attributes[] = {states, kind == SCAN ? count - selects - states : draw(4), draw(2), selects};
  if (rarely()) attributes[0] = draw_number();
  lg_id owner, nodes[3] = {LG_NONE, LG_NONE, LG_NONE};
  CALL((owner =
            lg_apply_control(graph, (const char *[]){"cond", "scan", "while_loop"}[kind], inputs, parameters,
                             count, results, result_count, attributes, (int32_t[]){0, 4, 2}[kind])) >= 0);
  CALL((nodes[0] = lg_apply(graph, "output", &owner, 1, (double[]){draw(2) ? 0 : draw(5)}, 1)) >= 0);
  lg_node_info node;
  int32_t made = 1;
  if (nodes[0] < 0 || lg_describe(graph, owner, &node)) return;
  const lg_id x = node.inputs[draw(node.input_count < 256 ? node.input_count : 256)];
  for (int orders = draw(3); orders > 0 && nodes[made - 1] >= 0; orders--, made++)
    CALL(lg_gradients(graph, nodes[made - 1], &x, 1, &nodes[made]) == LG_OK);
  run_fetches(nodes, made - (nodes[made - 1] < 0));
}

static lg_status fill_with_zeros(void *fails, const lg_tensor *inputs, int32_t count,
                                 const lg_tensor *output) {
  for (int32_t i = 0; i < count; i++) mix_tensor(0, &inputs[i]);
  size_t bytes = element_count(&output->type) * element_bytes(output->type.dtype);
  if (bytes) memset(output->data, 0, bytes);
  return fails ? LG_ERROR_ARGUMENT : LG_OK;
}

static lg_status draw_gradient(void *context, lg_graph *owner, lg_id node, lg_id upstream, lg_id *gradients) {
  (void)context;
  (void)node;
  gradients[0] = draw(2) ? draw_node(owner) : upstream;
  return LG_OK;
}

static void add_custom_op(void) {
  static const lg_custom_op ops[] = {{"zeros", NULL, NULL, fill_with_zeros, draw_gradient},
                                     {"failing", "fails", NULL, fill_with_zeros, NULL}};
  lg_id inputs[MAX_FETCHES];
  int32_t count = draw_nodes(inputs);
  CALL(lg_apply_custom(graph, &ops[draw(4) == 3], inputs, count) >= 0);
}

static void check_gradients(void) {
  lg_feed feeds[MAX_FEEDS];
  lg_id y = draw_node(graph), x = draw_node(graph);
  int32_t feed_count = draw_feeds(feeds);
  // It runs the graph several times for each element of x.
  const lg_report *plan =
      lg_session_explain(sessions[0], &(lg_request){graph, (lg_id[]){y, x}, 2, feeds, feed_count, 0});
  if (!plan ||
      (plan->peak_bytes < 2048 && plan->flops < 4096 && element_count(&plan->results[1].type) < 64)) {
    uint64_t before = graph_fingerprint(graph);
    lg_check_gradients(graph, y, &x, 1, feeds, feed_count, &(lg_gradient_check){0});
    require(graph_fingerprint(graph) == before, "checking gradients changes nothing");
  }
  free_feeds(feeds, feed_count);
}

static void set_variable(void) {
  lg_id id = draw_node(graph);
  lg_tensor value = draw_value_for(id);
  if (value.data) CALL(lg_set_variable(graph, id, &value) == LG_OK);
  if (draw(4) == 3) CALL(lg_set_trainable(graph, id, draw(2)) == LG_OK);
  free(value.data);
}

static void restore_links(void) {
  lg_id versions[256];
  lg_node_info newest;
  if (lg_describe(graph, lg_graph_size(graph) - 1, &newest) != LG_OK || newest.input_count > 256) return;
  for (int32_t i = 0; i < newest.input_count; i++) versions[i] = draw(2) ? draw_node(graph) : LG_NONE;
  CALL(lg_restore_links(graph, draw(2) ? draw_node(graph) : LG_NONE, versions) == LG_OK);
}

static void edit_graph(void) {
  lg_id nodes[MAX_FETCHES];
  int32_t count = draw_nodes(nodes);
  switch (draw(11)) {
  case 0: CALL(lg_push_scope(graph, draw_name()) == LG_OK); break;
  case 1: lg_pop_scope(graph); break;
  case 2: CALL(lg_push_controls(graph, nodes, count) == LG_OK); break;
  case 3: lg_pop_controls(graph); break;
  case 4: CALL(lg_rename(graph, draw_node(graph), draw_name()) == LG_OK); break;
  case 5: CALL(lg_graph_reset(graph) == LG_OK); break;
  case 6: CALL(lg_graph_truncate(graph, draw_node(graph)) == LG_OK); break;
  case 7: set_variable(); break;
  case 8: restore_links(); break;
  case 9: add_custom_op(); break;
  default: check_gradients();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static void (*const actions[])(void) = {
      add_value, add_value,       add_placeholder, add_op,     add_op,
      add_op,    add_op,          add_op,          add_op,     run,
      run,       compute_at_once, differentiate,   transform,  add_train_step,
      rewrite,   edit_graph,      add_control,     add_control};
  start_drawing(bytes, size);
  size_t live_before = lg_live_bytes();
  usual_dtype = draw(4) < 3 ? (lg_dtype)draw(2) : (lg_dtype)draw(LG_NO_VALUE);
  graph = lg_graph_new(usual_dtype == LG_FLOAT64 ? LG_FLOAT64 : LG_FLOAT32, 0);
  for (int optimize = 0; optimize <= 1; optimize++) sessions[optimize] = lg_session_new(optimize);
  require(graph && sessions[0] && sessions[1], "the engine starts");

  while (has_bytes_left() && lg_graph_size(graph) < MAX_NODES) {
    if (draw(32) == 31) add_pattern();
    else actions[draw(sizeof actions / sizeof actions[0])]();
  }

  // One session goes before the graph and one after it.
  require(!lg_session_free(sessions[0]) && !lg_graph_free(graph) && !lg_session_free(sessions[1]),
          "freeing works");
  graph = NULL;
  if (lg_live_bytes() != live_before) __lsan_do_recoverable_leak_check(); // says where it was allocated
  require(lg_live_bytes() == live_before, "nothing leaks");
  return 0;
}
