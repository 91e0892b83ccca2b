#include "kernels/reduce/running.h"

#include "base/memory.h"

// Neighbouring lines advance together, so that memory is read in order along any axis.
enum { LINES_AT_ONCE = 64 };

// Totals are 64 bits wide, so a long float32 sum is rounded only once for each result.
typedef union total {
  double real;
  uint64_t whole;
} total;

static double real_at(const void *data, lg_dtype dtype, size_t at) {
  return dtype == LG_FLOAT32 ? ((const float *)data)[at] : ((const double *)data)[at];
}

static double step_real(const lg_running *run, const void *factors, size_t at, double before) {
  double after = before;
  if (factors) after *= real_at(factors, run->dtype, at);
  if (run->terms) after += real_at(run->terms, run->dtype, at);
  double result = run->exclusive ? before : after;
  if (run->dtype == LG_FLOAT32) ((float *)run->out)[at] = (float)result;
  else ((double *)run->out)[at] = result;
  return after;
}

static uint64_t step_whole(const lg_running *run, size_t at, uint64_t before) {
  const void *in = run->terms ? run->terms : run->factors;
  uint64_t x = run->dtype == LG_INT32 ? ((const uint32_t *)in)[at] : ((const uint64_t *)in)[at];
  uint64_t after = run->terms ? before + x : before * x;
  uint64_t result = run->exclusive ? before : after;
  if (run->dtype == LG_INT32) ((uint32_t *)run->out)[at] = (uint32_t)result;
  else ((uint64_t *)run->out)[at] = result;
  return after;
}

static void run_lines(lg_running run, size_t first, size_t count) {
  total totals[LINES_AT_ONCE];
  bool is_real = lg_is_float(run.dtype);
  total start = is_real ? (total){.real = !run.terms} : (total){.whole = !run.terms};
  for (size_t line = 0; line < count; line++) totals[line] = start;
  for (size_t step = 0; step < run.length; step++) {
    size_t at = first + (run.reverse ? run.length - 1 - step : step) * run.inner;
    // Before any term there is nothing to multiply, even by an infinity.
    const void *factors = step == 0 && run.terms ? NULL : run.factors;
    for (size_t line = 0; line < count; line++) {
      if (is_real) totals[line].real = step_real(&run, factors, at + line, totals[line].real);
      else totals[line].whole = step_whole(&run, at + line, totals[line].whole);
    }
  }
}

void lg_run_totals(const lg_running *running) {
  size_t inner = running->inner;
  for (size_t slice = 0; slice < running->outer; slice++) {
    for (size_t line = 0; line < inner; line += LINES_AT_ONCE)
      run_lines(*running, slice * running->length * inner + line, lg_min_size(LINES_AT_ONCE, inner - line));
  }
}
