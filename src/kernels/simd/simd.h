// 128-bit vectors. Arithmetic, comparisons and lane access use C's own operators on compiler vector types,
// and a cast between two of them keeps the bits. This is the only file that names WebAssembly intrinsics;
// each has a portable twin, so that the same kernels build natively for sanitizers and fuzzing.
#ifndef LG_KERNELS_SIMD_SIMD_H
#define LG_KERNELS_SIMD_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#define LG_INLINE static inline __attribute__((always_inline, unused))
#define LG_NOINLINE static __attribute__((noinline))

typedef float f32x4 __attribute__((vector_size(16)));
typedef double f64x2 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef int64_t i64x2 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));
typedef uint8_t u8x16 __attribute__((vector_size(16)));

// Loads and stores need no alignment.
LG_INLINE u8x16 load_bytes(const void *from) {
  u8x16 bytes;
  memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

LG_INLINE void store_bytes(void *to, u8x16 bytes) {
  memcpy(to, &bytes, sizeof bytes);
}

// The same for the end of a row, where only `bytes` are left: any positive multiple of 4.
LG_INLINE u8x16 load_up_to(const void *from, size_t bytes) {
  if (bytes >= 16) return load_bytes(from);
  uint64_t pair;
  uint32_t last;
  memcpy(&last, (const char *)from + bytes - 4, 4);
  if (bytes < 8) return (u8x16)(u32x4){last, 0, 0, 0};
  memcpy(&pair, from, 8);
  u32x4 lanes = (u32x4)(u64x2){pair, 0};
  if (bytes > 8) lanes[2] = last;
  return (u8x16)lanes;
}

LG_INLINE void store_up_to(void *to, u8x16 lanes, size_t bytes) {
  uint64_t pair = ((u64x2)lanes)[0];
  uint32_t first = ((u32x4)lanes)[0], third = ((u32x4)lanes)[2];
  if (bytes >= 16) {
    store_bytes(to, lanes);
  } else if (bytes < 8) {
    memcpy(to, &first, 4);
  } else {
    memcpy(to, &pair, 8);
    if (bytes > 8) memcpy((char *)to + 8, &third, 4);
  }
}

#define v_load_up_to(from, count) ((V)load_up_to(from, (count) * sizeof(T)))
#define v_store_up_to(to, vector, count) store_up_to(to, (u8x16)(vector), (count) * sizeof(T))

// Hides a pointer's history from the compiler. LLVM otherwise rewrites a loop's addresses so that constant
// offsets no longer fit into WebAssembly's loads, and each load costs an extra addition.
#define LG_OPAQUE(pointer) __asm__("" : "+r"(pointer))

// Makes the compiler compute two vectors here, and not later or in some other form.
#ifdef __wasm__
#define LG_PIN(a, b) __asm__ volatile("" : "+r"(a), "+r"(b))
#else
#define LG_PIN(a, b) (void)0
#endif

// a * b + c. Only the relaxed module may fuse the two steps, which rounds once instead of twice.
#ifdef __wasm_relaxed_simd__
#define v_multiply_add(a, b, c)                                                                              \
  ((V) _Generic((a), f32x4                                                                                   \
                : wasm_f32x4_relaxed_madd, f64x2                                                             \
                : wasm_f64x2_relaxed_madd)((v128_t)(a), (v128_t)(b), (v128_t)(c)))
#else
#define v_multiply_add(a, b, c) ((a) * (b) + (c))
#endif

// Each lane of `yes` where `mask` (the result of a comparison) is set, and of `no` elsewhere.
#define v_select(mask, yes, no) ((__typeof__(yes))select_bytes((u8x16)(mask), (u8x16)(yes), (u8x16)(no)))
// `x` where `mask` is set, and zero elsewhere: one instruction, where a select is three on x64.
#define v_keep(mask, x) ((__typeof__(x))((u8x16)(mask) & (u8x16)(x)))
#define v_clear(mask, x) ((__typeof__(x))(~(u8x16)(mask) & (u8x16)(x)))
#define v_or(a, b) ((__typeof__(a))((u8x16)(a) | (u8x16)(b)))
#define v_xor(a, b) ((__typeof__(a))((u8x16)(a) ^ (u8x16)(b)))
#define v_any(mask) any_bit((u8x16)(mask))
// Picks lanes by constant indices, which count through `a` and then `b`.
#define v_shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)

#define LG_BY_FLOAT(x, name) _Generic((x), f32x4 : name##_f32, f64x2 : name##_f64)
#define v_sqrt(x) LG_BY_FLOAT(x, sqrt)(x)
#define v_floor(x) LG_BY_FLOAT(x, floor)(x)
#define v_round(x) LG_BY_FLOAT(x, round)(x) // a tie goes to the even neighbour
#define v_abs(x) LG_BY_FLOAT(x, abs)(x)
// `b < a ? b : a` and `a < b ? b : a`, so a NaN in `a` is kept and one in `b` is ignored. Each is one
// instruction on x64, where the NaN-propagating minimum and maximum take eight.
#define v_pmin(a, b) LG_BY_FLOAT(a, pmin)(a, b)
#define v_pmax(a, b) LG_BY_FLOAT(a, pmax)(a, b)

// Transposes a square of 2 or 4 vectors with as many lanes each.
LG_INLINE void transpose_vectors(u8x16 *rows, size_t lanes) {
  if (lanes == 2) {
    u64x2 a = (u64x2)rows[0], b = (u64x2)rows[1];
    rows[0] = (u8x16)v_shuffle(a, b, 0, 2);
    rows[1] = (u8x16)v_shuffle(a, b, 1, 3);
    return;
  }
  u32x4 a = (u32x4)rows[0], b = (u32x4)rows[1], c = (u32x4)rows[2], d = (u32x4)rows[3];
  u32x4 ab_low = v_shuffle(a, b, 0, 4, 1, 5), ab_high = v_shuffle(a, b, 2, 6, 3, 7);
  u32x4 cd_low = v_shuffle(c, d, 0, 4, 1, 5), cd_high = v_shuffle(c, d, 2, 6, 3, 7);
  rows[0] = (u8x16)v_shuffle(ab_low, cd_low, 0, 1, 4, 5);
  rows[1] = (u8x16)v_shuffle(ab_low, cd_low, 2, 3, 6, 7);
  rows[2] = (u8x16)v_shuffle(ab_high, cd_high, 0, 1, 4, 5);
  rows[3] = (u8x16)v_shuffle(ab_high, cd_high, 2, 3, 6, 7);
}

// Writes the transpose of such a square in memory. Steps between rows are in bytes.
LG_INLINE void copy_transposed(char *out, ptrdiff_t out_step, const char *in, ptrdiff_t in_step,
                               size_t lanes) {
  u8x16 rows[4];
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < (ptrdiff_t)lanes; i++) rows[i] = load_bytes(in + i * in_step);
  transpose_vectors(rows, lanes);
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < (ptrdiff_t)lanes; i++) store_bytes(out + i * out_step, rows[i]);
}

// Between four floats and two pairs of doubles.
LG_INLINE f64x2 widen_low(f32x4 x) {
  return __builtin_convertvector(v_shuffle(x, x, 0, 1), f64x2);
}

LG_INLINE f64x2 widen_high(f32x4 x) {
  return widen_low(v_shuffle(x, x, 2, 3, 2, 3));
}

LG_INLINE f32x4 narrow_pairs(f64x2 low, f64x2 high) {
  return __builtin_convertvector(v_shuffle(low, high, 0, 1, 2, 3), f32x4);
}

#ifdef __wasm_simd128__

LG_INLINE u8x16 select_bytes(u8x16 mask, u8x16 yes, u8x16 no) {
  return (u8x16)wasm_v128_bitselect((v128_t)yes, (v128_t)no, (v128_t)mask);
}

LG_INLINE bool any_bit(u8x16 bits) {
  return wasm_v128_any_true((v128_t)bits);
}

// Writes one bool for each of the 2 or 4 lanes of a comparison's result.
LG_INLINE void store_bools(void *to, u8x16 mask, size_t lanes) {
  v128_t narrow = wasm_i16x8_narrow_i32x4((v128_t)mask, (v128_t)mask);
  if (lanes == 2) narrow = wasm_i16x8_narrow_i32x4(narrow, narrow);
  narrow = wasm_i8x16_abs(wasm_i8x16_narrow_i16x8(narrow, narrow));
  if (lanes == 2) wasm_v128_store16_lane(to, narrow, 0);
  else wasm_v128_store32_lane(to, narrow, 0);
}

// Reads 2 or 4 bools as a mask that is set in the lanes of the false ones.
LG_INLINE u8x16 load_falses(const void *from, size_t lanes) {
  v128_t bools = lanes == 2 ? wasm_v128_load16_splat(from) : wasm_v128_load32_zero(from);
  v128_t mask = wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16((v128_t)((u8x16)bools == 0)));
  return (u8x16)(lanes == 2 ? wasm_i64x2_extend_low_i32x4(mask) : mask);
}

#define LG_UNARY_INTRINSIC(name, type, intrinsic, portable)                                                  \
  LG_INLINE type name(type a) {                                                                              \
    return (type)intrinsic((v128_t)a);                                                                       \
  }
#define LG_BINARY_INTRINSIC(name, type, intrinsic, portable)                                                 \
  LG_INLINE type name(type a, type b) {                                                                      \
    return (type)intrinsic((v128_t)a, (v128_t)b);                                                            \
  }

#else

LG_INLINE u8x16 select_bytes(u8x16 mask, u8x16 yes, u8x16 no) {
  return (mask & yes) | (~mask & no);
}

LG_INLINE bool any_bit(u8x16 bits) {
  return (((u64x2)bits)[0] | ((u64x2)bits)[1]) != 0;
}

LG_INLINE void store_bools(void *to, u8x16 mask, size_t lanes) {
  for (size_t i = 0; i < lanes; i++) ((uint8_t *)to)[i] = mask[i * (16 / lanes)] & 1;
}

LG_INLINE u8x16 load_falses(const void *from, size_t lanes) {
  const uint8_t *bools = from;
  if (lanes == 2) return (u8x16)((i64x2){bools[0], bools[1]} == 0);
  return (u8x16)((i32x4){bools[0], bools[1], bools[2], bools[3]} == 0);
}

#define LG_UNARY_INTRINSIC(name, type, intrinsic, portable)                                                  \
  LG_INLINE type name(type a) {                                                                              \
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++) a[i] = portable(a[i]);                               \
    return a;                                                                                                \
  }
#define LG_BINARY_INTRINSIC(name, type, intrinsic, portable)                                                 \
  LG_INLINE type name(type a, type b) {                                                                      \
    return portable;                                                                                         \
  }

#endif

LG_UNARY_INTRINSIC(sqrt_f32, f32x4, wasm_f32x4_sqrt, sqrtf)
LG_UNARY_INTRINSIC(sqrt_f64, f64x2, wasm_f64x2_sqrt, sqrt)
LG_UNARY_INTRINSIC(floor_f32, f32x4, wasm_f32x4_floor, floorf)
LG_UNARY_INTRINSIC(floor_f64, f64x2, wasm_f64x2_floor, floor)
LG_UNARY_INTRINSIC(round_f32, f32x4, wasm_f32x4_nearest, rintf)
LG_UNARY_INTRINSIC(round_f64, f64x2, wasm_f64x2_nearest, rint)
LG_UNARY_INTRINSIC(abs_f32, f32x4, wasm_f32x4_abs, fabsf)
LG_UNARY_INTRINSIC(abs_f64, f64x2, wasm_f64x2_abs, fabs)
LG_BINARY_INTRINSIC(pmin_f32, f32x4, wasm_f32x4_pmin, v_select(b < a, b, a))
LG_BINARY_INTRINSIC(pmin_f64, f64x2, wasm_f64x2_pmin, v_select(b < a, b, a))
LG_BINARY_INTRINSIC(pmax_f32, f32x4, wasm_f32x4_pmax, v_select(a < b, b, a))
LG_BINARY_INTRINSIC(pmax_f64, f64x2, wasm_f64x2_pmax, v_select(a < b, b, a))

#endif
