// Saved streams and shared seeds depend on this layout, so it must never change.
//
// Element i belongs to group i / 16. Its word is number i / 4 % 4 of the Threefry block whose key is
// (key[0], key[1], 0, 0) and whose counter is (4 * group + i % 4, part, the stream's counter: low, high).
// Part 0 gives the leading 32 bits of a fraction in [0, 1), and part 1 the next 21.
#include "kernels/random/random.h"

#include <float.h>

#include "kernels/elementwise/lanes.h"
#include "kernels/random/threefry.h"

enum { GROUP = LG_LANE_GROUP };

typedef union group {
  u32x4 words[GROUP / 4];
  uint32_t word[GROUP];
  f32x4 floats[GROUP / 4];
  f64x2 doubles[GROUP / 2];
  double number[GROUP];
} group;

LG_NOINLINE void draw_words(const lg_stream *stream, size_t first, uint32_t part, group *out) {
  const uint32_t key[4] = {stream->key[0], stream->key[1], 0, 0};
  const u32x4 zero = {0};
  u32x4 x[4] = {(u32x4){0, 1, 2, 3} + (uint32_t)(first / 4), zero + part, zero + (uint32_t)stream->counter,
                zero + (uint32_t)(stream->counter >> 32)};
  threefry(key, x);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) out->words[i] = x[i];
}

LG_NOINLINE void draw_fractions(const lg_stream *stream, size_t first, group *out) {
  group high, low;
  draw_words(stream, first, 0, &high);
  draw_words(stream, first, 1, &low);
  for (int i = 0; i < GROUP; i++) {
    out->number[i] = (double)((int64_t)high.word[i] << 21 | low.word[i] >> 11) * 0x1p-53;
  }
}

// Copies those elements of the group at `first` that lie in [begin, end).
LG_NOINLINE void deliver(void *out, const group *draws, size_t size, size_t first, size_t begin, size_t end) {
  if (first >= begin && end - first >= GROUP) {
    for (size_t i = 0; i < GROUP * size; i += sizeof(u8x16)) {
      store_bytes((char *)out + first * size + i, load_bytes((const char *)draws + i));
    }
    return;
  }
  size_t from = first < begin ? begin : first;
  size_t to = end - first < GROUP ? end : first + GROUP;
  if (from < to) {
    memcpy((char *)out + from * size, (const char *)draws + (from - first) * size, (to - from) * size);
  }
}

// The range is added in two halves, as its width could overflow. Rounding could reach `high`, so draws are
// then clamped to the floats inside the range.
static void uniform_floats(const lg_stream *stream, float *out, size_t begin, size_t end, double low,
                           double high) {
  const f32x4 zero = {0};
  float half = (float)(high / 2 - low / 2);
  float least = (float)low < low ? nextafterf((float)low, INFINITY) : (float)low;
  float most = (float)high < high ? (float)high : nextafterf((float)high, -INFINITY);
  if (least > most) least = most = (float)low;
  for (size_t first = begin - begin % GROUP; first < end; first += GROUP) {
    group draws;
    draw_words(stream, first, 0, &draws);
    for (int i = 0; i < GROUP / 4; i++) {
      f32x4 offset = __builtin_convertvector((i32x4)(draws.words[i] >> 8), f32x4) * 0x1p-24F * half;
      draws.floats[i] = v_pmax(v_pmin((float)low + offset + offset, most - zero), least - zero);
    }
    deliver(out, &draws, sizeof *out, first, begin, end);
  }
}

static void uniform_doubles(const lg_stream *stream, double *out, size_t begin, size_t end, double low,
                            double high) {
  const f64x2 zero = {0};
  double half = high / 2 - low / 2;
  double most = nextafter(high, low);
  for (size_t first = begin - begin % GROUP; first < end; first += GROUP) {
    group draws;
    draw_fractions(stream, first, &draws);
    for (int i = 0; i < GROUP / 2; i++) {
      f64x2 offset = draws.doubles[i] * half;
      draws.doubles[i] = v_pmin(low + offset + offset, most - zero);
    }
    deliver(out, &draws, sizeof *out, first, begin, end);
  }
}

static double within_floats(double x) {
  return fabs(x) > FLT_MAX ? copysign(FLT_MAX, x) : x;
}

void lg_draw_uniform(const lg_stream *stream, lg_dtype dtype, void *out, size_t begin, size_t end, double low,
                     double high) {
  if (dtype == LG_FLOAT32) uniform_floats(stream, out, begin, end, within_floats(low), within_floats(high));
  else uniform_doubles(stream, out, begin, end, low, high);
}

// Box and Muller's transform: two fractions give the radius and the angle of a point whose coordinates are
// two independent normal draws. Within 32 elements, the first 16 give radii and take the cosines.
void lg_draw_normal(const lg_stream *stream, lg_dtype dtype, void *out, size_t begin, size_t end, double mean,
                    double deviation) {
  const size_t pair = (size_t)2 * GROUP;
  for (size_t first = begin - begin % pair; first < end; first += pair) {
    group radii, angles, draws, converted;
    draw_fractions(stream, first, &radii);
    draw_fractions(stream, first + GROUP, &angles);
    for (int i = 0; i < GROUP / 2; i++) {
      radii.doubles[i] = 1 - radii.doubles[i];
      angles.doubles[i] *= 6.283185307179586;
    }
    lg_lanes_log[LG_FLOAT64](&radii, &radii, NULL, NULL, GROUP);
    for (size_t at = first; at < first + pair && at < end; at += GROUP) {
      (at == first ? lg_lanes_cos : lg_lanes_sin)[LG_FLOAT64](&draws, &angles, NULL, NULL, GROUP);
      for (int i = 0; i < GROUP / 2; i++) {
        draws.doubles[i] = mean + deviation * (v_sqrt(-2 * radii.doubles[i]) * draws.doubles[i]);
      }
      lg_lanes_cast[dtype][LG_FLOAT64](&converted, &draws, NULL, NULL, GROUP);
      deliver(out, &converted, lg_dtype_size(dtype), at, begin, end);
    }
  }
}
