#include "runtime/check_slopes.h"

#include <float.h>
#include <math.h>

// Five points are the fewest that show a kink wherever it lies between the outer two.
enum { POINTS = 5, MIDDLE = 2 };

static const double GOLDEN_RATIO = 0.6180339887498949;
// A jump in the slope below this share of it cannot spoil a comparison at the usual tolerance.
static const double SMALLEST_JUMP = 1e-6;
static const double ROUNDING = 32 * DBL_EPSILON;

double lg_scattered(size_t index) {
  double turns = GOLDEN_RATIO * ((double)index + 1);
  return turns - floor(turns);
}

// Weights are below 1 in size, so that an error which both sums show is reported as the plain sum has it.
double lg_sum_weight(int sum, size_t index) {
  return sum == LG_PLAIN_SUM ? 1 : -0.5 - 0.4 * lg_scattered(index);
}

lg_status lg_measure_sums(lg_session *session, const lg_request *request, lg_sums *sums) {
  const lg_report *report = lg_session_run_private(session, request);
  if (!report) return lg_failure();
  const double *y = report->results[0].data;
  *sums = (lg_sums){0};
  for (size_t i = 0, size = lg_size(&report->results[0].type); i < size; i++) {
    for (int sum = 0; sum < LG_SUMS; sum++) sums->of[sum] += lg_sum_weight(sum, i) * y[i];
    sums->magnitude += fabs(y[i]);
  }
  return LG_OK;
}

// Replaces values by the differences of neighbours, and returns the largest in size, or NaN.
static double difference(double *values, int count) {
  double largest = 0;
  for (int i = 0; i < count - 1; i++) {
    values[i] = values[i + 1] - values[i];
    if (isnan(values[i]) || fabs(values[i]) > largest) largest = fabs(values[i]);
  }
  return largest;
}

lg_status lg_measure_slope(lg_session *session, const lg_request *request, double *element, double step,
                           lg_sums middle, lg_slope *slope) {
  double centre = *element;
  double places[POINTS];
  lg_sums sums[POINTS] = {[MIDDLE] = middle};
  for (int i = 0; i < POINTS; i++) {
    *element = places[i] = centre + step * (i - MIDDLE) / MIDDLE;
    if (i != MIDDLE) LG_TRY(lg_measure_sums(session, request, &sums[i]));
  }
  *element = centre;
  for (int sum = 0; sum < LG_SUMS; sum++) {
    slope->of[sum] = (sums[POINTS - 1].of[sum] - sums[0].of[sum]) / (places[POINTS - 1] - places[0]);
  }

  // The weighted sum is judged, because the kinks of two elements can cancel in the plain one.
  double slopes[POINTS - 1];
  for (int i = 0; i < POINTS - 1; i++) {
    slopes[i] = (sums[i + 1].of[LG_WEIGHTED_SUM] - sums[i].of[LG_WEIGHTED_SUM]) / (places[i + 1] - places[i]);
  }
  double bend = difference(slopes, POINTS - 1);
  double jump = difference(slopes, POINTS - 2);
  double size = fabs(slope->of[LG_WEIGHTED_SUM]);
  slope->smooth = jump <= SMALLEST_JUMP * (size > 1 ? size : 1) + ROUNDING * middle.magnitude / step;
  // A curve that is merely steep bends by nearly as much at each point.
  slope->kinked = !slope->smooth && jump > bend / 4;
  return LG_OK;
}
