// Matrix products against the three-loop definition, over every method, edge and kind of stride.
#include "cpu/products.h"
#include "kernel_call.h"
#include "tensor/sparse.h"

typedef struct operand {
  lg_view view;
  void *buffer;
} operand;

// Lays the axes out in a random order, and makes some reversed, sliced or broadcast.
static operand draw_operand(lg_type type) {
  lg_view view = lg_view_of(&type, NULL);
  int32_t order[4] = {0, 1, 2, 3}, stride = 1, first = 0, extent = 1, layout = draw(4);
  for (int i = 1; i < type.rank && layout > 1; i++) {
    int32_t other = draw(i + 1), moved = order[other];
    order[other] = order[i], order[i] = moved;
  }
  for (int i = type.rank - 1; i >= 0 && lg_size(&type); i--) {
    int32_t axis = order[i], size = type.dims[axis], twist = layout == 3 ? draw(6) : -1;
    if (twist == 0) stride *= 2;
    view.strides[axis] = twist == 1 ? -stride : twist == 2 ? 0 : stride;
    if (twist == 2) continue;
    if (twist == 1) first += (size - 1) * stride;
    extent += (size - 1) * stride;
    stride = stride * size + (twist == 3 ? 5 : 0);
  }
  char *buffer = draw_numbers(type.dtype, (size_t)extent, 1);
  if (lg_is_float(type.dtype) && !draw(4))
    lg_write(buffer, type.dtype, (size_t)draw(extent), draw(2) ? NAN : INFINITY);
  view.data = buffer + (size_t)first * lg_dtype_size(type.dtype);
  return (operand){view, buffer};
}

// Indices are aligned with the view's last axes, and ignored where it broadcasts.
static double element(const lg_view *view, const int32_t *index, int count) {
  ptrdiff_t offset = 0;
  for (int axis = 0; axis < view->type.rank; axis++) {
    if (view->type.dims[axis] > 1)
      offset += (ptrdiff_t)index[count - view->type.rank + axis] * view->strides[axis];
  }
  return lg_read((char *)view->data + offset * (ptrdiff_t)lg_dtype_size(view->type.dtype), view->type.dtype,
                 0);
}

static void *multiply(lg_view a, lg_view b, lg_type out, bool constant, bool negate) {
  lg_view in[2] = {a, b};
  lg_call call = new_call(in, 2, out);
  lg_pool pool = {0};
  in[0].data = NULL, in[1].data = constant ? b.data : NULL;
  REQUIRE(lg_prepare_matmul(&call, &pool) == LG_OK, "%s", lg_last_error()->message);
  in[0] = a, in[1] = b;
  run_call(&call, lg_run_matmul, &pool, negate);
  return call.out.data;
}

static lg_type draw_type(lg_dtype dtype, int rank, const int32_t batch[2], int32_t rows, int32_t columns) {
  int32_t dims[4] = {draw(3) ? batch[0] : 1, draw(3) ? batch[1] : 1, rows, columns};
  lg_type type = {.dtype = dtype, .rank = rank};
  memcpy(type.dims, dims + 4 - rank, (size_t)rank * sizeof dims[0]);
  return type;
}

static void check_product(lg_dtype dtype, int32_t m, int32_t k, int32_t n, int max_rank) {
  int32_t batch[2] = {1 + draw(3), 1 + draw(4)};
  int a_rank = m == 1 && draw(2) ? 1 : 2 + draw(max_rank - 1),
      b_rank = n == 1 && draw(2) ? 1 : 2 + draw(max_rank - 1);
  operand a = draw_operand(draw_type(dtype, a_rank, batch, m, k));
  operand b = draw_operand(draw_type(dtype, b_rank, batch, k, b_rank == 1 ? k : n));
  lg_type out = {.dtype = dtype};
  for (int axis = -4; axis < -2; axis++) {
    bool broad = (a_rank >= -axis && a.view.type.dims[a_rank + axis] > 1) ||
                 (b_rank >= -axis && b.view.type.dims[b_rank + axis] > 1);
    if (!broad) batch[axis + 4] = 1;
    if (a_rank >= -axis || b_rank >= -axis) out.dims[out.rank++] = batch[axis + 4];
  }
  if (a_rank > 1) out.dims[out.rank++] = m;
  if (b_rank > 1) out.dims[out.rank++] = n;

  bool negate = draw(2);
  void *result = multiply(a.view, b.view, out, draw(2), negate);
  for (int32_t at = 0; at < (int32_t)lg_size(&out); at++) {
    int32_t product = at / n / m, outer = product / batch[1], inner = product % batch[1];
    double sum = 0;
    for (int32_t i = 0; i < k; i++) {
      sum += element(&a.view, (int32_t[]){outer, inner, at / n % m, i}, 4) *
             element(&b.view, (int32_t[]){outer, inner, i, at % n}, b_rank == 1 ? 3 : 4);
    }
    double got = lg_read(result, dtype, (size_t)at);
    REQUIRE(same_number(got, negate ? -sum : sum), "%s %dx%dx%d at %d: %g, not %g", lg_dtype_name(dtype), m,
            k, n, at, got, sum);
  }
  free(result), free(a.buffer), free(b.buffer);
}

static void check_long_sum(int32_t m, int32_t n, bool transposed) {
  enum { DEPTH = 1000000 };
  float tenth = 0.1F, *ones = exact_buffer((size_t)m * DEPTH * sizeof(float));
  for (int32_t i = 0; i < m * DEPTH; i++) ones[i] = 1;
  lg_view a = {{LG_FLOAT32, 0, 2, {m, DEPTH}}, {transposed ? 1 : DEPTH, transposed ? m : 1}, ones};
  lg_view b = {{LG_FLOAT32, 0, 2, {DEPTH, n}}, {0, 0}, &tenth};
  float *sums = multiply(a, b, (lg_type){LG_FLOAT32, 0, 2, {m, n}}, false, false);
  for (int32_t i = 0; i < m * n; i++) REQUIRE(fabsf(sums[i] - 100000) < 1, "%dx%d: %f", m, n, sums[i]);
  free(sums), free(ones);
}

static void check_wrapping(void) {
  int32_t small[2] = {INT32_MAX, INT32_MAX};
  lg_view vector = lg_view_of(&(lg_type){LG_INT32, 0, 1, {2}}, small);
  int32_t *narrow = multiply(vector, vector, (lg_type){.dtype = LG_INT32}, false, false);
  REQUIRE(*narrow == 2, "%d", *narrow);
  int64_t large[2] = {INT64_MAX, ((int64_t)1 << 31) + 1};
  vector = lg_view_of(&(lg_type){LG_INT64, 0, 1, {2}}, large);
  int64_t *wide = multiply(vector, vector, (lg_type){.dtype = LG_INT64}, false, false);
  REQUIRE(*wide == ((int64_t)1 << 62) + ((int64_t)1 << 32) + 2, "%lld", (long long)*wide);
  free(narrow), free(wide);
}

static void check_sparse(lg_dtype dtype) {
  int32_t rows = 1 + draw(5), depth = 1 + draw(9), width = 1 + draw(40), count = draw(3) ? draw(30) : 700;
  double transposed = draw(2);
  int32_t *block = exact_buffer(lg_coo_bytes((size_t)count, dtype));
  block[0] = count;
  lg_coo coo = lg_coo_of(block, dtype);
  lg_view in[2] = {{.data = block}, draw_tensor((lg_type){dtype, 0, 2, {depth, width}}, 1)};
  double expected[5][40] = {0};
  for (int32_t i = 0; i < count; i++) {
    int32_t row = draw(rows), column = draw(depth), value = draw(9) - 4;
    coo.rows[i] = transposed ? column : row, coo.columns[i] = transposed ? row : column;
    lg_write(coo.values, dtype, (size_t)i, value);
    for (int32_t j = 0; j < width; j++)
      expected[row][j] += value * element(&in[1], (int32_t[]){column, j}, 2);
  }
  lg_call call = new_call(in, 2, (lg_type){dtype, 0, 2, {rows, width}});
  call.attributes = (lg_attributes){&transposed, 1};
  lg_pool pool = {0};
  REQUIRE(lg_prepare_sparse_matmul(&call, &pool) == LG_OK, "%s", lg_last_error()->message);
  run_call(&call, lg_run_sparse_matmul, &pool, false);
  for (int32_t at = 0; at < rows * width; at++) {
    REQUIRE(lg_read(call.out.data, dtype, (size_t)at) == expected[at / width][at % width], "%s at %d",
            lg_dtype_name(dtype), at);
  }
  free(call.out.data), free(in[1].data), free(block);
}

int main(void) {
  static const int32_t shapes[][3] = {
      {33, 9, 129}, {37, 270, 131}, {34, 257, 290}, {1, 300, 170}, {3, 300, 70},  {7, 60, 300},
      {301, 70, 1}, {70, 1100, 2},  {2, 1100, 70},  {600, 40, 10}, {1100, 3, 33}, {41, 300, 10},
      {5, 9000, 7}, {1, 20000, 1},  {2, 3, 9000},   {12, 200, 45},
  };
  for (int round = 0; round < 6000; round++) {
    check_product((lg_dtype)draw(round % 4 ? 2 : 4), 1 + draw(draw(2) ? 4 : 14), draw(36),
                  1 + draw(draw(2) ? 4 : 40), 4);
  }
  for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
    int rounds = shapes[i][0] * shapes[i][1] * shapes[i][2] > 1000000 ? 4 : 20;
    while (rounds--)
      check_product((lg_dtype)(rounds % 2), shapes[i][0], shapes[i][1], shapes[i][2], 2 + !rounds);
  }
  check_long_sum(1, 1, false);
  check_long_sum(5, 5, false);
  check_long_sum(5, 1, true);
  check_wrapping();
  for (int round = 0; round < 400; round++) check_sparse((lg_dtype)(round % 4));
  return 0;
}
