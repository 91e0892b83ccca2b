// Packing: copying part of a matrix into the order in which the tiles read it, whatever its strides were.
#ifndef LG_KERNELS_GEMM_PACK_H
#define LG_KERNELS_GEMM_PACK_H

#include <stddef.h>

// `lines` rows of A or columns of B, each `depth` elements long. Strides count bytes.
typedef struct lg_lines {
  const char *data;
  size_t lines, depth;
  ptrdiff_t line_stride, step;
} lg_lines;

// Writes panels of `width` lines, which fill one vector or two. A panel holds the first element of each of
// its lines, then the second of each, and so on. The last one is filled up with zeros.
void lg_pack(char *out, const lg_lines *from, size_t width, size_t element_size);
// Writes each line after the one before.
void lg_pack_lines(char *out, const lg_lines *from, size_t element_size);

#endif
