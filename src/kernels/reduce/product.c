// The derivative of a product along directions u and v is the coefficient of ab in the product of the
// factors x + a u + b v, where a² = b² = 0. So a partial product is a polynomial with one coefficient for
// each subset of the directions, and the product of an element's others is that of the polynomials before and
// after it. Nothing is divided, so zeros need no special case.
#include "kernels/reduce/product.h"

#include <math.h>

#include "kernels/simd/simd.h"

// fraction * 2^exponent. A fraction is small and large enough that the product of two stays in range.
typedef struct scaled {
  double fraction;
  int64_t exponent;
} scaled;

LG_NOINLINE scaled rescale(double fraction, int64_t exponent) {
  int shift = 0;
  if (isfinite(fraction)) fraction = frexp(fraction, &shift);
  return (scaled){fraction, exponent + shift};
}

static inline scaled scaled_of(double fraction, int64_t exponent) {
  if (fabs(fraction) > 0x1p-400 && fabs(fraction) < 0x1p400) return (scaled){fraction, exponent};
  return rescale(fraction, exponent);
}

LG_NOINLINE double to_double(scaled x) {
  enum { OUT_OF_RANGE = 4096 };
  if (x.exponent == 0) return x.fraction;
  return ldexp(x.fraction, x.exponent < -OUT_OF_RANGE  ? -OUT_OF_RANGE
                           : x.exponent > OUT_OF_RANGE ? OUT_OF_RANGE
                                                       : (int)x.exponent);
}

static inline scaled times(scaled a, scaled b) {
  return scaled_of(a.fraction * b.fraction, a.exponent + b.exponent);
}

LG_NOINLINE scaled plus(scaled a, scaled b) {
  if (a.fraction == 0 || b.fraction == 0) return a.fraction == 0 ? b : a;
  int64_t exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
  a.exponent -= exponent;
  b.exponent -= exponent;
  return scaled_of(to_double(a) + to_double(b), exponent);
}

static inline double number_at(const void *data, lg_line line, size_t i) {
  size_t at = line.first + i * line.step;
  return line.dtype == LG_FLOAT32 ? ((const float *)data)[at] : ((const double *)data)[at];
}

static inline void set_number(void *data, lg_line line, size_t i, double number) {
  size_t at = line.first + i * line.step;
  if (line.dtype == LG_FLOAT32) ((float *)data)[at] = (float)number;
  else ((double *)data)[at] = number;
}

static inline scaled element(const void *data, lg_line line, size_t i) {
  return scaled_of(number_at(data, line, i), 0);
}

double lg_line_product(const void *x, lg_line line) {
  scaled product = {1, 0};
  for (size_t i = 0; i < line.length; i++) product = times(product, element(x, line, i));
  return to_double(product);
}

// Multiplies a polynomial by element i's factor. A coefficient's index has a bit for each of its directions,
// and going down lets `to` be `from`.
LG_NOINLINE void multiply_by_factor(scaled *to, const scaled *from, const void *const *in, int directions,
                                    lg_line line, size_t i) {
  scaled x = element(in[0], line, i);
  for (size_t subset = ((size_t)1 << directions) - 1; subset > 0; subset--) {
    scaled sum = times(from[subset], x);
    for (int d = 0; d < directions; d++) {
      size_t bit = (size_t)1 << d;
      if (subset & bit) sum = plus(sum, times(from[subset - bit], element(in[1 + d], line, i)));
    }
    to[subset] = sum;
  }
  to[0] = times(from[0], x);
}

// Multiplies in plain float64, and returns whether the product is still safe to multiply by another.
static inline bool multiply_plainly(double *product, double factor) {
  bool is_zero = *product == 0 || factor == 0;
  *product *= factor;
  return is_zero || (fabs(*product) > 0x1p-400 && fabs(*product) < 0x1p400);
}

// The first derivative of most lines needs no scaling, and is several times faster without.
static bool try_plain_gradient(void *out, const void *x, lg_line line, double *after) {
  double product = 1;
  for (size_t i = line.length; i-- > 0;) {
    after[i] = product;
    if (!multiply_plainly(&product, number_at(x, line, i))) return false;
  }
  product = 1;
  for (size_t i = 0; i < line.length; i++) {
    set_number(out, line, i, product * after[i]);
    if (!multiply_plainly(&product, number_at(x, line, i))) return false;
  }
  return true;
}

double lg_product_gradient_scratch_bytes(size_t length, int directions) {
  return ((double)length + 1) * (double)(sizeof(scaled) << directions);
}

void lg_line_product_gradient(void *out, const void *const *in, int directions, lg_line line, void *scratch) {
  if (line.length == 0 || (directions == 0 && try_plain_gradient(out, in[0], line, scratch))) return;
  const size_t terms = (size_t)1 << directions;
  scaled *before = scratch;
  scaled *after = before + line.length * terms; // one polynomial for each element, the last one first
  for (size_t subset = 0; subset < terms; subset++) before[subset] = after[subset] = (scaled){subset == 0, 0};
  for (size_t i = line.length - 1; i > 0; i--, after -= terms) {
    multiply_by_factor(after - terms, after, in, directions, line, i);
  }
  for (size_t i = 0; i < line.length; i++, after += terms) {
    scaled sum = times(before[0], after[terms - 1]);
    for (size_t subset = 1; subset < terms; subset++) {
      sum = plus(sum, times(before[subset], after[terms - 1 - subset]));
    }
    set_number(out, line, i, to_double(sum));
    multiply_by_factor(before, before, in, directions, line, i);
  }
}
