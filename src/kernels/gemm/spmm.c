#include "kernels/gemm/spmm.h"

#include <math.h>

#include "base/memory.h"

// Up to this many neighbouring entries of one row are summed in registers before they are added to the
// result.
enum { RUN = 256 };

#define LG_TEMPLATE "kernels/gemm/spmm.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

void lg_spmm(void *out, void *scratch, const lg_coo *sparse, const void *dense, size_t width, lg_dtype dtype,
             size_t begin, size_t end) {
  static void (*const add_entries[])(char *, char *, const lg_coo *, size_t, size_t, const char *, size_t) = {
      add_entries_f32, add_entries_f64, add_entries_i32, add_entries_i64};
  size_t row_bytes = width * lg_dtype_size(dtype);
  memset((char *)out + begin * row_bytes, 0, (end - begin) * row_bytes);
  memset((char *)scratch + begin * row_bytes, 0, (end - begin) * row_bytes);
  for (size_t first = 0, last; first < sparse->count; first = last) {
    size_t row = (size_t)sparse->rows[first], limit = lg_min_size(first + RUN, sparse->count);
    for (last = first + 1; last < limit && sparse->rows[last] == sparse->rows[first];) last++;
    if (row >= begin && row < end)
      add_entries[dtype]((char *)out + row * row_bytes, (char *)scratch + row * row_bytes, sparse, first,
                         last, dense, row_bytes);
  }
}
