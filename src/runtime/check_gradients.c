// Checking gradient rules against the definition of a derivative. Any node can be fed, so nudging one
// element of x is only a matter of feeding x.
#include <math.h>

#include "ops/ops.h"
#include "runtime/check_assignments.h"
#include "runtime/check_slopes.h"

// About the cube root of float64's precision, where rounding and truncation errors are equal.
static const double RELATIVE_STEP = 4e-6;
// The slopes beside a kink are taken some steps away, so they may miss those at the kink by this much.
static const double SLACK_BESIDE = 0.01;

enum { STEP_LENGTHS = 4, STEP_RATIO = 8, PLACES_BESIDE = 3, STEPS_BESIDE = 8 };

typedef struct checker {
  lg_session *session;
  lg_request request;
  lg_feed *feeds;   // the caller's in float64, the weights of y's elements, and room for one more
  lg_feed *weights; // among them
  lg_id y;          // the stand-in, which answers to nudges
  LG_LIST(void *) owned;
} checker;

// One of the xs.
typedef struct target {
  lg_id x;
  lg_id gradient; // the one that the caller would get
  lg_id nudged_x; // the stand-ins of both
  lg_id nudged_gradient;
  bool enters_custom_op;
} target;

typedef struct comparison {
  double error;
  lg_slope slope; // at the last step that was tried; `kinked` if it was so at any
} comparison;

static double larger(double a, double b) {
  return a > b ? a : b;
}

static double error_between(double rule, double slope) {
  double error = fabs(rule - slope) / larger(1, larger(fabs(rule), fabs(slope)));
  return isnan(error) ? INFINITY : error;
}

static double step_at(double value) {
  return RELATIVE_STEP * larger(1, fabs(value));
}

static lg_status own(checker *check, lg_tensor *copy, const lg_tensor *source) {
  LG_TRY(LG_RESERVE(&check->owned, 1));
  LG_TRY(source->type.dtype == LG_FLOAT32 ? lg_tensor_widen(copy, source) : lg_tensor_copy(copy, source));
  check->owned.items[check->owned.count++] = copy->data;
  return LG_OK;
}

static const lg_tensor *fetch(checker *check, lg_id node) {
  lg_request request = check->request;
  request.fetches = &node;
  const lg_report *report = lg_session_run_private(check->session, &request);
  return report ? &report->results[0] : NULL;
}

static lg_status fetch_copy(checker *check, lg_id node, lg_tensor *copy) {
  const lg_tensor *value = fetch(check, node);
  return value ? own(check, copy, value) : lg_failure();
}

static void weigh(checker *check, int sum) {
  double *weights = check->weights->value.data;
  size_t size = lg_size(&check->weights->value.type);
  for (size_t i = 0; i < size; i++) weights[i] = lg_sum_weight(sum, i);
}

// A shorter step may fit between the element and a kink, or follow a steep curve.
static lg_status compare(checker *check, double *element, lg_sums middle, const double rule[LG_SUMS],
                         comparison *found) {
  *found = (comparison){.error = INFINITY};
  double step = step_at(*element);
  for (int length = 0; length < STEP_LENGTHS && !found->slope.smooth; length++) {
    bool kinked = found->slope.kinked;
    LG_TRY(lg_measure_slope(check->session, &check->request, element, step, middle, &found->slope));
    found->slope.kinked |= kinked;
    double error = 0;
    for (int sum = 0; sum < LG_SUMS; sum++)
      error = larger(error, error_between(rule[sum], found->slope.of[sum]));
    if (error < found->error) found->error = error;
    step /= STEP_RATIO;
  }
  return LG_OK;
}

// Moves an element off its kink, to the side of `direction`, and asks the rules again.
static lg_status compare_beside(checker *check, const target *of, double *point, size_t index, int direction,
                                comparison *found) {
  double kink = point[index];
  *found = (comparison){0};
  for (int place = 1; place <= PLACES_BESIDE && !found->slope.smooth; place++) {
    point[index] = kink + direction * place * STEPS_BESIDE * step_at(kink);
    double rule[LG_SUMS] = {0};
    for (int sum = 0; sum < LG_SUMS && of->nudged_gradient != LG_NONE; sum++) {
      weigh(check, sum);
      const lg_tensor *gradient = fetch(check, of->nudged_gradient);
      if (!gradient) return lg_failure();
      rule[sum] = ((const double *)gradient->data)[index];
    }
    lg_sums middle;
    LG_TRY(lg_measure_sums(check->session, &check->request, &middle));
    LG_TRY(compare(check, &point[index], middle, rule, found));
  }
  point[index] = kink;
  return LG_OK;
}

// At one op's kink, a rule may choose any slope between the two. Where several meet, right rules can add up
// to a slope outside them, so only a custom op's own input is held to that.
static double error_on_kink(const target *of, double rule, double left, double right) {
  if (!isfinite(rule)) return INFINITY;
  if (!of->enters_custom_op || (rule < left) != (rule < right)) return 0;
  double error = error_between(rule, fabs(rule - left) < fabs(rule - right) ? left : right);
  return error > SLACK_BESIDE ? error : 0;
}

// No slope exists on a kink, so the rules are judged by both sides of it.
static lg_status compare_around(checker *check, const target *of, double *point, size_t index,
                                const double rule[LG_SUMS], comparison *found) {
  comparison left;
  comparison right;
  LG_TRY(compare_beside(check, of, point, index, -1, &left));
  LG_TRY(compare_beside(check, of, point, index, 1, &right));
  // What is rough everywhere is noise, and no kink.
  found->slope.kinked = left.slope.smooth && right.slope.smooth;
  if (!found->slope.kinked) return LG_OK;
  found->error = larger(left.error, right.error);
  for (int sum = 0; sum < LG_SUMS; sum++) {
    found->error =
        larger(found->error, error_on_kink(of, rule[sum], left.slope.of[sum], right.slope.of[sum]));
  }
  return LG_OK;
}

// One element from each of `count` equal stretches. Every other one has its stretch's largest gradient, so
// that a sample of a sparse gradient is not all zeros.
static size_t sampled_index(const double *gradient, size_t size, size_t count, size_t sample) {
  size_t from = (size_t)((uint64_t)size * sample / count);
  size_t to = (size_t)((uint64_t)size * (sample + 1) / count);
  size_t index = from + (size_t)(lg_scattered(sample) * (double)(to - from));
  for (size_t i = from; gradient && sample % 2 == 0 && i < to; i++) {
    if (isnan(gradient[i]) || fabs(gradient[i]) > fabs(gradient[index])) index = i;
  }
  return index;
}

static lg_status check_target(checker *check, const target *of, int32_t samples, lg_gradient_report *report) {
  const lg_tensor *value = fetch(check, of->nudged_x);
  if (!value) return lg_failure();
  lg_tensor point;
  LG_TRY(own(check, &point, value));
  lg_tensor claimed[LG_SUMS] = {0};
  for (int sum = 0; sum < LG_SUMS && of->gradient != LG_NONE; sum++) {
    weigh(check, sum);
    LG_TRY(fetch_copy(check, of->gradient, &claimed[sum]));
  }

  int32_t given = check->request.feed_count;
  int32_t place = 0;
  while (place < given && check->feeds[place].node != of->nudged_x) place++;
  check->feeds[place] = (lg_feed){of->nudged_x, point};
  check->request.feed_count += place == given;
  lg_sums middle;
  LG_TRY(lg_measure_sums(check->session, &check->request, &middle));
  size_t size = lg_size(&point.type);
  size_t count = samples ? lg_min_size(size, (size_t)samples) : size;
  for (size_t sample = 0; sample < count; sample++) {
    size_t index = sampled_index(claimed[LG_WEIGHTED_SUM].data, size, count, sample);
    double rule[LG_SUMS] = {0};
    for (int sum = 0; sum < LG_SUMS && claimed[sum].data; sum++)
      rule[sum] = ((double *)claimed[sum].data)[index];
    comparison found;
    LG_TRY(compare(check, (double *)point.data + index, middle, rule, &found));
    if (found.slope.kinked && !found.slope.smooth)
      LG_TRY(compare_around(check, of, point.data, index, rule, &found));
    report->kinks += found.slope.kinked;
    if (found.error > report->check.worst || report->check.node == LG_NONE) {
      report->check = (lg_gradient_check){found.error, of->x};
    }
  }
  report->checked += (double)count;
  report->elements += (double)size;
  check->request.feed_count = given;
  return LG_OK;
}

static lg_status widen_feeds(checker *check) {
  for (int32_t i = 0; i < check->request.feed_count; i++) {
    const lg_feed *feed = &check->request.feeds[i];
    check->feeds[i].node = feed->node;
    LG_TRY(lg_check_tensor(&feed->value));
    LG_TRY(own(check, &check->feeds[i].value, &feed->value));
  }
  check->request.feeds = check->feeds;
  return LG_OK;
}

static lg_status feed_weights(checker *check) {
  lg_graph *graph = check->request.graph;
  check->weights = &check->feeds[check->request.feed_count];
  LG_TRY(fetch_copy(check, check->y, &check->weights->value));
  check->weights->node = lg_placeholder(graph, lg_type_of(graph, check->y), NULL);
  check->request.feed_count++;
  return check->weights->node == LG_FAILED ? lg_failure() : LG_OK;
}

static lg_status weighted_gradients(checker *check, lg_id y, const lg_id *xs, int32_t count,
                                    lg_id *gradients) {
  lg_graph *graph = check->request.graph;
  return lg_gradients(graph, lg_binary(graph, &lg_op_multiply, y, check->weights->node), xs, count,
                      gradients);
}

static bool enters_custom_op(const lg_graph *graph, lg_id x) {
  for (lg_id id = x + 1; id < graph->nodes.count; id++) {
    const lg_node *node = lg_node_at(graph, id);
    for (int32_t i = 0; node->custom && i < node->input_count; i++) {
      if (node->inputs[i] == x) return true;
    }
  }
  return false;
}

// `ids` has room for three lists like xs, and then for an entry for each node.
static lg_status check_all(checker *check, lg_id y, const lg_id *xs, int32_t count, int32_t samples,
                           lg_id *ids, lg_gradient_report *report) {
  lg_graph *graph = check->request.graph;
  lg_id *gradients = ids;
  lg_id *nudged_xs = gradients + count;
  lg_id *nudged_gradients = nudged_xs + count;
  lg_id *stand_ins = nudged_gradients + count;
  // Asking for no gradients checks y, and blames it by its own name.
  LG_TRY(lg_gradients(graph, y, xs, 0, gradients));
  LG_TRY(widen_feeds(check));
  LG_TRY(lg_hold_assignments(check->session, check->request, y, stand_ins));
  check->y = stand_ins[y];
  for (int32_t i = 0; i < count; i++) nudged_xs[i] = stand_ins[xs[i]];
  LG_TRY(feed_weights(check));
  LG_TRY(weighted_gradients(check, y, xs, count, gradients));
  if (check->y == y) nudged_gradients = gradients;
  else LG_TRY(weighted_gradients(check, check->y, nudged_xs, count, nudged_gradients));

  *report = (lg_gradient_report){.check = {0, LG_NONE}};
  for (int32_t i = 0; i < count; i++) {
    target of = {xs[i], gradients[i], nudged_xs[i], nudged_gradients[i], enters_custom_op(graph, xs[i])};
    LG_TRY(check_target(check, &of, samples, report));
  }
  return LG_OK;
}

lg_status lg_report_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, const lg_feed *feeds,
                              int32_t feed_count, int32_t samples, lg_gradient_report *report) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, xs, count));
  if (feed_count < 0 || (feed_count && !feeds) || !report) {
    return lg_fail(LG_ERROR_ARGUMENT, "the feeds or the result are missing");
  }
  if (samples < 0) return lg_fail(LG_ERROR_ARGUMENT, "the number of samples cannot be negative");
  int32_t size = graph->nodes.count;
  // Control dependencies that the caller has open would change what the added nodes read.
  lg_controls *controls = graph->controls;
  graph->controls = NULL;
  checker check = {
      .session = lg_session_new(true),
      .request = {graph, &check.y, 1, feeds, feed_count, LG_RUN_NO_COMMIT | LG_RUN_WIDENED},
      .feeds = lg_alloc((size_t)feed_count + 2, sizeof(lg_feed)),
  };
  lg_id *ids = lg_alloc(3 * (size_t)count + (size_t)size, sizeof(lg_id));
  lg_status status = check.session && check.feeds && ids
                         ? check_all(&check, y, xs, count, samples, ids, report)
                         : LG_ERROR_MEMORY;
  lg_session_free(check.session);
  lg_undo(graph, size);
  graph->controls = controls;
  for (int32_t i = 0; i < check.owned.count; i++) lg_free(check.owned.items[i]);
  lg_free((void *)check.owned.items);
  lg_free(check.feeds);
  lg_free(ids);
  return status;
}

lg_status lg_check_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, const lg_feed *feeds,
                             int32_t feed_count, lg_gradient_check *result) {
  lg_gradient_report report = {0};
  LG_TRY(lg_report_gradients(graph, y, xs, count, feeds, feed_count, 0, result ? &report : NULL));
  if (result) *result = report.check;
  return LG_OK;
}
