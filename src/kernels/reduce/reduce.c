// A "line" is the `length` elements that reduce to one result. Lines are taken a tile at a time, one to a
// lane.
#include "kernels/reduce/reduce.h"

#include "base/memory.h"
#include "kernels/move/copy.h"
#include "kernels/reduce/fold.h"
#include "kernels/reduce/product.h"

enum {
  TILE_VECTORS = 64,
  // A tile of columns is swept in bands of rows, so that memory is read once and nearly in order.
  BAND_ROWS = 64,
  WIDE_VECTORS = 8,
  // A slice, or a row, up to this size is too small to pay for the steps around its loop.
  SMALL_SLICE = 128,
  SMALL_ROW = 8,
  GATHERED_VECTORS = 512,
};

typedef struct tile {
  const void *in; // the first element of its first line
  size_t lines;
  size_t length;
  size_t inner;
} tile;

#define LG_TEMPLATE "kernels/reduce/reduce.inc"
#define LG_TEMPLATE_INTEGERS
#include "kernels/simd/each_dtype.h"

// Every reduction of bools is a search for the first true or the first false.
static void reduce_bools(lg_reduction reduction, void *out, const tile *t) {
  bool wanted = reduction == LG_REDUCE_MAX || reduction == LG_REDUCE_ARG_MAX;
  for (size_t line = 0; line < t->lines; line++) {
    const uint8_t *in = (const uint8_t *)t->in + (t->inner == 1 ? line * t->length : line);
    size_t i = 0;
    while (i < t->length && (in[i * t->inner] != 0) != wanted) i++;
    bool found = i < t->length;
    if (reduction == LG_REDUCE_MAX || reduction == LG_REDUCE_MIN) ((uint8_t *)out)[line] = found == wanted;
    else ((int32_t *)out)[line] = found ? (int32_t)i : 0;
  }
}

static void (*const reducers[])(lg_reduction, void *, const tile *) = {
    [LG_FLOAT32] = reduce_tile_f32, [LG_FLOAT64] = reduce_tile_f64, [LG_INT32] = reduce_tile_i32,
    [LG_INT64] = reduce_tile_i64,   [LG_BOOL] = reduce_bools,
};

// Copies small slices side by side, where their lines are the columns of one wide tile.
static void reduce_gathered(lg_reduction reduction, lg_dtype dtype, void *out, const void *in, size_t slices,
                            size_t length, size_t inner) {
  u8x16 gathered[GATHERED_VECTORS];
  size_t lanes = sizeof(u8x16) / lg_dtype_size(dtype), vectors = (slices * inner + lanes - 1) / lanes;
  for (size_t row = 1; row <= length; row++) gathered[row * vectors - 1] = (u8x16){0}; // for the spare lanes
  lg_type type = {.dtype = dtype, .rank = 3, .dims = {(int32_t)length, (int32_t)slices, (int32_t)inner}};
  lg_view from = {type, {(int32_t)inner, (int32_t)(length * inner), 1}, (void *)in};
  lg_view to = {type, {(int32_t)(vectors * lanes), (int32_t)inner, 1}, gathered};
  lg_copy_view(&to, &from);
  reducers[dtype](reduction, out, &(tile){gathered, slices * inner, length, vectors * lanes});
}

void lg_reduce(lg_reduction reduction, lg_dtype dtype, void *out, const void *in, size_t outer, size_t length,
               size_t inner) {
  size_t size = lg_dtype_size(dtype);
  size_t out_size = reduction == LG_REDUCE_ARG_MAX || reduction == LG_REDUCE_ARG_MIN ? sizeof(int32_t) : size;
  size_t lanes = sizeof(u8x16) / size;
  if (length && inner && length * inner <= (inner == 1 ? SMALL_ROW : SMALL_SLICE)) {
    size_t most = lg_min_size(TILE_VECTORS, GATHERED_VECTORS / length) * lanes / inner;
    for (size_t slice = 0; slice < outer; slice += most) {
      reduce_gathered(reduction, dtype, (char *)out + slice * inner * out_size,
                      (const char *)in + slice * length * inner * size, lg_min_size(most, outer - slice),
                      length, inner);
    }
    return;
  }
  // Neighbouring lines are the rows of the whole block, or else the columns of one slice.
  size_t slices = inner == 1 ? 1 : outer;
  size_t lines = inner == 1 ? outer : inner;
  size_t spacing = inner == 1 ? length : 1;
  for (size_t slice = 0; slice < slices; slice++) {
    for (size_t first = 0; first < lines;) {
      // The last tile keeps a whole vector of lines, if there are that many.
      size_t left = lines - first;
      size_t count = left <= TILE_VECTORS * lanes ? left : (TILE_VECTORS - 1) * lanes;
      tile t = {(const char *)in + (slice * length * inner + first * spacing) * size, count, length, inner};
      reducers[dtype](reduction, (char *)out + (slice * lines + first) * out_size, &t);
      first += count;
    }
  }
}
