#include "kernels/move/copy.h"

#include <string.h>

#include "base/memory.h"
#include "kernels/simd/simd.h"

enum {
  VECTOR_BYTES = 16,
  LONG_COPY_BYTES = 256, // below this, calling the host's memcpy costs more than it saves
  TRANSPOSE_COLUMNS = 16,
};

// Merges neighbouring axes wherever both views step through them as if they were one.
static void merge_axes(const lg_view *a, const lg_view *b, lg_layout *a_out, lg_layout *b_out) {
  int rank = 0;
  a_out->dims[0] = a_out->strides[0] = b_out->strides[0] = 1;
  for (int axis = 0; axis < a->type.rank; axis++) {
    int32_t dim = a->type.dims[axis];
    if (dim == 1) continue;
    bool merges = rank > 0 && a_out->strides[rank - 1] == (int64_t)dim * a->strides[axis] &&
                  b_out->strides[rank - 1] == (int64_t)dim * b->strides[axis];
    if (merges) a_out->dims[rank - 1] *= dim;
    else a_out->dims[rank++] = dim;
    a_out->strides[rank - 1] = a->strides[axis];
    b_out->strides[rank - 1] = b->strides[axis];
  }
  a_out->rank = rank ? rank : 1;
  a_out->element_size = (int32_t)lg_dtype_size(a->type.dtype);
}

lg_layout lg_layout_of(const lg_view *view) {
  lg_layout layout = {0};
  merge_axes(view, view, &layout, &layout);
  return layout;
}

// Rows of elements, with steps in bytes.
typedef struct plane {
  size_t rows, columns;
  ptrdiff_t out_row, out_column, in_row, in_column;
} plane;

LG_INLINE void copy_elements(char *out, const char *in, const plane *p, size_t size) {
  for (ptrdiff_t row = 0; row < (ptrdiff_t)p->rows; row++) {
    char *to = out + row * p->out_row;
    const char *from = in + row * p->in_row;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)p->columns; i++) {
      memcpy(to + i * p->out_column, from + i * p->in_column, size);
    }
  }
}

// These two write `bytes`, at least a vector's worth, with a last vector that overlaps the one before it.
LG_INLINE void copy_vectors(char *out, const char *in, size_t bytes) {
  size_t last = bytes - VECTOR_BYTES;
  for (size_t i = 0; i < last; i += VECTOR_BYTES) store_bytes(out + i, load_bytes(in + i));
  store_bytes(out + last, load_bytes(in + last));
}

LG_INLINE void fill_vectors(char *out, u8x16 vector, size_t bytes) {
  char *last = out + bytes - VECTOR_BYTES;
  for (; last - out >= (ptrdiff_t)4 * VECTOR_BYTES; out += (ptrdiff_t)4 * VECTOR_BYTES) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) store_bytes(out + i * VECTOR_BYTES, vector);
  }
  for (; out < last; out += VECTOR_BYTES) store_bytes(out, vector);
  store_bytes(last, vector);
}

LG_INLINE u8x16 repeated(const char *element, size_t size) {
  if (size == 1) return (u8x16){0} + (uint8_t)*element;
  uint32_t word;
  memcpy(&word, element, sizeof word);
  if (size == 4) return (u8x16)((u32x4){0} + word);
  uint64_t pair;
  memcpy(&pair, element, sizeof pair);
  return (u8x16)((u64x2){0} + pair);
}

// For contiguous columns in and contiguous rows out. The last squares overlap their neighbours.
LG_INLINE void transpose_plane(char *out, const char *in, const plane *p, size_t size) {
  size_t lanes = VECTOR_BYTES / size;
  for (size_t row = 0; row < p->rows; row += lanes) {
    ptrdiff_t top = (ptrdiff_t)lg_min_size(row, p->rows - lanes);
    for (size_t column = 0; column < p->columns; column += lanes) {
      ptrdiff_t left = (ptrdiff_t)lg_min_size(column, p->columns - lanes);
      copy_transposed(out + top * p->out_row + left * (ptrdiff_t)size, p->out_row,
                      in + left * p->in_column + top * (ptrdiff_t)size, p->in_column, lanes);
    }
  }
}

// Branches pass a constant size, so that the compiler turns the small memcpys into loads and stores.
static void copy_plane(char *out, const char *in, const plane *shape, size_t size) {
  const plane p = *shape; // a copy, which no store can be suspected of changing
  size_t bytes = p.columns * size;
  bool vectors_out = p.out_column == (ptrdiff_t)size && bytes >= VECTOR_BYTES;
  if (vectors_out && p.in_column == (ptrdiff_t)size) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)p.rows; row++) {
      if (bytes >= LONG_COPY_BYTES) memcpy(out + row * p.out_row, in + row * p.in_row, bytes);
      else copy_vectors(out + row * p.out_row, in + row * p.in_row, bytes);
    }
  } else if (vectors_out && p.in_column == 0) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)p.rows; row++) {
      fill_vectors(out + row * p.out_row, repeated(in + row * p.in_row, size), bytes);
    }
  } else if (vectors_out && p.in_row == (ptrdiff_t)size && size > 1 && p.rows * size >= VECTOR_BYTES) {
    if (size == 4) transpose_plane(out, in, &p, 4);
    else transpose_plane(out, in, &p, 8);
  } else if (size == 4) copy_elements(out, in, &p, 4);
  else if (size == 8) copy_elements(out, in, &p, 8);
  else copy_elements(out, in, &p, 1);
}

// The offset in bytes of the `index`th cell of a layout's first `rank` axes.
static ptrdiff_t offset_of(const int32_t *dims, const int32_t *strides, int rank, size_t index, size_t size) {
  ptrdiff_t offset = 0;
  for (int axis = rank - 1; axis >= 0 && index; axis--) {
    offset += (ptrdiff_t)(index % (size_t)dims[axis]) * strides[axis];
    index /= (size_t)dims[axis];
  }
  return offset * (ptrdiff_t)size;
}

void lg_read_range(void *out, const void *data, const lg_layout *layout, size_t begin, size_t count) {
  int last = layout->rank - 1;
  size_t size = (size_t)layout->element_size;
  size_t width = (size_t)layout->dims[last];
  size_t height = last ? (size_t)layout->dims[last - 1] : 1;
  plane p = {.out_row = (ptrdiff_t)(width * size),
             .out_column = (ptrdiff_t)size,
             .in_row = last ? layout->strides[last - 1] * (ptrdiff_t)size : 0,
             .in_column = layout->strides[last] * (ptrdiff_t)size};
  if (last == 0 && count) {
    p.rows = 1;
    p.columns = count;
    copy_plane(out, (const char *)data + (ptrdiff_t)begin * p.in_column, &p, size);
    return;
  }
  for (size_t done = 0; done < count; done += p.rows * p.columns) {
    size_t at = begin + done;
    p.columns = lg_min_size(width - at % width, count - done);
    p.rows = p.columns == width ? lg_min_size((count - done) / width, height - at / width % height) : 1;
    const char *in = (const char *)data + offset_of(layout->dims, layout->strides, layout->rank, at, size);
    copy_plane((char *)out + done * size, in, &p, size);
  }
}

void lg_copy_view(const lg_view *to, const lg_view *from) {
  size_t total = lg_size(&to->type);
  if (!total) return;
  lg_layout out = {0};
  lg_layout in = {0};
  merge_axes(to, from, &out, &in);
  int last = out.rank - 1;
  size_t size = (size_t)out.element_size;
  size_t width = (size_t)out.dims[last];
  plane p = {.rows = last ? (size_t)out.dims[last - 1] : 1,
             .out_row = last ? out.strides[last - 1] * (ptrdiff_t)size : 0,
             .out_column = out.strides[last] * (ptrdiff_t)size,
             .in_row = last ? in.strides[last - 1] * (ptrdiff_t)size : 0,
             .in_column = in.strides[last] * (ptrdiff_t)size};
  // A transpose goes in narrow strips, so that each cache line it touches is used up before it is evicted.
  bool transposes = last && (in.strides[last] > 1 || out.strides[last] > 1);
  size_t strip = transposes ? TRANSPOSE_COLUMNS : width;
  for (size_t index = 0; index < total / (p.rows * width); index++) {
    char *out_plane = (char *)to->data + offset_of(out.dims, out.strides, last - 1, index, size);
    const char *in_plane = (const char *)from->data + offset_of(out.dims, in.strides, last - 1, index, size);
    for (ptrdiff_t column = 0; column < (ptrdiff_t)width; column += (ptrdiff_t)p.columns) {
      p.columns = lg_min_size(strip, width - (size_t)column);
      copy_plane(out_plane + column * p.out_column, in_plane + column * p.in_column, &p, size);
    }
  }
}

void lg_copy_elements(void *out, const void *in, size_t element_size, size_t count) {
  ptrdiff_t step = (ptrdiff_t)element_size;
  copy_plane(out, in, &(plane){.rows = 1, .columns = count, .out_column = step, .in_column = step},
             element_size);
}

void lg_fill(void *out, const void *element, size_t element_size, size_t count) {
  plane p = {.rows = 1, .columns = count, .out_column = (ptrdiff_t)element_size};
  copy_plane(out, element, &p, element_size);
}
