// The slope of y along one element of a feed, by central differences, and whether it can be trusted.
#ifndef LG_RUNTIME_CHECK_SLOPES_H
#define LG_RUNTIME_CHECK_SLOPES_H

#include "runtime/session.h"

// y's elements are summed twice. Under the plain sum every upstream gradient is 1, which would let a rule
// that ignores it pass.
enum { LG_PLAIN_SUM, LG_WEIGHTED_SUM, LG_SUMS };

typedef struct lg_sums {
  double of[LG_SUMS];
  double magnitude; // of the terms, which bounds the rounding error
} lg_sums;

typedef struct lg_slope {
  double of[LG_SUMS];
  bool smooth; // the step is short enough for y to be a parabola over it
  bool kinked; // it is not, because the slope or the value jumps
} lg_slope;

// From 0 to 1, and never repeating.
double lg_scattered(size_t index);
// The weight of an element of y in one of the sums.
double lg_sum_weight(int sum, size_t index);
// Both run a request whose one fetch is y.
lg_status lg_measure_sums(lg_session *session, const lg_request *request, lg_sums *sums);
// `element` is in one of the request's feeds, and `middle` was measured at its present value.
lg_status lg_measure_slope(lg_session *session, const lg_request *request, double *element, double step,
                           lg_sums middle, lg_slope *slope);

#endif
