// Each row is divided by a power of two near its largest element, which is exact, and worked on in float64.
#include "kernels/reduce/rescaled_norm.h"

#include <math.h>

#include "kernels/simd/simd.h"
#include "tensor/tensor.h"

typedef struct centred {
  const lg_rows *rows;
  const void *data;
  size_t first;
  int exponent;      // the row is divided by 2^exponent
  double mean, rest; // the second is what rounding took from the first
} centred;

LG_NOINLINE double deviation(const centred *x, size_t i) {
  return ldexp(lg_read(x->data, x->rows->dtype, x->first + i), -x->exponent) - x->mean - x->rest;
}

// The sum over [begin, end) of a's deviations, each times b's if there is a b. Halving keeps the error small.
static double total(const centred *a, const centred *b, size_t begin, size_t end) {
  if (end - begin == 1) return deviation(a, begin) * (b ? deviation(b, begin) : 1);
  size_t middle = begin + (end - begin) / 2;
  return total(a, b, begin, middle) + total(a, b, middle, end);
}

static double average(const centred *a, const centred *b) {
  return total(a, b, 0, a->rows->length) / (double)a->rows->length;
}

LG_NOINLINE centred centre(const lg_rows *rows, const void *data, size_t row) {
  centred x = {rows, data, row * rows->length, 0, 0, 0};
  double peak = 0;
  for (size_t i = 0; i < rows->length; i++) {
    double size = fabs(deviation(&x, i));
    if (size > peak) peak = size;
  }
  if (isfinite(peak)) frexp(peak, &x.exponent);
  x.mean = average(&x, NULL);
  x.rest = average(&x, NULL);
  return x;
}

void lg_rescaled_layer_norm(const lg_rows *rows, size_t row, bool gradient) {
  centred x = centre(rows, gradient ? rows->b : rows->a, row);
  centred g = gradient ? centre(rows, rows->a, row) : x;
  double variance = average(&x, &x);

  // sqrt(variance + epsilon) is root * 2^exponent, in the scale of whichever of the two matters more.
  int exponent;
  frexp(sqrt(rows->epsilon), &exponent);
  if (rows->epsilon == 0 || (variance != 0 && x.exponent > exponent)) exponent = x.exponent;
  int shift = x.exponent - exponent;
  double root = sqrt(ldexp(variance, 2 * shift) + ldexp(rows->epsilon, -2 * exponent));

  double slope = gradient ? ldexp(average(&g, &x) / root, shift) : 0;
  for (size_t i = 0; i < rows->length; i++) {
    double y = ldexp(deviation(&x, i) / root, shift);
    if (gradient) y = ldexp((deviation(&g, i) - y * slope) / root, g.exponent - exponent);
    lg_write(rows->out, rows->dtype, x.first + i, y);
  }
}
