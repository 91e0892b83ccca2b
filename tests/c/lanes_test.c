// Checks the exactly defined lane kernels against scalar C, on every combination of awkward values, in every
// lane.
#include "kernels/elementwise/lanes.h"
#include "numbers.h"

typedef long double number;

static const number floats[] = {0,       -0.0,   1,     -1,       0.1L,          -0.75,
                                2,       -7,     7.5,   0x1p31,   -0x1p31 - 256, 0x1p63,
                                -0x1p63, 1e-40L, 3e38L, INFINITY, -INFINITY,     NAN};
static const int64_t integers[] = {
    0, 1, -1, 2, -2, 3, 7, -7, 40, 16777217, INT32_MAX, INT32_MIN, (1LL << 53) + 1, INT64_MAX, INT64_MIN};

static size_t value_count(lg_dtype dtype) {
  if (dtype == LG_BOOL) return 2;
  return lg_is_float(dtype) ? COUNT_OF(floats) : COUNT_OF(integers);
}

static number value(lg_dtype dtype, size_t i) {
  i %= value_count(dtype);
  return lg_is_float(dtype) ? floats[i] : wrapped(dtype, (uint64_t)integers[i]);
}

static uint64_t bits(number x) {
  return (uint64_t)(int64_t)x;
}

static number larger(number x, number y) {
  if (isnan(x) || isnan(y)) return NAN;
  return x > y || (x == y && signbit(y)) ? x : y;
}

static number smaller(number x, number y) {
  return -larger(-x, -y);
}

static number modulo(number x, number y) {
  number rest = fmodl(x, y);
  if (rest == 0) return copysignl(0, y);
  return signbit(rest) == signbit(y) ? rest : rest + y;
}

static number integer_power(lg_dtype dtype, number x, number y) {
  uint64_t result = 1;
  for (int bit = 62; bit >= 0 && y > 0; bit--) result *= result * (bits(y) >> bit & 1 ? bits(x) : 1);
  return wrapped(dtype, result);
}

static number converted(lg_dtype to, number x) {
  if (to == LG_BOOL) return x != 0;
  if (lg_is_float(to)) return x;
  if (isnan(x)) return 0;
  number limit = to == LG_INT32 ? 0x1p31L : 0x1p63L;
  return fminl(fmaxl(truncl(x), -limit), limit - 1);
}

typedef struct trial {
  lg_dtype types[4]; // of the three inputs and the output
  void *data[4];
  size_t count;
} trial;

// Runs a kernel on each combination of values, four times over so that it meets each lane.
static trial run(lg_lanes kernel, int arity, lg_dtype first, lg_dtype others, lg_dtype result) {
  trial t = {{first, others, others, result}, {0}, 4};
  for (int k = 0; k < arity; k++) t.count *= value_count(t.types[k]);
  t.count = (t.count + LG_LANE_GROUP - 1) / LG_LANE_GROUP * LG_LANE_GROUP;
  for (int k = 0; k < 4; k++) t.data[k] = elements(t.types[k], t.count);
  for (size_t i = 0; i < t.count; i++) {
    size_t combination = i / 4 + i % 4;
    for (int k = 0; k < arity; k++) {
      put(t.types[k], t.data[k], i, value(t.types[k], combination));
      combination /= value_count(t.types[k]);
    }
  }
  kernel(t.data[3], t.data[0], arity > 1 ? t.data[1] : NULL, arity > 2 ? t.data[2] : NULL, t.count);
  return t;
}

static void compare(const char *name, const trial *t, size_t i, number want) {
  number got = get(t->types[3], t->data[3], i);
  want = lg_is_float(t->types[3]) ? rounded(t->types[3], want) : want + 0;
  EXPECT(identical(got, want), "%s of dtype %d (%Lg, %Lg, %Lg) is %Lg, not %Lg", name, t->types[1],
         get(t->types[0], t->data[0], i), get(t->types[1], t->data[1], i), get(t->types[2], t->data[2], i),
         got, want);
}

// `expression` gives the right result for x, y and z, in each `dtype` of the set.
#define CHECK_TYPED(name, set, arity, first, result, expression)                                             \
  for (lg_dtype dtype = LG_FLOAT32; dtype <= LG_BOOL; dtype++) {                                             \
    if (!lg_dtype_in(dtype, set) || !can_judge(dtype) || !can_judge(result)) continue;                       \
    trial t = run(lg_lanes_##name[dtype], arity, first, dtype, result);                                      \
    for (size_t i = 0; i < t.count; i++) {                                                                   \
      __attribute__((unused)) number x = get(first, t.data[0], i), y = get(dtype, t.data[1], i),             \
                                     z = get(dtype, t.data[2], i);                                           \
      compare(#name, &t, i, expression);                                                                     \
    }                                                                                                        \
    for (int k = 0; k < 4; k++) free(t.data[k]);                                                             \
  }
#define CHECK(name, set, arity, expression) CHECK_TYPED(name, set, arity, dtype, dtype, expression)
#define CHECK_BOOL(name, set, arity, expression) CHECK_TYPED(name, set, arity, dtype, LG_BOOL, expression)

static void test_floats(void) {
  CHECK(add, LG_FLOATS, 2, (double)x + (double)y)
  CHECK(subtract, LG_FLOATS, 2, (double)x - (double)y)
  CHECK(multiply, LG_FLOATS, 2, (double)x * (double)y)
  CHECK(divide, LG_FLOATS, 2, (double)x / (double)y)
  CHECK(square, LG_FLOATS, 1, (double)x * (double)x)
  CHECK(reciprocal, LG_FLOATS, 1, 1 / (double)x)
  CHECK(sqrt, LG_FLOATS, 1, sqrt((double)x))
  CHECK(negative, LG_FLOATS, 1, -x)
  CHECK(abs, LG_FLOATS, 1, fabsl(x))
  CHECK(mod, LG_FLOATS, 2, modulo(x, y))
  CHECK(leaky_relu, LG_FLOATS, 2, x > 0 ? x : (double)x * (double)y)
  CHECK(add_flushing, LG_FLOATS, 2,
        fabsl(x + y) < (dtype == LG_FLOAT32 ? FLT_MIN : DBL_MIN) ? 0 : (double)x + (double)y)
  CHECK(mask, LG_FLOATS, 2, y != 0 ? x : 0)
  CHECK(dropout, LG_FLOATS, 3, y >= z ? (double)x / (double)rounded(dtype, 1 - z) : 0)
}

static void test_integers(void) {
  CHECK(add, LG_INTEGERS, 2, wrapped(dtype, bits(x) + bits(y)))
  CHECK(subtract, LG_INTEGERS, 2, wrapped(dtype, bits(x) - bits(y)))
  CHECK(multiply, LG_INTEGERS, 2, wrapped(dtype, bits(x) * bits(y)))
  CHECK(square, LG_INTEGERS, 1, wrapped(dtype, bits(x) * bits(x)))
  CHECK(negative, LG_INTEGERS, 1, wrapped(dtype, -bits(x)))
  CHECK(abs, LG_INTEGERS, 1, wrapped(dtype, x < 0 ? -bits(x) : bits(x)))
  CHECK(pow, LG_INTEGERS, 2, integer_power(dtype, x, y))
  CHECK(mod, LG_INTEGERS, 2, y == 0 ? 0 : modulo(x, y))
  CHECK(floor_divide, LG_INTEGERS, 2, y == 0 ? 0 : wrapped(dtype, y == -1 ? -bits(x) : bits(floorl(x / y))))
}

static void test_order(void) {
  CHECK(sign, LG_NUMBERS, 1, isnan(x) ? x : (x > 0) - (x < 0))
  CHECK(floor, LG_NUMBERS, 1, floorl(x))
  CHECK(relu, LG_NUMBERS, 1, x < 0 ? 0 : x)
  CHECK(step, LG_NUMBERS, 1, x > 0)
  CHECK(clip, LG_NUMBERS, 3, smaller(larger(x, y), z))
  CHECK(maximum, LG_ALL_DTYPES, 2, larger(x, y))
  CHECK(minimum, LG_ALL_DTYPES, 2, smaller(x, y))
}

static void test_logic(void) {
  CHECK_BOOL(is_nan, LG_ALL_DTYPES, 1, isnan(x) != 0)
  CHECK_BOOL(equal, LG_ALL_DTYPES, 2, x == y)
  CHECK_BOOL(not_equal, LG_ALL_DTYPES, 2, x != y)
  CHECK_BOOL(less, LG_ALL_DTYPES, 2, x < y)
  CHECK_BOOL(less_equal, LG_ALL_DTYPES, 2, x <= y)
  CHECK_BOOL(greater, LG_ALL_DTYPES, 2, x > y)
  CHECK_BOOL(greater_equal, LG_ALL_DTYPES, 2, x >= y)
  CHECK(logical_and, LG_BOOLS, 2, x != 0 && y != 0)
  CHECK(logical_or, LG_BOOLS, 2, x != 0 || y != 0)
  CHECK(logical_not, LG_BOOLS, 1, x == 0)
  CHECK_TYPED(where, LG_ALL_DTYPES, 3, LG_BOOL, dtype, x != 0 ? y : z)
}

static void test_casts(void) {
  for (lg_dtype to = LG_FLOAT32; to <= LG_BOOL; to++) {
    CHECK_TYPED(cast[to], LG_ALL_DTYPES, 1, dtype, to,
                to == LG_INT32 && dtype == LG_INT64 ? wrapped(to, bits(x)) : converted(to, x))
  }
}

// Each row is x, y and the result.
static void check_rows(const char *name, const lg_lanes *kernels, const number (*rows)[3], size_t count) {
  for (lg_dtype dtype = LG_FLOAT32; dtype <= LG_FLOAT64; dtype++) {
    void *x = elements(dtype, LG_LANE_GROUP), *y = elements(dtype, LG_LANE_GROUP);
    for (size_t i = 0; i < count; i++) {
      put(dtype, x, i, rows[i][0]);
      put(dtype, y, i, rows[i][1]);
    }
    kernels[dtype](x, x, y, NULL, LG_LANE_GROUP);
    for (size_t i = 0; i < count; i++) {
      number got = get(dtype, x, i), want = rows[i][2];
      EXPECT(want == 0 ? identical(got, want) : near(dtype, got, want, fabsl(want), 4), "%s row %zu is %Lg",
             name, i, got);
    }
    free(x);
    free(y);
  }
}

static void test_known_values(void) {
  // As NumPy gives them.
  const number quotients[][3] = {{-7, 2, -4},        {7, -2, -4},        {7.5, 2, 3},     {1, 0.1L, 9},
                                 {-1, INFINITY, -1}, {1, INFINITY, 0},   {-0.0, 1, -0.0}, {0, -1, -0.0},
                                 {1, 0, INFINITY},   {-1, 0, -INFINITY}, {0, 0, NAN},     {INFINITY, 2, NAN},
                                 {NAN, 1, NAN}};
  check_rows("floor_divide", lg_lanes_floor_divide, quotients, COUNT_OF(quotients));
  const number losses[][3] = {{0, 1, logl(2)},
                              {2, 0.25, log1pl(expl(2)) - 0.5L},
                              {-3, 1, log1pl(expl(3))},
                              {60, 1, expl(-60)},
                              {-60, 0, expl(-60)},
                              {1000, 0, 1000},
                              {INFINITY, 1, 0},
                              {-INFINITY, 0, 0},
                              {INFINITY, 0, INFINITY},
                              {-INFINITY, 0.5, INFINITY},
                              {NAN, 0, NAN},
                              {NAN, 1, NAN},
                              {1, NAN, NAN}};
  check_rows("sigmoid_cross_entropy", lg_lanes_sigmoid_cross_entropy, losses, COUNT_OF(losses));
}

int main(void) {
  test_floats();
  test_integers();
  test_order();
  test_logic();
  test_casts();
  test_known_values();
  return failures != 0;
}
