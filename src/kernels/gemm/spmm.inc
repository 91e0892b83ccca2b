// Adds `sum` to `bytes` of the result. For floats, `lost` keeps what each addition rounds away and gives it
// back in the next (Kahan), since one cell may get a million of them.
LG_INLINE void NAME(add_to_result)(char *out, char *lost, u8x16 sum, size_t bytes) {
#if IS_FLOAT
  V before = (V)load_up_to(out, bytes);
  V added = (V)sum - (V)load_up_to(lost, bytes);
  V after = before + added;
  V error = (after - before) - added;
  // Once a sum is infinite there is no error to keep, and the NaN in its place must not spread.
  store_up_to(lost, (u8x16)v_keep(v_abs(error) < v_splat(INFINITY), error), bytes);
  store_up_to(out, (u8x16)after, bytes);
#else
  (void)lost;
  store_up_to(out, (u8x16)((UV)load_up_to(out, bytes) + (UV)sum), bytes);
#endif
}

// Adds the products of entries [first, last) to one row of the result.
static void NAME(add_entries)(char *out, char *lost, const lg_coo *sparse, size_t first, size_t last,
                              const char *dense, size_t row_bytes) {
#if IS_FLOAT
  typedef V number;
#else
  typedef UV number; // wraps
#endif
  const T *values = sparse->values;
  const int32_t *columns = sparse->columns;
  size_t at = 0;
  for (; IS_FLOAT && at + 4 * sizeof(V) <= row_bytes; at += 4 * sizeof(V)) {
    number sums[4] = {0};
    for (size_t entry = first; entry < last; entry++) {
      const char *from = dense + (size_t)columns[entry] * row_bytes + at;
      number value = (number)v_splat(values[entry]);
      _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++) sums[i] +=
          value * (number)load_bytes(from + i * sizeof(V));
    }
    _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++) {
      size_t offset = at + i * sizeof(V);
      NAME(add_to_result)(out + offset, lost + offset, (u8x16)sums[i], sizeof(V));
    }
  }
  for (; at < row_bytes; at += sizeof(V)) {
    number sum = {0};
    for (size_t entry = first; entry < last; entry++) {
      LG_OPAQUE(entry);
      const char *from = dense + (size_t)columns[entry] * row_bytes + at;
      sum += (number)v_splat(values[entry]) * (number)load_up_to(from, row_bytes - at);
    }
    NAME(add_to_result)(out + at, lost + at, (u8x16)sum, row_bytes - at);
  }
}
