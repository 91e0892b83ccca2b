// A composite with several outputs, and with no rule but its parts. The expected values are worked out by
// hand.
#include "numbers.h"
#include "ops/rules.h"

enum { SUM, PRODUCT };

static lg_id decompose(lg_graph *graph, lg_forward f) {
  return lg_binary(graph, f.output == SUM ? &lg_op_add : &lg_op_multiply, f.x[0], f.x[1]);
}

// It borrows the number of a kind that has no kernel either.
static const lg_op sum_and_product = {.name = "sum_and_product",
                                      .kind = LG_KIND_sort,
                                      LG_INPUTS(LG_VALUE(a), LG_VALUE(b)),
                                      LG_OUTPUTS("sum", "product"),
                                      .dtypes = LG_FLOATS,
                                      .decompose = decompose};

static const lg_type PAIR = {.dtype = LG_FLOAT64, .rank = 1, .dims = {2}};

typedef struct program {
  lg_graph *graph;
  lg_id a, b, whole, sum, product;
} program;

// a is fed (2, 3), and its size is unknown until then. b is (5, 7).
static program build(void) {
  lg_graph *graph = lg_graph_new(LG_FLOAT64, 0);
  lg_id a = lg_placeholder(graph, &(lg_type){.dtype = LG_FLOAT64, .rank = 1, .dims = {LG_UNKNOWN}}, "a");
  lg_id b = lg_variable(graph, &(lg_tensor){PAIR, (double[]){5, 7}}, "b", true);
  lg_id whole = lg_binary(graph, &sum_and_product, a, b);
  lg_id sum = lg_output(graph, whole, SUM);
  return (program){graph, a, b, whole, sum, lg_output(graph, whole, PRODUCT)};
}

static void expect_pair(const program *p, lg_id node, double first, double second, const char *what) {
  for (int optimize = 0; optimize < 2; optimize++) {
    lg_session *session = lg_session_new(optimize);
    lg_feed feed = {p->a, {PAIR, (double[]){2, 3}}};
    const lg_report *report = lg_session_run(session, &(lg_request){p->graph, &node, 1, &feed, 1, 0});
    EXPECT(report, "%s: %s", what, lg_last_error()->message);
    const double *got = report ? report->results[0].data : NULL;
    EXPECT(!got || (got[0] == first && got[1] == second), "%s is %g, %g", what, got[0], got[1]);
    lg_session_free(session);
  }
}

static lg_id gradient(const program *p, lg_id y, lg_id x) {
  lg_id result = LG_FAILED;
  EXPECT(lg_gradients(p->graph, y, &x, 1, &result) == LG_OK, "%s", lg_last_error()->message);
  return result;
}

static void test_values(const program *p) {
  EXPECT(lg_same_type(lg_type_of(p->graph, p->product), &PAIR), "the parts give the shape");
  expect_pair(p, p->sum, 7, 10, "a + b");
  expect_pair(p, p->product, 10, 21, "a b");
}

static void test_gradients(const program *p) {
  expect_pair(p, gradient(p, p->sum, p->a), 1, 1, "the sum's gradient");
  expect_pair(p, gradient(p, p->product, p->a), 5, 7, "the product's gradient");
  lg_id first = gradient(p, lg_mul(p->graph, p->sum, p->product), p->a);
  expect_pair(p, first, 45, 91, "2 a b + b b");
  expect_pair(p, gradient(p, first, p->b), 14, 20, "2 a + 2 b");
}

static void test_an_unread_output_is_not_computed(const program *p) {
  lg_session *session = lg_session_new(false);
  lg_feed feed = {p->a, {PAIR, NULL}};
  const lg_report *report = lg_session_explain(session, &(lg_request){p->graph, &p->sum, 1, &feed, 1, 0});
  EXPECT(report && report->kernel_count == 1, "only the addition runs");
  lg_session_free(session);
}

static void test_refusals(const program *p) {
  EXPECT(lg_neg(p->graph, p->whole) == LG_FAILED && strstr(lg_last_error()->message, "several outputs"),
         "the whole has no value");
  EXPECT(lg_output(p->graph, p->whole, 2) == LG_FAILED && lg_last_error()->status == LG_ERROR_ARGUMENT,
         "there is no third output");
  EXPECT(lg_output(p->graph, p->sum, 0) == LG_FAILED && lg_last_error()->status == LG_ERROR_GRAPH,
         "an output has no outputs");
}

int main(void) {
  program p = build();
  test_values(&p);
  test_gradients(&p);
  test_an_unread_output_is_not_computed(&p);
  test_refusals(&p);
  lg_graph_free(p.graph);
  return failures != 0;
}
