// Plays whole programs again and again, failing a later allocation each time. The call that meets the fault
// must report it, change nothing, and work when repeated; the program must end as if nothing had happened.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fingerprint.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define IDS(...) (lg_id[]){__VA_ARGS__}, COUNT(((lg_id[]){__VA_ARGS__}))
#define ATTRIBUTES(...) (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__}))
#define NO_ATTRIBUTES NULL, 0

static lg_graph *graph;
static lg_session *session;
static uint64_t outcome; // a hash of every result
static int64_t fault;    // how many allocations succeed before one fails
static int failures;

static void require(bool holds, const char *claim, const char *call) {
  if (holds) return;
  fprintf(stderr, "With allocation %lld failing, it is not true that %s\n  in %s\n  last error: %s\n",
          (long long)fault, claim, call, lg_last_error()->message);
  exit(EXIT_FAILURE);
}

static uint64_t state(void) {
  return graph ? graph_fingerprint(graph) : 0;
}

static void check_failure(uint64_t before, const char *call) {
  require(lg_last_error()->status == LG_ERROR_MEMORY, "the error is a memory error", call);
  require(strstr(lg_last_error()->message, "out of memory"), "the message says so", call);
  require(++failures == 1, "only the fault fails a call", call);
  require(state() == before, "the graph is unchanged", call);
}

// Makes a call until `succeeded`, which contains it, is true.
#define INSIST(succeeded)                                                                                    \
  for (uint64_t before = state(); !(succeeded);) check_failure(before, #succeeded)

static lg_id apply(const char *kind, const lg_id *inputs, int32_t count, const double *attributes,
                   int32_t attribute_count) {
  lg_id node;
  for (uint64_t before = state();
       (node = lg_apply(graph, kind, inputs, count, attributes, attribute_count)) < 0;)
    check_failure(before, kind);
  return node;
}

static lg_tensor sample(lg_type type) {
  static float numbers[256];
  for (int i = 0; i < COUNT(numbers); i++) numbers[i] = (float)(i * 7 % 11 - 5) / 8;
  return (lg_tensor){type, numbers};
}

static lg_type matrix(int32_t rows, int32_t columns) {
  return (lg_type){LG_FLOAT32, 0, 2, {rows, columns}};
}

static lg_id variable(lg_type type, const char *name) {
  lg_tensor value = sample(type);
  lg_id node;
  INSIST((node = lg_variable(graph, &value, name, 1)) >= 0);
  return node;
}

static lg_id constant(lg_tensor value) {
  lg_id node;
  INSIST((node = lg_constant(graph, &value, NULL)) >= 0);
  return node;
}

static lg_id scalar(float value) {
  return constant((lg_tensor){{.dtype = LG_FLOAT32}, &value});
}

static lg_id placeholder(lg_type type) {
  lg_id node;
  INSIST((node = lg_placeholder(graph, &type, NULL)) >= 0);
  return node;
}

static lg_id mean(lg_id x) {
  return apply("mean", IDS(x), ATTRIBUTES(0, 1));
}

static lg_id minimize(lg_method method, lg_id loss) {
  const lg_optimizer optimizer = {method, 1, LG_NONE, 0, 0.1, 0.9, 0.99, 1e-8, 0};
  lg_id step;
  INSIST((step = lg_minimize(graph, &optimizer, loss, NULL, 0)) >= 0);
  return step;
}

static void run(const lg_id *fetches, int32_t count, const lg_feed *feed, int32_t flags) {
  const lg_request request = {graph, fetches, count, feed, feed ? 1 : 0, flags};
  const lg_report *report;
  INSIST(report = lg_session_run(session, &request));
  for (int32_t i = 0; i < report->result_count; i++) outcome = mix_tensor(outcome, &report->results[i]);
}

static void train_classifier(void) {
  lg_id x = placeholder(matrix(LG_UNKNOWN, 3));
  INSIST(lg_push_scope(graph, "layer") == LG_OK);
  lg_id hidden = apply("matmul", IDS(x, variable(matrix(3, 4), "w")), NO_ATTRIBUTES);
  hidden = apply("add", IDS(hidden, variable(matrix(1, 4), "b")), NO_ATTRIBUTES);
  lg_pop_scope(graph);
  hidden =
      apply("random_dropout", IDS(apply("tanh", IDS(hidden), NO_ATTRIBUTES), scalar(0.25f)), ATTRIBUTES(-1));
  lg_id labels = apply("arg_max", IDS(x), ATTRIBUTES(0, 0, 1));
  lg_id loss = mean(apply("softmax_cross_entropy", IDS(hidden, labels), NO_ATTRIBUTES));
  INSIST(lg_rename(graph, loss, "loss") == LG_OK);
  lg_id step = minimize(LG_ADAM, loss);

  const lg_feed two_rows = {x, sample(matrix(2, 3))}, five_rows = {x, sample(matrix(5, 3))};
  run(IDS(loss, step), &two_rows, 0);
  run(IDS(loss, step), &two_rows, 0);
  run(IDS(loss), &five_rows, LG_RUN_TRACE | LG_RUN_NO_COMMIT);
  INSIST(lg_session_explain(session, &(lg_request){graph, IDS(loss), &five_rows, 1, 0}));
  INSIST(lg_graph_reset(graph) == LG_OK);
  run(IDS(loss), &five_rows, 0);
}

static void train_convolution(void) {
  lg_id image = constant(sample((lg_type){LG_FLOAT32, 0, 4, {1, 4, 4, 2}}));
  lg_id filter = variable((lg_type){LG_FLOAT32, 0, 4, {3, 3, 2, 2}}, NULL);
  lg_id features = apply("conv2d", IDS(image, filter), ATTRIBUTES(1, 1, 1, 1, 1, 0, 0, 0, 0, 1));
  features = apply("max_pool2d", IDS(features), ATTRIBUTES(2, 2, 1, 1, 0, 0, 0, 0, 0, 2, 2));
  lg_id rows = apply("size_of", IDS(features), ATTRIBUTES(0, 1));
  features = apply("reshape", IDS(features, rows), ATTRIBUTES(NAN, -1));
  features = apply("sharded_matmul", IDS(features, constant(sample(matrix(4, 3)))), ATTRIBUTES(2, 2));
  lg_id loss = mean(features);
  run(IDS(loss, minimize(LG_GRADIENT_DESCENT, loss)), NULL, 0);
}

static void solve_and_enlarge(void) {
  lg_id w = variable(matrix(2, 2), "w");
  lg_id square = apply("einsum", IDS(w, w), ATTRIBUTES('i', 'j', ',', 'k', 'j'));
  lg_id solution = apply("solve", IDS(apply("cholesky", IDS(square), NO_ATTRIBUTES), w), NO_ATTRIBUTES);
  lg_id loss = apply("log_det", IDS(apply("atan2", IDS(solution, w), NO_ATTRIBUTES)), NO_ATTRIBUTES);
  run(IDS(loss, minimize(LG_GRADIENT_DESCENT, loss)), NULL, 0);
  lg_id image = variable((lg_type){LG_FLOAT32, 0, 4, {1, 1, 2, 2}}, "image");
  image = apply("conv2d_transpose", IDS(image, image), ATTRIBUTES(2, 2, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0));
  run(IDS(apply("resize2d", IDS(image), ATTRIBUTES(1, 0, 3, 3))), NULL, 0);
}

static void differentiate_twice(void) {
  lg_id x = variable(matrix(1, 2), "x"), first, second;
  lg_id y = apply("sigmoid", IDS(apply("multiply", IDS(x, x), NO_ATTRIBUTES)), NO_ATTRIBUTES);
  INSIST(lg_gradients(graph, y, &x, 1, &first) == LG_OK);
  INSIST(lg_gradients(graph, first, &x, 1, &second) == LG_OK);
  run(IDS(second), NULL, 0);
  lg_gradient_check check;
  INSIST(lg_check_gradients(graph, y, &x, 1, NULL, 0, &check) == LG_OK);
  require(check.worst < 1e-6, "the gradients agree", __func__);

  lg_id zeroed = apply("assign_sub", IDS(x, x), NO_ATTRIBUTES);
  INSIST(lg_push_controls(graph, &zeroed, 1) == LG_OK);
  y = apply("add", IDS(apply("relu", IDS(x), NO_ATTRIBUTES), zeroed), NO_ATTRIBUTES);
  lg_pop_controls(graph);
  lg_gradient_report report;
  INSIST(lg_report_gradients(graph, y, &x, 1, NULL, 0, 1, &report) == LG_OK);
  require(report.check.worst < 1e-6 && report.kinks == 1, "they agree beside a kink", __func__);
}

static void transform(void) {
  lg_id w = variable(matrix(2, 2), "w"), x = placeholder(matrix(LG_UNKNOWN, 2)), example, along, hessian;
  INSIST((example = lg_example_of(graph, x)) >= 0);
  lg_id first = lg_graph_size(graph);
  lg_id y = apply("matmul", IDS(example, w), NO_ATTRIBUTES);
  y = apply("random_dropout", IDS(apply("sort", IDS(y), ATTRIBUTES(0, 0)), scalar(0.25f)), ATTRIBUTES(-1));
  // A batched table with batched indices has no rule, and goes into a scan.
  y = apply("gather", IDS(y, apply("arg_max", IDS(y), ATTRIBUTES(0, 1))), ATTRIBUTES(0));
  INSIST(lg_recompute(graph, first, &y, 1) == LG_OK);
  lg_id ys[2] = {y};
  INSIST(lg_vjp(graph, y, y, &w, 1, &ys[1]) == LG_OK);
  INSIST(lg_vmap(graph, &x, &example, 1, ys, 2) == LG_OK);
  run(ys, 2, &(lg_feed){x, sample(matrix(3, 2))}, 0);
  y = apply("tanh", IDS(w), NO_ATTRIBUTES);
  INSIST((along = lg_jvp(graph, y, &w, &w, 1)) >= 0);
  INSIST((hessian = lg_hessian(graph, y, w)) >= 0);
  run(IDS(along, hessian), NULL, 0);
}

static void differentiate_loop(void) {
  const lg_type row = matrix(1, 2);
  const lg_tensor steps = sample((lg_type){LG_FLOAT32, 0, 3, {3, 1, 2}});
  lg_id w = variable(row, "w"), xs, carried, step, loop, slopes, train;
  INSIST((xs = lg_placeholder_with_default(graph, &steps.type, &steps, NULL)) >= 0);
  INSIST(lg_push_body(graph) == LG_OK);
  INSIST((carried = lg_parameter(graph, &row)) >= 0);
  INSIST((step = lg_parameter(graph, &row)) >= 0);
  lg_id next = apply("multiply", IDS(carried, step), NO_ATTRIBUTES);
  lg_pop_body(graph);
  INSIST((loop = lg_apply_control(graph, "scan", (lg_id[]){w, xs}, IDS(carried, step), &next, 1,
                                  ATTRIBUTES(1, 1, 0, 0))) >= 0);
  lg_id history = apply("output", &loop, 1, ATTRIBUTES(1));
  INSIST((slopes = lg_jacobian(graph, history, w)) >= 0);
  lg_id loss = mean(apply("multiply", IDS(slopes, w), NO_ATTRIBUTES));
  const lg_optimizer momentum = {LG_MOMENTUM, 1, LG_NONE, 0, 0.1, 0.9, 0, 0, 0.1};
  INSIST((train = lg_minimize_clipped(graph, &momentum, loss, NULL, 0, 0.01)) >= 0);
  run(IDS(slopes, train), NULL, LG_RUN_CHECK_NUMERICS);
}

static void assign_and_rewrite(void) {
  lg_id counter = variable(matrix(1, 1), "counter");
  lg_id one = apply("subtract", IDS(scalar(3), scalar(2)), NO_ATTRIBUTES);
  lg_id update = apply("assign_add", IDS(counter, one), NO_ATTRIBUTES);
  INSIST(lg_push_controls(graph, &update, 1) == LG_OK);
  lg_id left = apply("multiply", IDS(counter, one), NO_ATTRIBUTES);
  lg_id right = apply("multiply", IDS(counter, one), NO_ATTRIBUTES);
  lg_pop_controls(graph);
  lg_id sum = apply("add", IDS(left, right), NO_ATTRIBUTES);
  for (lg_pass pass = LG_PASS_FOLD; pass <= LG_PASS_SIMPLIFY; pass++) {
    lg_pass_report report;
    INSIST(lg_run_pass(graph, pass, &sum, 1, &report) == LG_OK);
    outcome = mix(outcome, report.replaced, (size_t)report.replaced_count * 2 * sizeof(lg_id));
    lg_free(report.replaced);
  }
  const lg_tensor value = sample(matrix(1, 1));
  run(IDS(sum), NULL, 0);
  INSIST(lg_set_variable(graph, counter, &value) == LG_OK);
  run(IDS(sum), NULL, 0);
}

static void rank_rows(void) {
  lg_id x = variable(matrix(2, 5), "x");
  lg_id rows = apply("size_of", IDS(x), ATTRIBUTES(0, 0));
  lg_id top = apply("top_k", IDS(apply("sort", IDS(x), ATTRIBUTES(0, 0)), rows), ATTRIBUTES(-1, 1, NAN));
  lg_id indices = apply("output", IDS(top), ATTRIBUTES(1));
  lg_id taken = apply("take_along_axis", IDS(x, indices), ATTRIBUTES(-1));
  lg_id loss = mean(apply("multiply", IDS(taken, apply("output", IDS(top), ATTRIBUTES(0))), NO_ATTRIBUTES));
  run(IDS(loss, top, minimize(LG_GRADIENT_DESCENT, loss)), NULL, 0);

  const lg_tensor value = sample(matrix(1, 4));
  lg_id fixed = apply("top_k", IDS(constant(value)), ATTRIBUTES(1, 1, 1));
  lg_id size = apply("reshape", IDS(apply("output", IDS(fixed), ATTRIBUTES(1))), NO_ATTRIBUTES);
  lg_id sized =
      apply("one_hot", IDS(indices, apply("add", IDS(size, size), NO_ATTRIBUTES)), ATTRIBUTES(0, NAN));
  run(IDS(sized, size, apply("arg_sort", IDS(constant(value)), ATTRIBUTES(1, 0))), NULL, 0);
  lg_tensor results[2];
  INSIST(lg_compute("top_k", &value, 1, ATTRIBUTES(1, 1, 2), results) == LG_OK);
  for (int i = 0; i < COUNT(results); i++) {
    outcome = mix_tensor(outcome, &results[i]);
    lg_free(results[i].data);
  }
}

static void rearrange_and_sample(void) {
  lg_id x = variable(matrix(2, 3), "x");
  lg_id rows = apply("size_of", IDS(x), ATTRIBUTES(0, 0));
  lg_id drawn = apply("random_categorical", IDS(x), ATTRIBUTES(1));
  lg_id y =
      apply("index_add",
            IDS(x, apply("min", IDS(drawn), ATTRIBUTES(0, 1)), apply("diagonal", IDS(x), NO_ATTRIBUTES)),
            ATTRIBUTES(1));
  y = apply("update_slice", IDS(apply("tile", IDS(x, rows), ATTRIBUTES(NAN, 1)), y, rows), ATTRIBUTES(0));
  y = apply("pad_reflect", IDS(apply("roll", IDS(y, rows), ATTRIBUTES(1))), ATTRIBUTES(0, 0, 1, 0));
  y = apply("cum_prod", IDS(apply("flip", IDS(apply("tril", IDS(y), ATTRIBUTES(1))), ATTRIBUTES(1))),
            ATTRIBUTES(1, 0, 0));
  lg_id loss = apply("std", IDS(y), ATTRIBUTES(1, 0, 1));
  run(IDS(loss, apply("any", IDS(y), ATTRIBUTES(0, 1)), minimize(LG_GRADIENT_DESCENT, loss)), NULL, 0);
}

static void multiply_sparse(void) {
  struct {
    int32_t count, padding;
    float values[3];
    int32_t rows[3], columns[3];
  } entries = {3, 0, {1, 2, 3}, {1, 0, 1}, {2, 0, 2}};
  lg_feed feed = {LG_NONE, {{LG_FLOAT32, 1, 2, {2, 3}}, &entries}};
  INSIST(lg_sparse_canonicalize(&feed.value) == LG_OK);
  feed.node = placeholder(feed.value.type);
  lg_id loss = mean(apply("sparse_matmul", IDS(feed.node, variable(matrix(3, 2), NULL)), ATTRIBUTES(0)));
  run(IDS(loss, minimize(LG_MOMENTUM, loss)), &feed, 0);
}

static void train_on_pieces(void) {
  lg_id table = variable(matrix(16, 2), "table"),
        stack = variable((lg_type){LG_FLOAT32, 0, 3, {1, 2, 2}}, "stack");
  lg_id rows[2];
  for (int32_t i = 0; i < 2; i++) {
    lg_id index = constant((lg_tensor){{LG_INT32, 0, 1, {1}}, &i});
    rows[i] = apply("gather", IDS(table, index), ATTRIBUTES(0));
  }
  lg_id x = placeholder((lg_type){LG_FLOAT32, 0, 3, {LG_UNKNOWN, 2, 1}});
  lg_id y = apply("matmul", IDS(stack, x), NO_ATTRIBUTES);
  lg_id batch = apply("slice", IDS(apply("shape_of", IDS(x), NO_ATTRIBUTES)), ATTRIBUTES(0, 0, 1, 1));
  y = apply("reshape", IDS(y, batch), ATTRIBUTES(NAN, -1));
  for (int i = 0; i < 2; i++)
    rows[i] =
        apply("multiply", IDS(rows[i], apply("slice", IDS(y), ATTRIBUTES(0, i, i + 1, 1))), NO_ATTRIBUTES);
  lg_id loss = apply("prod", IDS(apply("add", rows, 2, NO_ATTRIBUTES)), ATTRIBUTES(0, 1));
  run(IDS(loss, minimize(LG_GRADIENT_DESCENT, loss)),
      &(lg_feed){x, sample((lg_type){LG_FLOAT32, 0, 3, {4, 2, 1}})}, 0);
}

static void train_attention(void) {
  lg_id x = variable(matrix(3, 4), "x"), mask = variable(matrix(3, 3), "mask"), slope;
  lg_id y = apply("rms_norm", IDS(x), ATTRIBUTES(1e-6, -1));
  y = apply("attention", IDS(y, x, x, mask), ATTRIBUTES(1, 1, 1));
  lg_id labels = apply("arg_max", IDS(x), ATTRIBUTES(0, 0, 1));
  lg_id loss = mean(apply("smoothed_cross_entropy", IDS(y, labels), ATTRIBUTES(0.1, 1, 2)));
  run(IDS(loss, minimize(LG_GRADIENT_DESCENT, loss)), NULL, 0);
  INSIST(lg_gradients(graph, y, &x, 1, &slope) == LG_OK);
  INSIST(lg_gradients(graph, slope, &x, 1, &slope) == LG_OK);
}

static lg_id parameter(lg_type type) {
  lg_id node;
  INSIST((node = lg_parameter(graph, &type)) >= 0);
  return node;
}

// Ends the open body, and gives its owner's first output.
static lg_id control(const char *kind, const lg_id *parameters, const lg_id *inputs, int32_t count,
                     const lg_id *results, int32_t result_count, const double *attributes,
                     int32_t attribute_count) {
  lg_pop_body(graph);
  lg_id owner;
  INSIST((owner = lg_apply_control(graph, kind, inputs, parameters, count, results, result_count, attributes,
                                   attribute_count)) >= 0);
  return apply("output", IDS(owner), ATTRIBUTES(0));
}

static lg_id is_small(lg_id x) {
  return apply("less", IDS(mean(x), scalar(2)), NO_ATTRIBUTES);
}

// A scan whose step has a cond with one branch that cannot be planned, and then a while_loop.
static void branch_and_loop(void) {
  const lg_type row = {LG_FLOAT32, 0, 1, {LG_UNKNOWN}};
  lg_id xs = placeholder(matrix(LG_UNKNOWN, LG_UNKNOWN)), w = variable((lg_type){LG_FLOAT32, 0, 1, {2}}, "w");
  INSIST(lg_push_body(graph) == LG_OK);
  lg_id h = parameter(row), x = parameter(row), predicate = is_small(x);
  INSIST(lg_push_body(graph) == LG_OK);
  lg_id kept = apply("random_dropout", IDS(apply("multiply", IDS(h, w), NO_ATTRIBUTES), scalar(0.25f)),
                     ATTRIBUTES(-1));
  lg_id next =
      control("cond", (lg_id[]){LG_NONE}, IDS(predicate),
              IDS(kept, apply("add", IDS(x, apply("reshape", IDS(xs), ATTRIBUTES(-1))), NO_ATTRIBUTES)),
              NO_ATTRIBUTES);
  lg_id last = control("scan", (lg_id[]){h, x}, IDS(w, xs), IDS(next), ATTRIBUTES(1, 1, 0, 0));
  INSIST(lg_push_body(graph) == LG_OK);
  h = parameter(row);
  predicate = is_small(h);
  lg_id fetches[2] = {control("while_loop", &h, IDS(last),
                              IDS(predicate, apply("exp", IDS(h), NO_ATTRIBUTES)), ATTRIBUTES(1, 3))};
  INSIST(lg_gradients(graph, fetches[0], &w, 1, &fetches[1]) == LG_OK);
  lg_pass_report report;
  INSIST(lg_run_pass(graph, LG_PASS_CSE, fetches, 2, &report) == LG_OK);
  lg_free(report.replaced);
  run(fetches, 2, &(lg_feed){xs, sample(matrix(3, 2))}, 0);
}

// The second plan finds the first one's folded and packed weights.
static void share_constants(void) {
  static float weights[40 * 40] = {1, 2, 3};
  lg_id x = placeholder(matrix(LG_UNKNOWN, 40));
  lg_id w = apply("transpose", IDS(constant((lg_tensor){matrix(40, 40), weights})), NO_ATTRIBUTES);
  lg_id y = apply("matmul", IDS(x, w), NO_ATTRIBUTES);
  for (int32_t batch = 4; batch <= 5; batch++) run(IDS(y), &(lg_feed){x, sample(matrix(batch, 40))}, 0);
}

static lg_status infer_same(void *context, const lg_type *inputs, int32_t count, lg_type *output) {
  (void)context;
  *output = inputs[count - 1];
  return LG_OK;
}

// Allocates in the middle of a run, after steps that a careless planner would already have committed.
static lg_status normalize_eagerly(void *context, const lg_tensor *inputs, int32_t count,
                                   const lg_tensor *output) {
  (void)context;
  lg_tensor result;
  LG_TRY(lg_compute("normalize", inputs, count, ATTRIBUTES(1), &result));
  memcpy(output->data, result.data, element_count(&result.type) * sizeof(float));
  lg_free(result.data);
  return LG_OK;
}

static void call_back(void) {
  static const lg_custom_op op = {"unit", NULL, infer_same, normalize_eagerly, NULL};
  lg_id x = variable(matrix(2, 2), "x"), unit;
  lg_id update =
      apply("assign_sub", IDS(x, apply("random_normal", NULL, 0, ATTRIBUTES(0, -1, 0, 1))), NO_ATTRIBUTES);
  INSIST((unit = lg_apply_custom(graph, &op, &update, 1)) >= 0);
  run(IDS(unit), NULL, 0);
}

// Returns whether the program got as far as the fault.
static bool play(void (*program)(void), int32_t optimize) {
  graph = NULL;
  outcome = 0;
  failures = 0;
  size_t live_before = lg_live_bytes();
  lg_fail_allocation_after(fault);
  INSIST(graph = lg_graph_new(LG_FLOAT32, 1));
  INSIST(session = lg_session_new(optimize));
  program();
  outcome ^= state();
  require(lg_graph_free(graph) == LG_OK && lg_session_free(session) == LG_OK, "freeing works", __func__);
  require(lg_live_bytes() == live_before, "nothing leaks", __func__);
  return !lg_fail_allocation_after(-1);
}

static void fail_each_allocation(const char *name, void (*program)(void)) {
  for (int32_t optimize = 0; optimize <= 1; optimize++) {
    fault = -1;
    play(program, optimize);
    const uint64_t undisturbed = outcome;
    int reported = 0;
    for (fault = 0; play(program, optimize); fault++) {
      require(outcome == undisturbed, "the results are those of an undisturbed program", name);
      reported += failures;
    }
    require(reported > 0, "faults reach the program", name);
    printf("%s, optimize %d: %lld allocations failed, %d reported\n", name, optimize, (long long)fault,
           reported);
    fflush(stdout);
  }
}

int main(void) {
  fail_each_allocation("classifier", train_classifier);
  fail_each_allocation("convolution", train_convolution);
  fail_each_allocation("matrices and images", solve_and_enlarge);
  fail_each_allocation("second derivative", differentiate_twice);
  fail_each_allocation("transforms", transform);
  fail_each_allocation("Jacobian of a loop", differentiate_loop);
  fail_each_allocation("assignments and passes", assign_and_rewrite);
  fail_each_allocation("several outputs", rank_rows);
  fail_each_allocation("rearranging and sampling", rearrange_and_sample);
  fail_each_allocation("sparse product", multiply_sparse);
  fail_each_allocation("pieces", train_on_pieces);
  fail_each_allocation("attention", train_attention);
  fail_each_allocation("control flow", branch_and_loop);
  fail_each_allocation("shared constants", share_constants);
  fail_each_allocation("custom op", call_back);
  return EXIT_SUCCESS;
}
