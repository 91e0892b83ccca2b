// Checks the row kernels against their formulas in long double, for short and long rows and ragged ends.
#include "kernels/reduce/rows.h"
#include "numbers.h"

typedef long double number;
typedef enum labels { DENSE, CLASSES32, CLASSES64 } labels;

static const double epsilon = 1e-5;

// One row's inputs, and the sums that the formulas need.
typedef struct row {
  number *a;
  number *b;
  size_t length;
  number peak, log_sum, dot, b_sum, loss;
} row;

static void summarize(row *r) {
  number sum = 0;
  r->peak = -INFINITY;
  r->dot = r->b_sum = r->loss = 0;
  for (size_t j = 0; j < r->length; j++) r->peak = fmaxl(r->peak, r->a[j]);
  for (size_t j = 0; j < r->length; j++) sum += expl(r->a[j] - r->peak);
  r->log_sum = logl(sum);
  for (size_t j = 0; j < r->length; j++) {
    r->dot += r->a[j] * r->b[j];
    r->b_sum += r->b[j];
    if (r->b[j] != 0) r->loss += r->b[j] * (r->log_sum - (r->a[j] - r->peak));
  }
}

// Replaces x with its layer norm, and returns its deviation.
static number standardize(number *x, size_t length) {
  number mean = 0, variance = 0;
  for (size_t j = 0; j < length; j++) mean += x[j] - x[0];
  number first = x[0];
  for (size_t j = 0; j < length; j++) x[j] = x[j] - first - mean / length;
  for (size_t j = 0; j < length; j++) variance += x[j] * x[j] / length;
  for (size_t j = 0; j < length; j++) x[j] /= sqrtl(variance + epsilon);
  return sqrtl(variance + epsilon);
}

static void check_row(lg_row_kernel kernel, const lg_rows *rows, size_t index, row *r) {
  number deviation = 1, a_mean = 0;
  if (kernel == lg_rows_layer_norm) standardize(r->a, r->length);
  if (kernel == lg_rows_layer_norm_gradient) deviation = standardize(r->b, r->length);
  summarize(r);
  for (size_t j = 0; j < r->length; j++) a_mean += r->a[j] / r->length;
  size_t width = kernel == lg_rows_cross_entropy ? 1 : r->length;
  for (size_t j = 0; j < width; j++) {
    number log_p = r->a[j] - r->peak - r->log_sum, want = r->a[j], scale = 1;
    if (kernel == lg_rows_softmax) want = expl(log_p), scale = want * (1 + fminl(-log_p, 1000) / 8);
    if (kernel == lg_rows_log_softmax) want = log_p;
    if (kernel == lg_rows_softmax_gradient)
      want = r->b[j] * (r->a[j] - r->dot), scale = 4 * r->b[j] * r->b_sum;
    if (kernel == lg_rows_cross_entropy) want = r->loss;
    if (kernel == lg_rows_cross_entropy_gradient) want = expl(log_p) * r->b_sum - r->b[j];
    if (kernel == lg_rows_layer_norm_gradient)
      want = (r->a[j] - a_mean - r->b[j] * r->dot / r->length) / deviation, scale = 4 / deviation;
    number got = get(rows->dtype, rows->out, index * width + j);
    EXPECT(near(rows->dtype, got, want, scale + fabsl(want), 8),
           "dtype %d, %zu rows of %zu, at [%zu, %zu]: %.18Lg, not %.18Lg", rows->dtype, rows->count,
           r->length, index, j, got, want);
  }
}

static number logit(lg_row_kernel kernel, size_t row_index, size_t length) {
  static const number specials[] = {-INFINITY, -INFINITY, -95, -720, INFINITY, NAN};
  bool is_gradient = kernel == lg_rows_softmax_gradient || kernel == lg_rows_layer_norm_gradient;
  if (!is_gradient && row_index % 3 == 2 && random_bits() % length == 0)
    return specials[random_bits() % COUNT_OF(specials)];
  return random_between(-4, 4) + (!is_gradient && row_index % 3 == 1 ? 1e6 : 0);
}

static void test(lg_row_kernel kernel, labels kind, lg_dtype dtype, size_t count, size_t length) {
  if (!can_judge(dtype)) return;
  lg_dtype b_dtype = kind == DENSE ? dtype : (kind == CLASSES32 ? LG_INT32 : LG_INT64);
  void *a = elements(dtype, count * length), *b = elements(b_dtype, kind == DENSE ? count * length : count);
  void *out = elements(dtype, kernel == lg_rows_cross_entropy ? count : count * length);
  for (size_t i = 0; i < count * length; i++) {
    put(dtype, a, i, logit(kernel, i / length, length));
    if (kind == DENSE) put(dtype, b, i, fmaxl(random_between(-4, 4) / length, 0));
    else put(b_dtype, b, i / length, random_bits() % length);
  }
  lg_rows rows = {dtype, b_dtype, count, length, epsilon, a, b, out};
  kernel(&rows);

  number *numbers = calloc(2 * length, sizeof(number));
  if (!numbers) abort();
  row r = {.a = numbers, .b = numbers + length, .length = length};
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < length; j++) {
      r.a[j] = get(dtype, a, i * length + j);
      r.b[j] = kind == DENSE ? get(dtype, b, i * length + j) : get(b_dtype, b, i) == j;
    }
    check_row(kernel, &rows, i, &r);
  }
  free(numbers);
  free(a);
  free(b);
  free(out);
}

static void test_empty_rows(void) {
  float losses[] = {1, 1, 1};
  lg_rows rows = {LG_FLOAT32, LG_FLOAT32, 2, 0, epsilon, NULL, NULL, losses};
  lg_rows_softmax(&rows);
  EXPECT(losses[0] == 1, "the softmax of empty rows wrote something");
  lg_rows_cross_entropy(&rows);
  EXPECT(losses[0] == 0 && losses[1] == 0 && losses[2] == 1, "empty rows must have a loss of 0");
}

int main(void) {
  static const lg_row_kernel kernels[] = {
      lg_rows_cross_entropy,      lg_rows_cross_entropy_gradient, lg_rows_softmax,
      lg_rows_log_softmax,        lg_rows_softmax_gradient,       lg_rows_layer_norm,
      lg_rows_layer_norm_gradient};
  static const size_t long_rows[] = {127, 256, 261, 1000, 20011};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    for (labels kind = DENSE; kind <= (k < 2 ? CLASSES64 : DENSE); kind++) {
      for (lg_dtype dtype = LG_FLOAT32; dtype <= LG_FLOAT64; dtype++) {
        for (size_t length = 1; length <= 70; length++)
          test(kernels[k], kind, dtype, (length + k) % 19, length);
        for (size_t i = 0; i < COUNT_OF(long_rows); i++) test(kernels[k], kind, dtype, 3, long_rows[i]);
        test(kernels[k], kind, dtype, 301, 2);
        test(kernels[k], kind, dtype, 130, 10);
      }
    }
  }
  test_empty_rows();
  return failures != 0;
}
