#include "kernels/window/pool.h"

#include "base/memory.h"
#include "kernels/simd/vector_math.h"

// The cells of one window that are not padding. Offsets and steps count elements.
typedef struct cells {
  size_t first, rows, columns, row_step, column_step;
} cells;

#define FOR_EACH_CELL(at, window)                                                                            \
  for (size_t row = (window).first, rows = (window).rows; rows; rows--, row += (window).row_step)            \
    for (size_t at = row, columns = (window).columns; columns; columns--, (at) += (window).column_step)

// A long sum is made of runs this long, which keeps its rounding error small.
enum { SUM_RUN = 512 };

#define LG_TEMPLATE "kernels/window/pool.inc"
#include "kernels/simd/each_dtype.h"

void lg_pool_rows(const lg_pool_job *job, size_t begin, size_t end) {
  const lg_window_axis y = job->window->y, x = job->window->x;
  const size_t channels = (size_t)job->window->in_channels, width = (size_t)x.input;
  cells window = {.row_step = (size_t)y.dilation * width * channels,
                  .column_step = (size_t)x.dilation * channels};
  size_t output = begin * (size_t)x.output * channels;
  for (size_t row = begin; row < end; row++) {
    int32_t top = (int32_t)(row % (size_t)y.output) * y.stride - y.before;
    lg_span down = lg_span_inside(top, y.dilation, y.size, y.input);
    size_t in_row =
        row / (size_t)y.output * (size_t)y.input + (size_t)top + (size_t)down.begin * (size_t)y.dilation;
    window.rows = (size_t)(down.end - down.begin);
    for (int32_t column = 0, count; column < x.output; column += count) {
      int32_t left = column * x.stride - x.before;
      lg_span across = lg_span_inside(left, x.dilation, x.size, x.input);
      window.columns = (size_t)(across.end - across.begin);
      window.first = (in_row * width + (size_t)left + (size_t)across.begin * (size_t)x.dilation) * channels;
      // A whole window is followed by more, until their last cells reach the padding.
      count = 1;
      if (across.end - across.begin == x.size)
        count = lg_span_inside(left + (x.size - 1) * x.dilation, x.stride, x.output - column, x.input).end;
      (job->dtype == LG_FLOAT32 ? pool_windows_f32 : pool_windows_f64)(job, window, output, (size_t)count,
                                                                       (size_t)x.stride * channels);
      output += (size_t)count * channels;
    }
  }
}
