// Checks every reduction against a plain long double loop, on shapes that reach each path and its ragged
// ends.
#include "kernels/reduce/reduce.h"
#include "numbers.h"

typedef long double number;

typedef struct line {
  lg_dtype dtype;
  const void *data;
  size_t first;
  size_t length;
  size_t stride;
} line;

static number at(line l, size_t i) {
  return get(l.dtype, l.data, l.first + i * l.stride);
}

static size_t extreme_index(line l, int sign) {
  size_t best = 0;
  for (size_t i = 0; i < l.length; i++) {
    if (isnan(at(l, i))) return i;
    if (sign * at(l, i) > sign * at(l, best)) best = i;
  }
  return best;
}

static number integer_total(line l, bool is_product) {
  uint64_t total = is_product;
  for (size_t i = 0; i < l.length; i++) {
    uint64_t x = (uint64_t)(int64_t)at(l, i);
    total = is_product ? total * x : total + x;
  }
  return wrapped(l.dtype, total);
}

// Sets `scale` to the size that rounding errors are relative to.
static number expected(lg_reduction reduction, line l, number *scale) {
  *scale = 0;
  if (reduction == LG_REDUCE_MAX || reduction == LG_REDUCE_MIN)
    return at(l, extreme_index(l, reduction == LG_REDUCE_MAX ? 1 : -1));
  if (reduction == LG_REDUCE_ARG_MAX || reduction == LG_REDUCE_ARG_MIN)
    return extreme_index(l, reduction == LG_REDUCE_ARG_MAX ? 1 : -1);
  if (!lg_is_float(l.dtype)) return integer_total(l, reduction == LG_REDUCE_PROD);
  number total = reduction == LG_REDUCE_PROD;
  for (size_t i = 0; i < l.length; i++) {
    number x = at(l, i);
    if (reduction == LG_REDUCE_PROD) total *= x;
    else if (reduction == LG_REDUCE_NORM) total += x * x;
    else total += reduction == LG_REDUCE_LOG_SUM_EXP ? expl(x) : x;
    *scale += fabsl(x);
  }
  if (reduction == LG_REDUCE_PROD) *scale = fabsl(total) * sqrtl(l.length);
  if (reduction == LG_REDUCE_MEAN) *scale /= l.length, total /= l.length;
  if (reduction == LG_REDUCE_NORM) *scale = total = sqrtl(total);
  if (reduction == LG_REDUCE_LOG_SUM_EXP) {
    total = logl(total);
    *scale = 1 + fabsl(total);
  }
  return total;
}

static void check(lg_reduction reduction, lg_dtype dtype, const void *in, size_t outer, size_t length,
                  size_t inner) {
  lg_dtype out_dtype = reduction == LG_REDUCE_ARG_MAX || reduction == LG_REDUCE_ARG_MIN ? LG_INT32 : dtype;
  void *out = elements(out_dtype, outer * inner);
  lg_reduce(reduction, dtype, out, in, outer, length, inner);
  for (size_t i = 0; i < outer * inner; i++) {
    number scale, got = get(out_dtype, out, i);
    number want =
        expected(reduction, (line){dtype, in, i / inner * length * inner + i % inner, length, inner}, &scale);
    EXPECT(near(out_dtype, got, want, scale, 4),
           "reduction %d of dtype %d, [%zu, %zu, %zu] at %zu: %Lg, not %Lg", reduction, dtype, outer, length,
           inner, i, got, want);
  }
  free(out);
}

static bool applies(lg_reduction reduction, lg_dtype dtype, size_t length) {
  if (reduction >= LG_REDUCE_MAX && reduction <= LG_REDUCE_ARG_MIN) return length > 0;
  return lg_dtype_in(dtype, reduction <= LG_REDUCE_PROD ? LG_NUMBERS : LG_FLOATS);
}

static number sample(lg_dtype dtype, size_t length, bool awkward) {
  static const number specials[] = {NAN, INFINITY, -INFINITY, 0, 2};
  if (dtype == LG_BOOL) return (random_bits() % (length + 1) == 0) == awkward;
  if (!lg_is_float(dtype)) return awkward ? wrapped(dtype, random_bits() | 1) : (int)random_between(-4, 4);
  if (awkward && random_bits() % length == 0) return specials[random_bits() % COUNT_OF(specials)];
  return exp2l(random_between(-0.5, 0.5)) * (random_bits() % 2 ? 1 : -1);
}

static void test_shape(size_t outer, size_t length, size_t inner) {
  for (int pass = 0; pass < 2 * LG_DTYPE_COUNT; pass++) {
    lg_dtype dtype = (lg_dtype)(pass / 2);
    if (!can_judge(dtype)) continue;
    void *in = elements(dtype, outer * length * inner);
    for (size_t i = 0; i < outer * length * inner; i++) put(dtype, in, i, sample(dtype, length, pass % 2));
    for (lg_reduction r = LG_REDUCE_SUM; r <= LG_REDUCE_LOG_SUM_EXP; r++) {
      if (applies(r, dtype, length)) check(r, dtype, in, outer, length, inner);
    }
    free(in);
  }
}

// Reduces `length` copies of `value`.
static void test_constant(lg_reduction reduction, lg_dtype dtype, size_t length, number value, number want) {
  static const size_t inners[] = {1, 2, 5, 33};
  for (size_t k = 0; k < COUNT_OF(inners) && length * inners[k] <= 5000000; k++) {
    size_t inner = inners[k];
    void *in = elements(dtype, length * inner), *out = elements(dtype, inner);
    for (size_t i = 0; i < length * inner; i++) put(dtype, in, i, value);
    lg_reduce(reduction, dtype, out, in, 1, length, inner);
    number got = get(dtype, out, inner - 1);
    EXPECT(want == 0 ? identical(got, want) : near(dtype, got, want, fabsl(want), 8),
           "reduction %d of %zu times %Lg, inner %zu: %.18Lg", reduction, length, value, inner, got);
    free(in);
    free(out);
  }
}

int main(void) {
  static const size_t lengths[] = {0, 1, 2, 3, 4, 5, 10, 24, 25, 27, 64, 65, 130, 259};
  static const size_t inners[] = {0, 1, 2, 3, 4, 5, 10};
  for (size_t l = 0; l < COUNT_OF(lengths); l++) {
    for (size_t i = 0; i < COUNT_OF(inners); i++) test_shape(1 + (l + i) % 6, lengths[l], inners[i]);
  }
  test_shape(0, 3, 1);
  test_shape(2, 1003, 1);
  for (size_t length = 1; length <= 9; length++)
    test_shape(131, length, 1 + length % 3); // several tiles of slices
  for (size_t lines = 255; lines < 260; lines++) {
    test_shape(lines, 3, 1);
    test_shape(2, 3, lines);
  }
  test_shape(1, 70, 513);
  test_shape(2, 131, 35);

  for (lg_dtype dtype = LG_FLOAT32; dtype <= LG_FLOAT64; dtype++) {
    number huge = dtype == LG_FLOAT32 ? 0x1p126L : 0x1p1022L,
           tiny = dtype == LG_FLOAT32 ? 0x1p-140L : 0x1p-1060L;
    test_constant(LG_REDUCE_SUM, dtype, 1000000, 0.1L, 100000);
    test_constant(LG_REDUCE_MEAN, dtype, 100000, 0.1L, 0.1L);
    test_constant(LG_REDUCE_SUM, dtype, 0, 0, 0);
    test_constant(LG_REDUCE_SUM, dtype, 200, -0.0, -0.0);
    test_constant(LG_REDUCE_SUM, dtype, 200, INFINITY, INFINITY);
    test_constant(LG_REDUCE_NORM, dtype, 9, huge, 3 * huge);
    test_constant(LG_REDUCE_NORM, dtype, 10000, tiny, 100 * tiny);
    test_constant(LG_REDUCE_NORM, dtype, 0, 0, 0);
    test_constant(LG_REDUCE_LOG_SUM_EXP, dtype, 2, 1000, 1000 + logl(2));
    test_constant(LG_REDUCE_LOG_SUM_EXP, dtype, 2, -1000, -1000 + logl(2));
    test_constant(LG_REDUCE_LOG_SUM_EXP, dtype, 3, -INFINITY, -INFINITY);
  }
  return failures != 0;
}
