#include "kernels/gemm/pack.h"

#include "base/memory.h"

// Elements taken from one panel's lines before moving on to the next: few enough that the cache
// still holds their neighbours, even if a power-of-two stride puts them all in one set.
enum { STRETCH = 8 };

#define LG_TEMPLATE "kernels/gemm/pack.inc"
#include "kernels/simd/each_dtype.h"

void lg_pack(char *out, const lg_lines *from, size_t width, size_t element_size) {
  (element_size == sizeof(float) ? pack_f32 : pack_f64)(out, from, width);
}

void lg_pack_lines(char *out, const lg_lines *from, size_t element_size) {
  for (size_t line = 0; line < from->lines; line++) {
    const char *in = from->data + (ptrdiff_t)line * from->line_stride;
    for (size_t left = from->depth; left; left--, in += from->step, out += element_size) {
      LG_OPAQUE(left);
      if (element_size == sizeof(float)) memcpy(out, in, sizeof(float));
      else memcpy(out, in, sizeof(double));
    }
  }
}
