// One tile of a matrix product, written plainly, for one float type: see kernels/simd/each_dtype.h for T, V
// and LANES. The engine runs tuned versions, and tests/c/tiles_test.c holds them to this one, bit for bit.

// C += A B for 4 rows and 2 vectors of columns. `panel` is B as packing leaves it: the 2 vectors of its first
// row, then those of its second, and so on. The eight sums stay in registers, so each turn of the loop does
// eight multiply-adds for only six loads.
static void NAME(plain_tile)(T *c, size_t c_row, const T *a, size_t a_row, const T *panel, size_t depth) {
  V sums[4][2] = {0};
  for (size_t k = 0; k < depth; k++) {
    V left = v_load(panel + k * 2 * LANES);
    V right = v_load(panel + k * 2 * LANES + LANES);
    for (size_t row = 0; row < 4; row++) {
      V x = v_splat(a[row * a_row + k]); // one element of A, in every lane
      sums[row][0] += x * left;
      sums[row][1] += x * right;
    }
  }
  for (size_t row = 0; row < 4; row++) {
    T *to = c + row * c_row;
    v_store(to, v_load(to) + sums[row][0]);
    v_store(to + LANES, v_load(to + LANES) + sums[row][1]);
  }
}
