// Threefry-4x32-20, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
// It scrambles a counter under a key with only additions, rotations and xors, so each lane can do its own.
#ifndef LG_KERNELS_RANDOM_THREEFRY_H
#define LG_KERNELS_RANDOM_THREEFRY_H

#include "kernels/simd/simd.h"

LG_INLINE void threefry_mix(u32x4 *a, u32x4 *b, int rotation) {
  *a += *b;
  *b = (*b << rotation | *b >> (32 - rotation)) ^ *a;
}

// Replaces four counters, one to a lane, with their random words.
LG_INLINE void threefry(const uint32_t key[4], u32x4 x[4]) {
  static const int rotations[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                      {6, 20},  {17, 11}, {25, 10}, {18, 20}};
  const uint32_t keys[5] = {key[0], key[1], key[2], key[3], 0x1BD11BDA ^ key[0] ^ key[1] ^ key[2] ^ key[3]};
#pragma GCC unroll 21
  for (uint32_t round = 0; round <= 20; round++) {
    if (round % 4 == 0) {
      uint32_t injection = round / 4;
      x[0] += keys[injection % 5];
      x[1] += keys[(injection + 1) % 5];
      x[2] += keys[(injection + 2) % 5];
      x[3] += keys[(injection + 3) % 5] + injection;
    }
    if (round == 20) break;
    threefry_mix(&x[0], &x[round % 2 ? 3 : 1], rotations[round % 8][0]);
    threefry_mix(&x[2], &x[round % 2 ? 1 : 3], rotations[round % 8][1]);
  }
}

#endif
