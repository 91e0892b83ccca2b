// Fits y = w x + b to four points of y = 2x + 1, by gradient descent.
#include <lazygrad.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 4, STEPS = 500 };

static void check(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", lg_last_error()->message);
  exit(EXIT_FAILURE);
}

static lg_id binary(lg_graph *graph, const char *kind, lg_id a, lg_id b) {
  return lg_apply(graph, kind, (lg_id[]){a, b}, 2, NULL, 0);
}

static double scalar(const lg_tensor *tensor) {
  return *(const float *)tensor->data;
}

int main(void) {
  lg_graph *graph = lg_graph_new(LG_FLOAT32, 0);
  lg_session *session = lg_session_new(1);
  check(graph && session);

  // Building computes nothing. A failure passes through the builders that follow, so one check is enough.
  const lg_type any_length = {.dtype = LG_FLOAT32, .rank = 1, .dims = {LG_UNKNOWN}};
  const lg_tensor zero = {{.dtype = LG_FLOAT32}, (float[]){0}};
  lg_id x = lg_placeholder(graph, &any_length, "x");
  lg_id y = lg_placeholder(graph, &any_length, "y");
  lg_id w = lg_variable(graph, &zero, "w", 1);
  lg_id b = lg_variable(graph, &zero, "b", 1);
  lg_id prediction = binary(graph, "add", binary(graph, "multiply", w, x), b);
  lg_id error = binary(graph, "subtract", prediction, y);
  lg_id squared = binary(graph, "multiply", error, error);
  const double over_all_axes[] = {/* keepDims */ 0, /* all */ 1};
  lg_id loss = lg_apply(graph, "mean", &squared, 1, over_all_axes, 2);
  const lg_optimizer descent = {.method = LG_GRADIENT_DESCENT, .rate_node = LG_NONE, .rate = 0.1};
  lg_id train = lg_minimize(graph, &descent, loss, NULL, 0);
  check(train != LG_FAILED);

  const lg_type batch = {.dtype = LG_FLOAT32, .rank = 1, .dims = {POINTS}};
  const lg_feed feeds[] = {{x, {batch, (float[]){0, 1, 2, 3}}}, {y, {batch, (float[]){1, 3, 5, 7}}}};
  const lg_request step = {graph, (lg_id[]){loss, train}, 2, feeds, 2, 0};
  for (int i = 0; i < STEPS; i++) {
    const lg_report *report = lg_session_run(session, &step);
    check(report != NULL);
    if (i % 100 == 0) printf("step %d: loss %g\n", i, scalar(&report->results[0]));
  }

  const lg_report *report = lg_session_run(session, &(lg_request){graph, (lg_id[]){w, b}, 2, NULL, 0, 0});
  check(report != NULL);
  printf("w = %.3f, b = %.3f\n", scalar(&report->results[0]), scalar(&report->results[1]));
  printf("evaluated %d of %d nodes\n", report->evaluated, lg_graph_size(graph));

  lg_session_free(session);
  lg_graph_free(graph);
  return EXIT_SUCCESS;
}
