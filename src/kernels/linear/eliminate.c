// Both steps halve their work and recurse, so nearly all the arithmetic lands in large matrix products.
#include "kernels/linear/eliminate.h"

#include <math.h>

#include "kernels/gemm/gemm.h"

enum { SMALL_PRODUCT = 512 };

static double *cell(const lg_system *system, size_t row, size_t column) {
  return system->cells + row * system->width + column;
}

// [rows, columns] += [rows, inner] @ [inner, columns]
static void add_product(const lg_system *system, lg_span rows, lg_span columns, lg_span inner) {
  const double *a = cell(system, rows.first, inner.first), *b = cell(system, inner.first, columns.first);
  double *c = cell(system, rows.first, columns.first);
  size_t m = rows.count, n = columns.count, k = inner.count, width = system->width;
  if (k > 1 && m * n > SMALL_PRODUCT / k) {
    ptrdiff_t row = (ptrdiff_t)(width * sizeof(double));
    lg_gemm gemm = {LG_FLOAT64, m, n, k, row, sizeof(double), row, sizeof(double), .c_row = row};
    lg_gemm_plan(&gemm, false);
    if (gemm.scratch_bytes <= system->scratch_bytes) {
      lg_gemm_run(&gemm, &(lg_gemm_part){(const char *)a, (const char *)b, (char *)c, m, n, k, true},
                  system->scratch);
      return;
    }
  }
  for (; m--; a += width, c += width) {
    for (size_t p = 0; p < k; p++) {
      for (size_t j = 0; j < n; j++) c[j] += a[p] * b[p * width + j];
    }
  }
}

void lg_substitute(const lg_system *system, lg_triangle triangle, lg_span rows, lg_span columns) {
  if (rows.count > 1) {
    size_t half = rows.count / 2;
    lg_span top = {rows.first, half}, bottom = {rows.first + half, rows.count - half};
    lg_span sooner = triangle == LG_UPPER ? bottom : top, later = triangle == LG_UPPER ? top : bottom;
    lg_substitute(system, triangle, sooner, columns);
    add_product(system, later, columns, sooner);
    lg_substitute(system, triangle, later, columns);
  } else if (triangle != LG_MULTIPLIERS) {
    double *row = cell(system, rows.first, 0);
    for (size_t j = 0; j < columns.count; j++) row[columns.first + j] /= -row[rows.first];
  }
}

// Brings the column's largest element to the diagonal, so that no multiplier exceeds 1.
static void exchange_rows(const lg_system *system, size_t size, size_t k) {
  size_t best = k;
  for (size_t i = k + 1; i < size; i++) {
    double candidate = *cell(system, i, k);
    if (fabs(candidate) > fabs(*cell(system, best, k)) || isnan(candidate)) best = i;
  }
  double *upper = cell(system, k, 0), *lower = cell(system, best, 0);
  for (size_t j = 0; j < size; j++) {
    double held = upper[j];
    upper[j] = lower[j];
    lower[j] = held;
  }
  size_t origin = system->order[k];
  system->order[k] = system->order[best];
  system->order[best] = origin;
}

void lg_factor(const lg_system *system, size_t size, lg_span columns) {
  size_t k = columns.first, half = columns.count / 2;
  if (half) {
    lg_span left = {k, half}, right = {k + half, columns.count - half};
    lg_factor(system, size, left);
    lg_substitute(system, LG_MULTIPLIERS, left, right);
    add_product(system, (lg_span){right.first, size - right.first}, right, left);
    lg_factor(system, size, right);
    return;
  }
  double *pivot = cell(system, k, k);
  if (system->order) exchange_rows(system, size, k);
  else if (*pivot <= 0) *pivot = NAN;
  // Under a pivot of 0 there are only zeros, and so nothing to eliminate.
  for (size_t i = k + 1; i < size && *pivot != 0; i++) *cell(system, i, k) /= -*pivot;
}
