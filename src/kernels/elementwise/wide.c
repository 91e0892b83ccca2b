// The loops of the kernels that compute in float64, whatever their dtype.
#include "kernels/elementwise/lane_loop.h"

void lg_map_wide_f32(void *out, const void *a, const void *b, lg_wide_function function, size_t count) {
  for (size_t at = 0; at < count * sizeof(float); at += sizeof(f32x4)) {
    f32x4 x = (f32x4)load_bytes((const char *)a + at), y = (f32x4)load_bytes((const char *)b + at);
    f64x2 low = function(widen_low(x), widen_low(y)), high = function(widen_high(x), widen_high(y));
    store_bytes((char *)out + at, (u8x16)narrow_pairs(low, high));
  }
}

void lg_map_wide_f64(void *out, const void *a, const void *b, lg_wide_function function, size_t count) {
  for (size_t at = 0; at < count * sizeof(double); at += sizeof(f64x2)) {
    f64x2 x = (f64x2)load_bytes((const char *)a + at), y = (f64x2)load_bytes((const char *)b + at);
    store_bytes((char *)out + at, (u8x16)function(x, y));
  }
}
