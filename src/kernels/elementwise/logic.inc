COMPARE(equal, x == y)
COMPARE(not_equal, x != y)
COMPARE(less, x < y)
COMPARE(less_equal, x <= y)

KERNEL(NAME(greater_lanes)) {
  NAME(less_lanes)(out, b, a, c, count);
}

KERNEL(NAME(greater_equal_lanes)) {
  NAME(less_equal_lanes)(out, b, a, c, count);
}

KERNEL(NAME(is_nan_lanes)) {
  NAME(not_equal_lanes)(out, a, a, c, count);
}

KERNEL(NAME(where_lanes)) {
  EACH_VECTOR {
    u8x16 falses = load_falses((const uint8_t *)a + i, LANES);
    v_store((T *)out + i, v_select(falses, v_load((const T *)c + i), v_load((const T *)b + i)));
  }
}
