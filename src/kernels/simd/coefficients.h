// Written by scripts/fit-coefficients.py. Polynomials start with their highest power.
#ifndef LG_KERNELS_SIMD_COEFFICIENTS_H
#define LG_KERNELS_SIMD_COEFFICIENTS_H

#include <stdint.h>

// r coth(r / 2) = 2 + r^2 P(r^2)
static const float exp_terms_f32[] = {-0x1.6b0ce6p-9, 0x1.555546p-3};
static const double exp_terms_f64[] = {0x1.63f285ba006ecp-25, -0x1.bbd532403d54ap-20, 0x1.1566ab5c1c1c8p-14,
                                       -0x1.6c16c16c0ac0dp-9, 0x1.5555555555553p-3};

// r coth(r) = 1 + r^2 P(r^2)
static const float tanh_terms_f32[] = {-0x1.6b0ce6p-6, 0x1.555546p-2};
static const double tanh_terms_f64[] = {0x1.63f285ba006ecp-16, -0x1.bbd532403d54ap-13, 0x1.1566ab5c1c1c8p-9,
                                        -0x1.6c16c16c0ac0dp-6, 0x1.5555555555553p-2};

// 2 atanh(s) = 2s + s^3 P(s^2)
static const float log_terms_f32[] = {0x1.2ee61p-2, 0x1.997c3p-2, 0x1.55555cp-1};
static const double log_terms_f64[] = {0x1.2b584aae78a57p-3, 0x1.39fe606542ddep-3, 0x1.7462b4ab2ef6bp-3,
                                       0x1.c71c62e5800a1p-3, 0x1.2492492df148dp-2, 0x1.99999999952e2p-2,
                                       0x1.5555555555558p-1};

// 2 atanh(s) = 2s + 2s^3 / 3 + s^5 P(s^2)
static const double pow_terms_f64[] = {0x1.e02d197c00c78p-4, 0x1.df7ce9a6bcccbp-4, 0x1.1118c74823a2ep-3,
                                       0x1.3b1395d4f9e5fp-3, 0x1.745d177a8f2p-3,   0x1.c71c71c6eaa8dp-3,
                                       0x1.2492492492521p-2, 0x1.999999999999ap-2};

// sin(r) = r + r^3 P(r^2)
static const float sin_terms_f32[] = {-0x1.9ac9bp-13, 0x1.110c28p-7, -0x1.555552p-3};
static const double sin_terms_f64[] = {0x1.5e0b19f8b1451p-33,  -0x1.ae600b02b6262p-26, 0x1.71de37968a1p-19,
                                       -0x1.a01a019e83aaep-13, 0x1.1111111110bb2p-7,   -0x1.5555555555555p-3};

// cos(r) = 1 + r^2 P(r^2)
static const float cos_terms_f32[] = {0x1.9a6f2cp-16, -0x1.6c0e08p-10, 0x1.55554cp-5, -0x1p-1};
static const double cos_terms_f64[] = {-0x1.8ff9d439a204ap-37,
                                       0x1.1eea7f259b344p-29,
                                       -0x1.27e4f8e4a2e74p-22,
                                       0x1.a01a019de131fp-16,
                                       -0x1.6c16c16c15d79p-10,
                                       0x1.5555555555551p-5,
                                       -0x1p-1};

// r cot(r) = 1 + r^2 P(r^2)
static const double cot_terms_f64[] = {-0x1.9c9fed4576d1dp-29, -0x1.6de36255fe538p-26, -0x1.d81df74c650adp-23,
                                       -0x1.2278eb73af379p-19, -0x1.66a9261a08d97p-16, -0x1.bbd7786d0137p-13,
                                       -0x1.1566abc0d0affp-9,  -0x1.6c16c16c16338p-6,  -0x1.5555555555556p-2};

// atan(t) = t + t^3 P(t^2), up to 1/2
static const double atan_terms_f64[] = {-0x1.2dfbaab9786efp-7, 0x1.99b4e0c058248p-6,  -0x1.37d750492dd9bp-5,
                                        0x1.7b20b751c966ap-5,  -0x1.ad44da04adea3p-5, 0x1.e1a7b2562efc5p-5,
                                        -0x1.110ea50256abfp-4, 0x1.3b138e6372dcap-4,  -0x1.745d16026efd7p-4,
                                        0x1.c71c71c01b24cp-4,  -0x1.2492492488296p-3, 0x1.99999999998e1p-3,
                                        -0x1.5555555555555p-2};

// erf(x) = x + x P(x^2), up to 1
static const float erf_terms_f32[] = {0x1.4a569p-14, -0x1.a45088p-11, 0x1.54127p-8, -0x1.b7fabap-6,
                                      0x1.ce2d1p-4,  -0x1.81273ep-2,  0x1.06eba8p-3};
static const double erf_terms_f64[] = {0x1.05ffd737fb32ep-34,  -0x1.389d4f2641625p-30, 0x1.f7b4bf3b13964p-27,
                                       -0x1.5f1ecb6f0764cp-23, 0x1.b9df224ca4b97p-20,  -0x1.f4d1e3183f7aep-17,
                                       0x1.f9a321d5b8e1ep-14,  -0x1.c02db3dac435fp-11, 0x1.565bcd0dbaa38p-8,
                                       -0x1.b82ce31284ep-6,    0x1.ce2f21a042b3p-4,    -0x1.812746b0379e6p-2,
                                       0x1.06eba8214db69p-3};

// A normal variable exceeds a with probability exp(-a^2 / 2) P((a - 4) / (a + 4)) / (a + 4).
static const float tail_terms_f32[] = {-0x1.9b877cp-16, -0x1.770084p-13, 0x1.6a4da4p-13, 0x1.a3136ep-10,
                                       -0x1.cb354ep-9,  -0x1.ed8e14p-8,  0x1.eed112p-5,  -0x1.7dffc2p-3,
                                       0x1.8c6d9ep-2,   -0x1.373e3ap-1,  0x1.82b4bcp-1};
static const double tail_terms_f64[] = {
    -0x1.8f4178ebec56p-31, -0x1.5aa27c5b7d63cp-29, 0x1.07a55f5929c3ap-29,  0x1.510ff60a84cbp-26,
    0x1.c85321fba99d2p-27, -0x1.6ed38c82f7cd9p-24, -0x1.4cc8dd42dff5fp-23, 0x1.23d90f695d206p-22,
    0x1.1238a8ad41541p-20, -0x1.5210d6172ef2fp-21, -0x1.8d4bcda0e042bp-18, 0x1.80c1dea0222ap-21,
    0x1.26d0a37c22e03p-15, -0x1.001f43193794ap-19, -0x1.e4a4260ad8c4ep-13, 0x1.17a4aebfc01c7p-13,
    0x1.ab825fc3a459bp-10, -0x1.c81719d610b82p-9,  -0x1.ee2761048b5e7p-8,  0x1.eec4cc3e4db85p-5,
    -0x1.7dff2bff68368p-3, 0x1.8c6dbf2cfc2afp-2,   -0x1.373e3a893c28ap-1,  0x1.82b4bb8c94dcep-1};

// Sums whose leading pieces are short, so that their products with a whole number are exact.
static const float ln2_f32[] = {0x1.62e4p-1, 0x1.7f7d1cp-20};
static const double ln2_f64[] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
static const double half_pi[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104};

// The binary digits of 2 / pi, after 64 zeros.
static const uint32_t two_over_pi[] = {
    0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

#endif
