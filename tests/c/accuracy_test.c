// Measures the elementary functions against the C library's long double ones, and prints the largest errors.
// `accuracy_test N` takes N samples of each function, and `accuracy_test N every` also tries every float32.
#include "kernels/elementwise/lanes.h"
#include "numbers.h"

enum { BLOCK = 256 };

static long double sigmoid(long double x) {
  return 1 / (1 + expl(-x));
}

static long double softplus(long double x) {
  return x > 0 ? x + log1pl(expl(-x)) : log1pl(expl(x));
}

static long double gelu(long double x) {
  return x < -1000 ? -0.0L : x * erfcl(-x / sqrtl(2)) / 2;
}

static long double silu(long double x) {
  return x < -1000 ? -0.0L : x * sigmoid(x);
}

typedef struct function {
  const char *name;
  const lg_lanes *kernels;
  long double (*reference)(long double);
  double limit; // in ulp
} function;

static const function functions[] = {
    {"exp", lg_lanes_exp, expl, 4},
    {"log", lg_lanes_log, logl, 4},
    {"log1p", lg_lanes_log1p, log1pl, 4},
    {"tanh", lg_lanes_tanh, tanhl, 4},
    {"sigmoid", lg_lanes_sigmoid, sigmoid, 4},
    {"erf", lg_lanes_erf, erfl, 4},
    {"sin", lg_lanes_sin, sinl, 4},
    {"cos", lg_lanes_cos, cosl, 4},
    {"tan", lg_lanes_tan, tanl, 4},
    {"asin", lg_lanes_asin, asinl, 4},
    {"acos", lg_lanes_acos, acosl, 4},
    {"atan", lg_lanes_atan, atanl, 4},
    {"expm1", lg_lanes_expm1, expm1l, 4},
    {"sinh", lg_lanes_sinh, sinhl, 4},
    {"cosh", lg_lanes_cosh, coshl, 4},
    {"silu", lg_lanes_silu, silu, 4},
    {"round", lg_lanes_round, rintl, 0},
    {"softplus", lg_lanes_softplus, softplus, 4},
    {"gelu", lg_lanes_gelu, gelu, 8},
};

// The last three are the float32 and float64 values that come closest to a multiple of pi / 2.
static const double specials[] = {0,
                                  1,
                                  0.5,
                                  2,
                                  3,
                                  4,
                                  10,
                                  20,
                                  88.5,
                                  89,
                                  103,
                                  104,
                                  709.5,
                                  710,
                                  745,
                                  746,
                                  0x1p20,
                                  0x1p24 - 1,
                                  0x1p53 - 1,
                                  1e22,
                                  FLT_TRUE_MIN,
                                  FLT_MIN,
                                  FLT_MAX,
                                  DBL_TRUE_MIN,
                                  DBL_MIN,
                                  DBL_MAX,
                                  INFINITY,
                                  NAN,
                                  0x1.f37c8ap95,
                                  0x1.6c6cbc45dc8dep5,
                                  0x1.6ac5b262ca1ffp849};

static long double special(size_t i) {
  return i % 2 ? -specials[i / 2 % COUNT_OF(specials)] : specials[i / 2 % COUNT_OF(specials)];
}

static double ulp_error(lg_dtype dtype, long double got, long double want) {
  bool exact = !isfinite(got) || !isfinite(want) || want == 0;
  if (exact) return identical(got, rounded(dtype, want)) ? 0 : INFINITY;
  int exponent = ilogbl(fmaxl(fabsl(want), dtype == LG_FLOAT32 ? FLT_MIN : DBL_MIN));
  return (double)ldexpl(fabsl(got - want), (dtype == LG_FLOAT32 ? 23 : 52) - exponent);
}

static long double any_float(lg_dtype dtype) {
  long double x = ldexpl(random_between(1, 2), (int)(dtype == LG_FLOAT32 ? random_between(-150, 128)
                                                                         : random_between(-1075, 1024)));
  return random_bits() % 2 ? x : -x;
}

// A quarter each: any float, moderate sizes, the places where functions bend, and multiples of pi / 2.
static long double sample(lg_dtype dtype, size_t i) {
  switch (i % 4) {
  case 0: return any_float(dtype);
  case 1: return ldexpl(random_between(-1, 1), (int)random_between(-12, 12));
  case 2: return random_between(-2, 2);
  default: return floorl(exp2l(random_between(0, 24))) * acosl(0);
  }
}

static double check_block(const function *f, lg_dtype dtype, const void *x, void *y) {
  double worst = 0;
  f->kernels[dtype](y, x, NULL, NULL, BLOCK);
  for (size_t i = 0; i < BLOCK; i++) {
    double error = ulp_error(dtype, get(dtype, y, i), f->reference(get(dtype, x, i)));
    EXPECT(error <= f->limit, "%s(%a) is %a, %g ulp off", f->name, (double)get(dtype, x, i),
           (double)get(dtype, y, i), error);
    if (error > worst) worst = error;
  }
  return worst;
}

// In place, among other neighbours and in other lanes, each element must give the same result.
static void check_position(const lg_lanes kernel, lg_dtype dtype, const void *x, const void *y,
                           const void *result) {
  void *moved = elements(dtype, BLOCK), *second = elements(dtype, BLOCK);
  for (size_t i = 0; i < BLOCK; i++) {
    put(dtype, moved, (i * 37 + 1) % BLOCK, get(dtype, x, i));
    put(dtype, second, (i * 37 + 1) % BLOCK, get(dtype, y, i));
  }
  kernel(moved, moved, second, NULL, BLOCK);
  for (size_t i = 0; i < BLOCK; i++) {
    EXPECT(identical(get(dtype, moved, (i * 37 + 1) % BLOCK), get(dtype, result, i)),
           "moving %Lg changed its result", get(dtype, x, i));
  }
  free(moved);
  free(second);
}

static double measure(const function *f, lg_dtype dtype, size_t samples) {
  if (!can_judge(dtype)) return NAN;
  void *x = elements(dtype, BLOCK), *y = elements(dtype, BLOCK);
  double worst = 0;
  for (size_t block = 0; block < samples / BLOCK; block++) {
    for (size_t i = 0; i < BLOCK; i++) put(dtype, x, i, block < 4 ? special(i + block) : sample(dtype, i));
    worst = fmax(worst, check_block(f, dtype, x, y));
    if (block < 16) check_position(f->kernels[dtype], dtype, x, x, y);
  }
  free(x);
  free(y);
  return worst;
}

// The reference is too slow for 2^32 inputs, so the float64 kernel picks out the blocks that may set a
// record.
static double measure_every_float(const function *f, double worst) {
  uint32_t bits[BLOCK];
  float x[BLOCK], y[BLOCK];
  double precise[BLOCK];
  for (uint64_t first = 0; first <= UINT32_MAX; first += BLOCK) {
    for (uint32_t i = 0; i < BLOCK; i++) bits[i] = first + i;
    memcpy(x, bits, sizeof x);
    for (size_t i = 0; i < BLOCK; i++) precise[i] = x[i];
    f->kernels[LG_FLOAT32](y, x, NULL, NULL, BLOCK);
    f->kernels[LG_FLOAT64](precise, precise, NULL, NULL, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) {
      if (y[i] == (float)precise[i] || (isnan(y[i]) && isnan(precise[i]))) continue;
      if (ulp_error(LG_FLOAT32, y[i], precise[i]) <= worst) continue;
      worst = fmax(worst, check_block(f, LG_FLOAT32, x, y));
      break;
    }
  }
  return worst;
}

static double measure_pow(lg_dtype dtype, size_t samples) {
  if (!can_judge(dtype)) return NAN;
  const size_t kinds = 2 * COUNT_OF(specials);
  void *x = elements(dtype, BLOCK), *y = elements(dtype, BLOCK), *z = elements(dtype, BLOCK);
  double worst = 0;
  for (size_t first = 0; first < samples; first += BLOCK) {
    for (size_t i = 0; i < BLOCK; i++) {
      long double base = rounded(dtype, i % 2 ? fabsl(any_float(dtype)) : random_between(0.5, 2));
      long double exponent = random_between(-1, 1) * (dtype == LG_FLOAT32 ? 105 : 750) / logl(base);
      if (i % 4 == 3) {
        base = roundl(random_between(-20, 20));
        exponent = roundl(random_between(-3, 25));
      }
      if (first + i < kinds * kinds) {
        base = special((first + i) / kinds);
        exponent = special(first + i);
      }
      put(dtype, x, i, base);
      put(dtype, y, i, exponent);
    }
    lg_lanes_pow[dtype](z, x, y, NULL, BLOCK);
    if (first < kinds * kinds * 2) check_position(lg_lanes_pow[dtype], dtype, x, y, z);
    for (size_t i = 0; i < BLOCK; i++) {
      long double base = get(dtype, x, i), exponent = get(dtype, y, i), want = powl(base, exponent);
      double error = ulp_error(dtype, get(dtype, z, i), want);
      // Only a power of two has a reciprocal that ends, whatever a long double rounds it to.
      bool ends = exponent >= 0 || !isnormal(want) || fabsl(frexpl(base, &(int){0})) == 0.5L;
      bool is_exact =
          ends && base == roundl(base) && exponent == roundl(exponent) && want == rounded(dtype, want);
      EXPECT(error <= (is_exact ? 0 : 2), "pow(%a, %a) is %g ulp off", (double)base, (double)exponent, error);
      worst = fmax(worst, error);
    }
  }
  free(x);
  free(y);
  free(z);
  return worst;
}

// Every pair of special values, then points at any distance: in any direction, and near the diagonals.
static double measure_atan2(lg_dtype dtype, size_t samples) {
  if (!can_judge(dtype)) return NAN;
  const size_t kinds = 2 * COUNT_OF(specials);
  void *y = elements(dtype, BLOCK), *x = elements(dtype, BLOCK), *z = elements(dtype, BLOCK);
  double worst = 0;
  for (size_t first = 0; first < samples; first += BLOCK) {
    for (size_t i = 0; i < BLOCK; i++) {
      bool is_special = first + i < kinds * kinds;
      long double across = is_special ? special(first + i) : any_float(dtype);
      long double up = i % 4 ? across * random_between(-3, 3) : any_float(dtype);
      put(dtype, x, i, across);
      put(dtype, y, i, is_special ? special((first + i) / kinds) : up);
    }
    lg_lanes_atan2[dtype](z, y, x, NULL, BLOCK);
    if (first < kinds * kinds * 2) check_position(lg_lanes_atan2[dtype], dtype, y, x, z);
    for (size_t i = 0; i < BLOCK; i++) {
      long double up = get(dtype, y, i), across = get(dtype, x, i);
      double error = ulp_error(dtype, get(dtype, z, i), atan2l(up, across));
      EXPECT(error <= 4, "atan2(%a, %a) is %g ulp off", (double)up, (double)across, error);
      worst = fmax(worst, error);
    }
  }
  free(x);
  free(y);
  free(z);
  return worst;
}

// Every whole and half exponent near those that are multiplied out, alone in a block and among others.
static double measure_small_powers(lg_dtype dtype, size_t samples) {
  if (!can_judge(dtype)) return NAN;
  void *x = elements(dtype, BLOCK), *y = elements(dtype, BLOCK);
  void *alone = elements(dtype, BLOCK), *mixed = elements(dtype, BLOCK);
  double worst = 0;
  for (size_t round = 0; round < 263 + samples / BLOCK; round++) {
    long double exponent = round < 263 ? round / 2.0L - 65.5L : round % 31 / 2.0L - 5;
    for (size_t i = 0; i < BLOCK; i++) {
      long double base = i % 2 ? any_float(dtype) : random_between(0.5, 2);
      put(dtype, x, i, i < 2 * COUNT_OF(specials) ? special(i) : base);
      put(dtype, y, i, exponent);
    }
    lg_lanes_pow[dtype](alone, x, y, NULL, BLOCK);
    for (size_t i = 0; i < BLOCK; i += 7) put(dtype, y, i, i % 2 ? 2 : 0.3);
    lg_lanes_pow[dtype](mixed, x, y, NULL, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) {
      long double base = get(dtype, x, i), got = get(dtype, alone, i);
      double error = ulp_error(dtype, got, powl(base, exponent));
      EXPECT(error <= 4, "pow(%a, %Lg) is %g ulp off", (double)base, exponent, error);
      EXPECT(i % 7 == 0 || identical(got, get(dtype, mixed, i)), "pow(%a, %Lg) depends on its neighbours",
             (double)base, exponent);
      worst = fmax(worst, error);
    }
  }
  free(x);
  free(y);
  free(alone);
  free(mixed);
  return worst;
}

int main(int argc, char **argv) {
  size_t samples = argc > 1 ? strtoul(argv[1], NULL, 10) : 1 << 17;
  printf("| function | float32 | float64 |\n");
  for (const function *f = functions; f < functions + COUNT_OF(functions); f++) {
    double single = measure(f, LG_FLOAT32, samples);
    if (argc > 2) single = measure_every_float(f, single);
    printf("| %s | %.2f | %.2f |\n", f->name, single, measure(f, LG_FLOAT64, samples));
  }
  double single = measure_atan2(LG_FLOAT32, samples);
  printf("| atan2 | %.2f | %.2f |\n", single, measure_atan2(LG_FLOAT64, samples));
  single = measure_pow(LG_FLOAT32, samples);
  printf("| pow | %.2f | %.2f |\n", single, measure_pow(LG_FLOAT64, samples));
  single = measure_small_powers(LG_FLOAT32, samples);
  printf("| pow, small exponents | %.2f | %.2f |\n", single, measure_small_powers(LG_FLOAT64, samples));
  return failures != 0;
}
