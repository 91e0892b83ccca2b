// Holds the tuned tiles to the plain one, bit for bit, and the plain one to the definition of a product.
#include "kernels/gemm/pack.h"
#include "kernels/gemm/tiles.h"
#include "numbers.h"

#define LG_TEMPLATE "kernels/gemm/plain_tile.inc"
#include "kernels/simd/each_dtype.h"

// The plain tile has no edges, so its operands are padded to this many rows and columns.
enum { SIDE = 40 };

typedef struct product {
  lg_dtype dtype;
  size_t size, rows, columns, depth;
  char *a, *b, *c; // SIDE by depth, depth by SIDE, and SIDE by SIDE
  char *panels;
} product;

static char *random_matrix(lg_dtype dtype, size_t count) {
  char *data = elements(dtype, count);
  for (size_t i = 0; i < count; i++) put(dtype, data, i, random_between(-1, 1));
  return data;
}

static char *plain_product(const product *p, bool accumulate) {
  char *c = elements(p->dtype, (size_t)SIDE * SIDE);
  if (accumulate) memcpy(c, p->c, p->size * SIDE * SIDE);
  for (size_t row = 0; row < SIDE; row += LG_TILE_ROWS) {
    for (size_t column = 0; column < SIDE; column += LG_PANEL_BYTES / p->size) {
      void *to = c + (row * SIDE + column) * p->size;
      const void *a = p->a + row * p->depth * p->size, *panel = p->panels + column * p->depth * p->size;
      if (p->dtype == LG_FLOAT32) plain_tile_f32(to, SIDE, a, p->depth, panel, p->depth);
      else plain_tile_f64(to, SIDE, a, p->depth, panel, p->depth);
    }
  }
  return c;
}

static void check_definition(const product *p, const char *c) {
  for (size_t at = 0; at < (size_t)SIDE * SIDE; at += 7) {
    long double sum = 0;
    for (size_t k = 0; k < p->depth; k++) {
      sum += get(p->dtype, p->a, at / SIDE * p->depth + k) * get(p->dtype, p->b, k * SIDE + at % SIDE);
    }
    EXPECT(near(p->dtype, get(p->dtype, c, at), sum, p->depth, 2), "the plain tile is wrong at %zu", at);
  }
}

static void check_tile(const product *p, lg_tile_kind kind, bool accumulate, const char *plain) {
  const ptrdiff_t size = (ptrdiff_t)p->size, depth = (ptrdiff_t)p->depth;
  char *c = memcpy(elements(p->dtype, (size_t)SIDE * SIDE), p->c, p->size * SIDE * SIDE);
  char *packed_a = elements(p->dtype, SIDE * p->depth);
  lg_block block = {.a = p->a,
                    .b = p->panels,
                    .c = c,
                    .rows = p->rows,
                    .columns = p->columns,
                    .depth = p->depth,
                    .a_row = depth * size,
                    .a_step = size,
                    .b_panel = depth * LG_PANEL_BYTES,
                    .b_step = LG_PANEL_BYTES,
                    .c_row = SIDE * size,
                    .accumulate = accumulate};
  if (kind == LG_TILE_A_COLUMNS) {
    lg_pack(packed_a, &(lg_lines){p->a, SIDE, p->depth, depth * size, size}, LG_TILE_ROWS, p->size);
    block.a = packed_a;
    block.a_step = LG_TILE_ROWS * size;
  } else if (kind != LG_TILE_A_ROWS && random_bits() % 2) {
    block.b = p->b;
    block.b_panel = LG_PANEL_BYTES;
    block.b_step = SIDE * size;
  }
  if (kind == LG_TILE_NARROW) block.columns = 1 + p->columns % (sizeof(u8x16) / p->size);
  size_t columns = block.columns;
  lg_tiles[p->dtype][kind](&block);
  for (size_t at = 0; at < (size_t)SIDE * SIDE; at++) {
    const char *wanted = at / SIDE < p->rows && at % SIDE < columns ? plain : p->c;
    EXPECT(get(p->dtype, c, at) == get(p->dtype, wanted, at), "tile %d of %zux%zux%zu differs at %zu", kind,
           p->rows, p->depth, columns, at);
  }
  free(c);
  free(packed_a);
}

int main(void) {
  for (size_t round = 0; round < 400; round++) {
    lg_dtype dtype = round % 2 ? LG_FLOAT64 : LG_FLOAT32;
    size_t size = lg_dtype_size(dtype), depth = 1 + random_bits() % 35;
    product p = {dtype,
                 size,
                 1 + random_bits() % 13,
                 1 + random_bits() % SIDE,
                 depth,
                 random_matrix(dtype, SIDE * depth),
                 random_matrix(dtype, SIDE * depth),
                 random_matrix(dtype, (size_t)SIDE * SIDE),
                 elements(dtype, SIDE * depth)};
    lg_lines columns = {p.b, SIDE, depth, (ptrdiff_t)size, (ptrdiff_t)(SIDE * size)};
    lg_pack(p.panels, &columns, LG_PANEL_BYTES / size, size);

    bool accumulate = round / 2 % 2;
    char *plain = plain_product(&p, accumulate);
    if (!accumulate) check_definition(&p, plain);
    // The dot products add in another order. products_test.c checks them.
    for (lg_tile_kind kind = 0; kind < LG_TILE_DOTS; kind++) check_tile(&p, kind, accumulate, plain);
    free(plain);
    free(p.a);
    free(p.b);
    free(p.c);
    free(p.panels);
  }
  return failures != 0;
}
