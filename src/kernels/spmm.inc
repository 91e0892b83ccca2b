// Adds the products of entries [first, last) to one row of the result.
static void NAME(add_entries)(char *out, const lg_coo *sparse, size_t first, size_t last, const char *dense,
                              size_t row_bytes) {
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
      char *to = out + at + i * sizeof(V);
      v_store(to, (number)load_bytes(to) + sums[i]);
    }
  }
  for (; at < row_bytes; at += sizeof(V)) {
    number sum = {0};
    for (size_t entry = first; entry < last; entry++) {
      LG_OPAQUE(entry);
      const char *from = dense + (size_t)columns[entry] * row_bytes + at;
      sum += (number)v_splat(values[entry]) * (number)load_up_to(from, row_bytes - at);
    }
    store_up_to(out + at, (u8x16)((number)load_up_to(out + at, row_bytes - at) + sum), row_bytes - at);
  }
}
