#include "kernels/move/copy.h"

#include <string.h>

#include "base/memory.h"
#include "kernels/simd/simd.h"

enum {
  VECTOR_BYTES = 16,
  LONG_COPY_BYTES = 256, // below this, calling the host's memcpy costs more than it saves
  TRANSPOSE_COLUMNS = 16,
  // Inner axes that hold up to this many elements together are too short to loop over.
  SMALL_CELL = 32,
  STRIP_ELEMENTS = 1024,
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
    size_t left = p->columns;
    for (; left >= 4; left -= 4) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++, to += p->out_column, from += p->in_column) memcpy(to, from, size);
    }
    for (; left; left--, to += p->out_column, from += p->in_column) memcpy(to, from, size);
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

// One axis of a box of elements, with steps in bytes.
typedef struct box_axis {
  size_t count;
  ptrdiff_t out, in;
} box_axis;

static void copy_two_axes(char *out, const char *in, box_axis rows, box_axis columns, size_t size) {
  // A transpose goes in narrow strips, so that each cache line it touches is used up before it is evicted.
  bool transposes = columns.in > (ptrdiff_t)size || columns.out > (ptrdiff_t)size;
  size_t strip = columns.count;
  if (transposes && rows.count > 1)
    strip = lg_max_size(TRANSPOSE_COLUMNS, STRIP_ELEMENTS / rows.count & ~(size_t)3);
  // Vectors run along the axis that is contiguous in the output.
  bool turns = rows.out == (ptrdiff_t)size && rows.count * size >= VECTOR_BYTES;
  for (size_t done = 0; done < columns.count; done += strip) {
    size_t count = lg_min_size(strip, columns.count - done);
    plane p = turns ? (plane){count, rows.count, columns.out, rows.out, columns.in, rows.in}
                    : (plane){rows.count, count, rows.out, columns.out, rows.in, columns.in};
    copy_plane(out + (ptrdiff_t)done * columns.out, in + (ptrdiff_t)done * columns.in, &p, size);
  }
}

static void copy_box(char *out, const char *in, const box_axis *axes, int rank, size_t size);

// Moves a long axis inside the short ones that follow it, a strip at a time.
static void copy_cells(char *out, const char *in, const box_axis *axes, int rank, int place, size_t size) {
  enum { STRIP = STRIP_ELEMENTS / 8 };
  box_axis moved[LG_MAX_RANK];
  for (int i = 0; i < rank; i++) moved[i] = axes[i < place ? i + 1 : i == place ? 0 : i];
  for (size_t done = 0; done < axes[0].count; done += STRIP) {
    moved[place].count = lg_min_size(STRIP, axes[0].count - done);
    copy_box(out + (ptrdiff_t)done * axes[0].out, in + (ptrdiff_t)done * axes[0].in, moved, rank, size);
  }
}

static void copy_box(char *out, const char *in, const box_axis *axes, int rank, size_t size) {
  box_axis last = axes[rank - 1];
  size_t run = last.count * size;
  if (rank > 1 && run == sizeof(uint64_t) && last.out == (ptrdiff_t)size && last.in == last.out) {
    last = axes[--rank - 1]; // neighbours that move together are one larger element
    size = run;
  }
  size_t cell = 1, longest = 1;
  for (int i = 1; i < rank; i++) {
    cell *= axes[i].count;
    longest = lg_max_size(longest, axes[i].count);
  }
  bool fills_vectors = last.out == (ptrdiff_t)size && last.count * size >= VECTOR_BYTES;
  int place = fills_vectors ? rank - 2 : rank - 1;
  if (place > 0 && cell <= SMALL_CELL && axes[0].count > longest) {
    copy_cells(out, in, axes, rank, place, size);
  } else if (rank <= 2) {
    copy_two_axes(out, in, rank == 2 ? axes[0] : (box_axis){1, 0, 0}, last, size);
  } else {
    for (size_t left = axes[0].count; left; left--, out += axes[0].out, in += axes[0].in) {
      copy_box(out, in, axes + 1, rank - 1, size);
    }
  }
}

// A range of one or two axes, whose rows are long enough to be copied as they come.
static void read_rows(char *out, const char *data, const lg_layout *layout, size_t begin, size_t count) {
  const int last = layout->rank - 1;
  const ptrdiff_t size = layout->element_size;
  const size_t width = last ? (size_t)layout->dims[1] : begin + count;
  plane p = {.out_row = last ? (ptrdiff_t)width * size : 0,
             .out_column = size,
             .in_row = last ? layout->strides[0] * size : 0,
             .in_column = layout->strides[last] * size};
  size_t row = last ? begin / width : 0, column = begin - row * width;
  for (; count; count -= p.rows * p.columns, row += p.rows, column = 0) {
    p.columns = lg_min_size(width - column, count);
    p.rows = p.columns == width && count >= 2 * width ? count / width : 1;
    copy_plane(out, data + (ptrdiff_t)row * p.in_row + (ptrdiff_t)column * p.in_column, &p, (size_t)size);
    out += (ptrdiff_t)(p.rows * p.columns) * size;
  }
}

void lg_read_range(void *out, const void *data, const lg_layout *layout, size_t begin, size_t count) {
  const size_t size = (size_t)layout->element_size;
  if (layout->rank == 1 || (layout->rank == 2 && (size_t)layout->dims[1] * size >= VECTOR_BYTES)) {
    read_rows(out, data, layout, begin, count);
    return;
  }
  // Each turn copies the largest box that starts at the next element.
  for (size_t done = 0; done < count;) {
    box_axis axes[LG_MAX_RANK];
    const char *in = data;
    size_t rest = begin + done, cell = 1;
    int first = layout->rank;
    bool grows = true;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
      size_t dim = (size_t)layout->dims[axis], index = rest % dim;
      ptrdiff_t step = layout->strides[axis] * (ptrdiff_t)size;
      in += (ptrdiff_t)index * step;
      rest /= dim;
      if (!grows) continue;
      size_t taken = lg_min_size(dim - index, (count - done) / cell);
      first = axis;
      axes[axis] = (box_axis){taken, (ptrdiff_t)(cell * size), step};
      cell *= taken;
      grows = taken == dim;
    }
    copy_box((char *)out + done * size, in, axes + first, layout->rank - first, size);
    done += cell;
  }
}

void lg_copy_view(const lg_view *to, const lg_view *from) {
  if (!lg_size(&to->type)) return;
  lg_layout out = {0};
  lg_layout in = {0};
  merge_axes(to, from, &out, &in);
  box_axis axes[LG_MAX_RANK] = {0};
  for (int i = 0; i < out.rank; i++) {
    axes[i] = (box_axis){(size_t)out.dims[i], (ptrdiff_t)out.strides[i] * out.element_size,
                         (ptrdiff_t)in.strides[i] * out.element_size};
  }
  copy_box(to->data, from->data, axes, out.rank, (size_t)out.element_size);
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
