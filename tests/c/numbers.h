// What the kernels' tests share: elements of any dtype as long doubles, which hold every int64 exactly.
#ifndef LG_TESTS_NUMBERS_H
#define LG_TESTS_NUMBERS_H

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensor/type.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static int failures;

#define EXPECT(condition, ...)                                                                               \
  do {                                                                                                       \
    if (!(condition) && failures++ < 40) {                                                                   \
      printf("%s:%d: ", __FILE__, __LINE__);                                                                 \
      printf(__VA_ARGS__);                                                                                   \
      printf("\n");                                                                                          \
    }                                                                                                        \
  } while (0)

// On some hosts, such as Apple silicon, a long double is only a double, and cannot judge a 64-bit result.
static inline bool can_judge(lg_dtype dtype) {
  static bool told;
  if (LDBL_MANT_DIG >= 64 || lg_dtype_size(dtype) < 8) return true;
  if (!told) puts("SKIPPED float64 and int64: this host's long double is too narrow to be their reference.");
  told = true;
  return false;
}

static inline long double get(lg_dtype dtype, const void *data, size_t i) {
  switch (dtype) {
  case LG_FLOAT32: return ((const float *)data)[i];
  case LG_FLOAT64: return ((const double *)data)[i];
  case LG_INT32: return ((const int32_t *)data)[i];
  case LG_INT64: return ((const int64_t *)data)[i];
  default: return ((const uint8_t *)data)[i];
  }
}

static inline void put(lg_dtype dtype, void *data, size_t i, long double value) {
  switch (dtype) {
  case LG_FLOAT32: ((float *)data)[i] = (float)value; break;
  case LG_FLOAT64: ((double *)data)[i] = (double)value; break;
  case LG_INT32: ((int32_t *)data)[i] = (int32_t)value; break;
  case LG_INT64: ((int64_t *)data)[i] = (int64_t)value; break;
  default: ((uint8_t *)data)[i] = value != 0;
  }
}

static inline long double rounded(lg_dtype dtype, long double value) {
  if (dtype == LG_FLOAT32) return (float)value;
  return dtype == LG_FLOAT64 ? (double)value : value;
}

// The low bits of `value`, as an integer dtype holds them.
static inline long double wrapped(lg_dtype dtype, uint64_t value) {
  return dtype == LG_INT32 ? (int32_t)value : (int64_t)value;
}

// Exactly `count` elements, so that AddressSanitizer sees any access past them.
static inline void *elements(lg_dtype dtype, size_t count) {
  void *data = count ? calloc(count, lg_dtype_size(dtype)) : malloc(1);
  if (!data) abort();
  return data;
}

// Tells 0 from -0, and takes all NaNs as one.
static inline bool identical(long double a, long double b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

// Whether `got` is within `roundings` units of rounding at the size `scale`.
static inline bool near(lg_dtype dtype, long double got, long double want, long double scale, int roundings) {
  if (!lg_is_float(dtype) || !isfinite(want)) return got == want || (isnan(got) && isnan(want));
  long double unit =
      dtype == LG_FLOAT32 ? scale * FLT_EPSILON + FLT_TRUE_MIN : scale * DBL_EPSILON + DBL_TRUE_MIN;
  return fabsl(got - want) <= roundings * unit;
}

static inline uint64_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

static inline long double random_between(long double low, long double high) {
  return low + (high - low) * (random_bits() * 0x1p-64L);
}

#endif
