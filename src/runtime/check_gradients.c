// Checking gradient rules against the definition of a derivative. Any node can be fed, so nudging one
// element of x is only a matter of feeding x.
#include <math.h>

#include "runtime/session.h"

// About the cube root of float64's precision, where rounding and truncation errors are equal.
static const double RELATIVE_STEP = 4e-6;

typedef struct checker {
  lg_session *session;
  lg_request request;
  lg_feed *feeds; // the caller's in float64, and room for one more
  LG_LIST(void *) owned;
} checker;

static lg_status own(checker *check, lg_tensor *copy, const lg_tensor *source) {
  LG_TRY(LG_RESERVE(&check->owned, 1));
  LG_TRY(source->type.dtype == LG_FLOAT32 ? lg_tensor_widen(copy, source) : lg_tensor_copy(copy, source));
  check->owned.items[check->owned.count++] = copy->data;
  return LG_OK;
}

static const lg_tensor *fetch(checker *check, lg_id node) {
  check->request.fetches = &node;
  const lg_report *report = lg_session_run_private(check->session, &check->request);
  check->request.fetches = NULL;
  return report ? &report->results[0] : NULL;
}

static lg_status fetch_copy(checker *check, lg_id node, lg_tensor *copy) {
  const lg_tensor *value = fetch(check, node);
  return value ? own(check, copy, value) : lg_failure();
}

static lg_status sum_with(checker *check, lg_id y, double *element, double value, double *sum) {
  *element = value;
  const lg_tensor *result = fetch(check, y);
  if (!result) return lg_failure();
  *sum = 0;
  for (size_t i = 0, size = lg_size(&result->type); i < size; i++) *sum += ((const double *)result->data)[i];
  return LG_OK;
}

static lg_status central_difference(checker *check, lg_id y, double *element, double *slope) {
  double middle = *element;
  double step = RELATIVE_STEP * (fabs(middle) > 1 ? fabs(middle) : 1);
  double above = 0;
  double below = 0;
  LG_TRY(sum_with(check, y, element, middle + step, &above));
  LG_TRY(sum_with(check, y, element, middle - step, &below));
  *element = middle;
  *slope = (above - below) / ((middle + step) - (middle - step));
  return LG_OK;
}

static lg_status check_one(checker *check, lg_id y, lg_id x, lg_id gradient, lg_gradient_check *result) {
  lg_tensor point;
  lg_tensor claimed = {0};
  LG_TRY(fetch_copy(check, x, &point));
  if (gradient != LG_NONE) LG_TRY(fetch_copy(check, gradient, &claimed));

  int32_t given = check->request.feed_count;
  int32_t place = 0;
  while (place < given && check->feeds[place].node != x) place++;
  check->feeds[place] = (lg_feed){x, point};
  check->request.feed_count += place == given;
  for (size_t i = 0, size = lg_size(&point.type); i < size; i++) {
    double slope = 0;
    LG_TRY(central_difference(check, y, (double *)point.data + i, &slope));
    double rule = claimed.data ? ((const double *)claimed.data)[i] : 0;
    double scale = fabs(rule) > fabs(slope) ? fabs(rule) : fabs(slope);
    double error = fabs(rule - slope) / (scale > 1 ? scale : 1);
    if (isnan(error)) error = INFINITY;
    if (error > result->worst || result->node == LG_NONE) *result = (lg_gradient_check){error, x};
  }
  check->request.feed_count = given;
  return LG_OK;
}

static lg_status check_all(checker *check, lg_id y, const lg_id *xs, int32_t count, lg_id *gradients,
                           lg_gradient_check *result) {
  LG_TRY(lg_gradients(check->request.graph, y, xs, count, gradients));
  for (int32_t i = 0; i < check->request.feed_count; i++) {
    const lg_feed *feed = &check->request.feeds[i];
    check->feeds[i].node = feed->node;
    LG_TRY(lg_check_tensor(&feed->value));
    LG_TRY(own(check, &check->feeds[i].value, &feed->value));
  }
  check->request.feeds = check->feeds;
  *result = (lg_gradient_check){0, LG_NONE};
  for (int32_t i = 0; i < count; i++) LG_TRY(check_one(check, y, xs[i], gradients[i], result));
  return LG_OK;
}

lg_status lg_check_gradients(lg_graph *graph, lg_id y, const lg_id *xs, int32_t count, const lg_feed *feeds,
                             int32_t feed_count, lg_gradient_check *result) {
  LG_TRY(lg_check_editable(graph));
  LG_TRY(lg_check_ids(graph, xs, count));
  if (feed_count < 0 || (feed_count && !feeds) || !result) {
    return lg_fail(LG_ERROR_ARGUMENT, "the feeds or the result are missing");
  }
  int32_t size = graph->nodes.count;
  checker check = {
      .session = lg_session_new(true),
      .request = {graph, NULL, 1, feeds, feed_count, LG_RUN_NO_COMMIT | LG_RUN_WIDENED},
      .feeds = lg_alloc((size_t)feed_count + 1, sizeof(lg_feed)),
  };
  lg_id *gradients = lg_alloc((size_t)count, sizeof(lg_id));
  lg_status status = check.session && check.feeds && gradients
                         ? check_all(&check, y, xs, count, gradients, result)
                         : LG_ERROR_MEMORY;
  lg_session_free(check.session);
  lg_undo(graph, size);
  for (int32_t i = 0; i < check.owned.count; i++) lg_free(check.owned.items[i]);
  lg_free((void *)check.owned.items);
  lg_free(check.feeds);
  lg_free(gradients);
  return status;
}
