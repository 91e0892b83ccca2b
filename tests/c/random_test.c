#include "kernels/random/random.h"
#include "kernels/random/threefry.h"
#include "numbers.h"

enum { DRAWS = 200000 };

typedef void (*sampler)(const lg_stream *, lg_dtype, void *, size_t, size_t, double, double);

static const lg_stream stream = {{7, 9}, ((uint64_t)3 << 32) + 5};

// The vectors that Random123, the generator's reference implementation, publishes: counter, key, result.
static const uint32_t answers[][3][4] = {
    {{0}, {0}, {0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8}},
    {{~0U, ~0U, ~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}, {0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732}},
    {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89},
     {0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84}},
};

static uint32_t word_of(const uint32_t counter[4], const uint32_t key[4], size_t word, size_t lane) {
  u32x4 x[4] = {{0}};
  for (int i = 0; i < 4; i++) x[i][lane] = counter[i];
  threefry(key, x);
  return x[word][lane];
}

static void test_known_answers(void) {
  for (size_t k = 0; k < COUNT_OF(answers); k++) {
    for (size_t i = 0; i < 16; i++) {
      EXPECT(word_of(answers[k][0], answers[k][1], i / 4, i % 4) == answers[k][2][i / 4],
             "vector %zu, word %zu", k, i / 4);
    }
  }
}

// Element i's fraction, by the layout that random.c promises.
static long double fraction(uint32_t i) {
  const uint32_t key[4] = {7, 9};
  uint32_t high = word_of((uint32_t[]){i / 16 * 4 + i % 4, 0, 5, 3}, key, i / 4 % 4, 0);
  uint32_t low = word_of((uint32_t[]){i / 16 * 4 + i % 4, 1, 5, 3}, key, i / 4 % 4, 0);
  return high * 0x1p-32L + (low >> 11) * 0x1p-53L;
}

static void test_layout(void) {
  double uniform[100], normal[100];
  lg_draw_uniform(&stream, LG_FLOAT64, uniform, 0, 100, 0, 1);
  lg_draw_normal(&stream, LG_FLOAT64, normal, 0, 100, 0, 1);
  for (uint32_t i = 0; i < 100; i++) {
    EXPECT(uniform[i] == fraction(i), "uniform draw %u", i);
    long double angle = 4 * acosl(0) * fraction(i | 16), radius = sqrtl(-2 * logl(1 - fraction(i & ~16U)));
    EXPECT(fabsl(normal[i] - radius * (i & 16 ? sinl(angle) : cosl(angle))) < 1e-14, "normal draw %u", i);
  }
}

// `moments` holds the expected means of x^0 to x^8.
static void test_distribution(sampler draw, const double *moments) {
  double *twin = elements(LG_FLOAT64, DRAWS);
  float *x = elements(LG_FLOAT32, DRAWS);
  draw(&stream, LG_FLOAT64, twin, 0, DRAWS, 0, 1);
  draw(&stream, LG_FLOAT32, x, 0, DRAWS, 0, 1);
  for (size_t i = 0; i < DRAWS; i++)
    EXPECT(fabs(x[i] - twin[i]) <= FLT_EPSILON * fmax(1, fabs(twin[i])), "draw %zu differs from its twin", i);
  for (size_t power = 1; power <= 4; power++) {
    double mean = 0;
    for (size_t i = 0; i < DRAWS; i++) mean += pow(twin[i], (double)power) / DRAWS;
    double deviation = sqrt((moments[2 * power] - moments[power] * moments[power]) / DRAWS);
    EXPECT(fabs(mean - moments[power]) < 4 * deviation, "moment %zu is %g", power, mean);
  }
  for (size_t lag = 1; lag <= 32; lag++) {
    double covariance = 0;
    for (size_t i = lag; i < DRAWS; i++)
      covariance += (twin[i] - moments[1]) * (twin[i - lag] - moments[1]) / DRAWS;
    EXPECT(fabs(covariance) / (moments[2] - moments[1] * moments[1]) < 4 / sqrt(DRAWS),
           "lag %zu is correlated", lag);
  }
  free(twin);
  free(x);
}

static void test_pieces(sampler draw, lg_dtype dtype) {
  void *whole = elements(dtype, 70);
  draw(&stream, dtype, whole, 0, 70, 2, 3);
  for (size_t begin = 0; begin <= 70; begin++) {
    for (size_t end = begin; end <= 70; end += 3) {
      void *piece = elements(dtype, end);
      draw(&stream, dtype, piece, begin, end, 2, 3);
      for (size_t i = 0; i < end; i++)
        EXPECT(get(dtype, piece, i) == (i < begin ? 0 : get(dtype, whole, i)), "[%zu, %zu) at %zu", begin,
               end, i);
      free(piece);
    }
  }
  free(whole);
}

static void test_range(lg_dtype dtype, double low, double high) {
  void *x = elements(dtype, 1000);
  lg_draw_uniform(&stream, dtype, x, 0, 1000, low, high);
  int upper = 0;
  for (size_t i = 0; i < 1000; i++) {
    EXPECT(get(dtype, x, i) >= low && get(dtype, x, i) < high, "%Lg is outside [%g, %g)", get(dtype, x, i),
           low, high);
    upper += get(dtype, x, i) >= low / 2 + high / 2;
  }
  EXPECT(upper > 400 && upper < 700, "%d of 1000 draws are in the upper half of [%g, %g)", upper, low, high);
  free(x);
}

int main(void) {
  test_known_answers();
  test_layout();
  test_distribution(lg_draw_uniform,
                    (double[]){1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8, 1. / 9});
  test_distribution(lg_draw_normal, (double[]){1, 0, 1, 0, 3, 0, 15, 0, 105});
  for (lg_dtype dtype = LG_FLOAT32; dtype <= LG_FLOAT64; dtype++) {
    test_pieces(lg_draw_uniform, dtype);
    test_pieces(lg_draw_normal, dtype);
    test_range(dtype, -3, 5);
    test_range(dtype, -FLT_MAX, FLT_MAX);
    test_range(dtype, -DBL_MAX, DBL_MAX);
    test_range(dtype, 0.7, 0.700001);
  }

  test_range(LG_FLOAT64, 1, 1 + 16 * DBL_EPSILON);
  return failures != 0;
}
