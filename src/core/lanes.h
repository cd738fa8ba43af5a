/* Pixel maths is written once, on ts_lanes: one float in a kernel, TS_LANES of them on the CPU.
 * Every operation here is exactly rounded, so both give the same bits. No value is ever NaN. */
#ifndef TS_CORE_LANES_H
#define TS_CORE_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <trispawn/math/exact.h>

#include "core/linkage.h"
#include "core/simd.h"

#ifdef __CUDACC__

#define TS_LANES_INLINE static __device__ __forceinline__

typedef float ts_lanes;
typedef int32_t ts_int_lanes;
typedef uint32_t ts_word_lanes;

TS_LANES_INLINE ts_lanes ts_lanes_sqrt(ts_lanes a) {
    return sqrtf(a);
}
TS_LANES_INLINE ts_word_lanes ts_gather(const uint32_t *table, ts_int_lanes index) {
    return __ldg(table + index);
}
TS_LANES_INLINE void ts_weigh_texels(const ts_word_lanes texels[4], ts_word_lanes across,
                                     ts_word_lanes down, ts_int_lanes sums[4]) {
    uint32_t pair = across * 0xFFFF + 128, lower = pair * down, upper = pair * 256 - lower;
#pragma unroll
    for (int i = 0; i < 2; i++) {
        uint32_t top = __byte_perm(texels[0], texels[1], i ? 0x7362 : 0x5140);
        uint32_t bottom = __byte_perm(texels[2], texels[3], i ? 0x7362 : 0x5140);
        sums[2 * i] = (int32_t)__dp2a_lo(upper, top, __dp2a_lo(lower, bottom, 0u));
        sums[2 * i + 1] = (int32_t)__dp2a_hi(upper, top, __dp2a_hi(lower, bottom, 0u));
    }
}

TS_LANES_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    return sign < 0 ? negative : otherwise;
}
TS_LANES_INLINE ts_int_lanes ts_sign_of(ts_lanes a) {
    return __float_as_int(a);
}

TS_LANES_INLINE ts_lanes ts_splat(float value) {
    return value;
}
TS_LANES_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
    return fmaf(a, b, c);
}
TS_LANES_INLINE ts_lanes ts_lanes_min(ts_lanes a, ts_lanes b) {
    return fminf(a, b);
}
TS_LANES_INLINE ts_lanes ts_lanes_max(ts_lanes a, ts_lanes b) {
    return fmaxf(a, b);
}
TS_LANES_INLINE ts_lanes ts_lanes_abs(ts_lanes a) {
    return fabsf(a);
}
TS_LANES_INLINE ts_lanes ts_lanes_trunc(ts_lanes a) {
    return truncf(a);
}
TS_LANES_INLINE ts_lanes ts_to_float(ts_int_lanes a) {
    return (float)a;
}
TS_LANES_INLINE ts_int_lanes ts_to_int(ts_lanes a) {
    return (int32_t)a;
}
TS_LANES_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return __float2int_rn(a);
}
TS_LANES_INLINE ts_int_lanes ts_nonzero(ts_int_lanes a) {
    return a ? -1 : 0;
}
TS_LANES_INLINE ts_lanes ts_saturate(ts_lanes a) {
    return __saturatef(a);
}
TS_LANES_INLINE ts_lanes ts_positive_share(ts_lanes a) {
    return __saturatef(a);
}

TS_LANES_INLINE ts_lanes ts_if_at_least(ts_lanes a, float least, ts_lanes value) {
    return a >= least ? value : 0;
}

TS_LANES_INLINE ts_lanes ts_saturate_to(ts_lanes a, ts_lanes top) {
    return fminf(__saturatef(a), top);
}

TS_LANES_INLINE ts_int_lanes ts_pack(ts_lanes red, ts_lanes green, ts_lanes blue,
                                     ts_int_lanes alpha) {
    int32_t high, packed;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(alpha), "r"(ts_round(blue)));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
        : "=r"(packed)
        : "r"(ts_round(green)), "r"(ts_round(red)), "r"(high));
    return packed;
}

#else

#define TS_LANES_INLINE TS_INLINE

typedef float ts_lanes __attribute__((vector_size(4 * TS_LANES)));
typedef int32_t ts_int_lanes __attribute__((vector_size(4 * TS_LANES)));
typedef uint32_t ts_word_lanes __attribute__((vector_size(4 * TS_LANES)));

#if TS_LANE_BITS == 4
#define TS_LANE_INDEX ((ts_int_lanes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#else
#define TS_LANE_INDEX ((ts_int_lanes){0, 1, 2, 3, 4, 5, 6, 7})
#endif

/* Subtracting zero keeps the sign of -0, which adding it would not. */
TS_INLINE ts_lanes ts_splat(float value) {
    return value - (ts_lanes){0};
}
TS_INLINE ts_lanes ts_to_float(ts_int_lanes a) {
    return __builtin_convertvector(a, ts_lanes);
}
#ifndef __wasm_simd128__
TS_INLINE ts_int_lanes ts_to_int(ts_lanes a) {
    return __builtin_convertvector(a, ts_int_lanes);
}
#endif
/* Negative where `a` has its sign bit. */
TS_INLINE ts_int_lanes ts_sign_of(ts_lanes a) {
    return (ts_int_lanes)a;
}
TS_INLINE ts_lanes ts_lanes_abs(ts_lanes a) {
    return (ts_lanes)((ts_int_lanes)a & INT32_MAX);
}
TS_INLINE ts_int_lanes ts_nonzero(ts_int_lanes a) {
    return a != 0;
}

#if defined(TS_AVX512)
#include <immintrin.h>

TS_INLINE ts_lanes ts_lanes_sqrt(ts_lanes a) {
    return _mm512_sqrt_ps(a);
}
TS_INLINE ts_word_lanes ts_gather(const uint32_t *table, ts_int_lanes index) {
    return (ts_word_lanes)_mm512_i32gather_epi32((__m512i)index, table, 4);
}
TS_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
    return _mm512_fmadd_ps(a, b, c);
}
TS_INLINE ts_lanes ts_lanes_min(ts_lanes a, ts_lanes b) {
    return _mm512_min_ps(a, b);
}
TS_INLINE ts_lanes ts_lanes_max(ts_lanes a, ts_lanes b) {
    return _mm512_max_ps(a, b);
}
TS_INLINE ts_lanes ts_lanes_trunc(ts_lanes a) {
    return _mm512_roundscale_ps(a, _MM_FROUND_TRUNC);
}
TS_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return (ts_int_lanes)_mm512_cvtps_epi32(a);
}
TS_INLINE uint32_t ts_negative_lanes(ts_int_lanes a) {
    return _mm512_movepi32_mask((__m512i)a);
}

TS_INLINE ts_int_lanes ts_look_up(ts_int_lanes table, ts_int_lanes index) {
    return (ts_int_lanes)_mm512_permutexvar_epi32((__m512i)index, (__m512i)table);
}

TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    return _mm512_mask_blend_ps(_mm512_movepi32_mask((__m512i)sign), otherwise, negative);
}

TS_INLINE ts_int_lanes ts_pack(ts_lanes red, ts_lanes green, ts_lanes blue, ts_int_lanes alpha) {
    const __m128i by_pixel = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __m512i low = _mm512_packs_epi32((__m512i)ts_round(red), (__m512i)ts_round(green));
    __m512i high = _mm512_packs_epi32((__m512i)ts_round(blue), (__m512i)alpha);
    return (ts_int_lanes)_mm512_shuffle_epi8(_mm512_packus_epi16(low, high),
                                             _mm512_broadcast_i32x4(by_pixel));
}

#elif defined(TS_AVX2)
#include <immintrin.h>

TS_INLINE ts_lanes ts_lanes_sqrt(ts_lanes a) {
    return _mm256_sqrt_ps(a);
}
TS_INLINE ts_word_lanes ts_gather(const uint32_t *table, ts_int_lanes index) {
    return (ts_word_lanes)_mm256_i32gather_epi32((const int *)table, (__m256i)index, 4);
}
TS_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
    return _mm256_fmadd_ps(a, b, c);
}
TS_INLINE ts_lanes ts_lanes_min(ts_lanes a, ts_lanes b) {
    return _mm256_min_ps(a, b);
}
TS_INLINE ts_lanes ts_lanes_max(ts_lanes a, ts_lanes b) {
    return _mm256_max_ps(a, b);
}
TS_INLINE ts_lanes ts_lanes_trunc(ts_lanes a) {
    return _mm256_round_ps(a, _MM_FROUND_TRUNC);
}
TS_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return (ts_int_lanes)_mm256_cvtps_epi32(a);
}
TS_INLINE uint32_t ts_negative_lanes(ts_int_lanes a) {
    return (uint32_t)_mm256_movemask_ps((__m256)a);
}

TS_INLINE ts_int_lanes ts_look_up(ts_int_lanes table, ts_int_lanes index) {
    return (ts_int_lanes)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}

TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    return _mm256_blendv_ps(otherwise, negative, (__m256)sign);
}

TS_INLINE ts_int_lanes ts_pack(ts_lanes red, ts_lanes green, ts_lanes blue, ts_int_lanes alpha) {
    const __m128i by_pixel = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __m256i low = _mm256_packs_epi32((__m256i)ts_round(red), (__m256i)ts_round(green));
    __m256i high = _mm256_packs_epi32((__m256i)ts_round(blue), (__m256i)alpha);
    return (ts_int_lanes)_mm256_shuffle_epi8(_mm256_packus_epi16(low, high),
                                             _mm256_broadcastsi128_si256(by_pixel));
}

#elif defined(__wasm_simd128__)
#include "core/lanes_wasm.h"

#else

TS_INLINE ts_lanes ts_lanes_sqrt(ts_lanes a) {
    for (int lane = 0; lane < TS_LANES; lane++)
        a[lane] = sqrtf(a[lane]);
    return a;
}
TS_INLINE ts_word_lanes ts_gather(const uint32_t *table, ts_int_lanes index) {
    ts_word_lanes words = {0};
    for (int lane = 0; lane < TS_LANES; lane++)
        words[lane] = table[index[lane]];
    return words;
}
TS_INLINE ts_int_lanes ts_look_up(ts_int_lanes table, ts_int_lanes index) {
    TS_UNROLL
    for (int lane = 0; lane < TS_LANES; lane++)
        index[lane] = table[index[lane]];
    return index;
}

/* Each lane of `negative` where `sign` is below zero, and of `otherwise` elsewhere. */
TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    ts_int_lanes mask = sign >> 31;
    return (ts_lanes)((mask & (ts_int_lanes)negative) | (~mask & (ts_int_lanes)otherwise));
}

TS_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
#pragma GCC unroll 8
    for (int lane = 0; lane < TS_LANES; lane++)
        c[lane] = trispawn_fma(a[lane], b[lane], c[lane]);
    return c;
}

/* By the sign of a difference: compilers split a subtraction into narrower vectors, but a
 * comparison into scalars. */
TS_INLINE ts_lanes ts_lanes_min(ts_lanes a, ts_lanes b) {
    return ts_pick((ts_int_lanes)(a - b), a, b);
}
TS_INLINE ts_lanes ts_lanes_max(ts_lanes a, ts_lanes b) {
    return ts_pick((ts_int_lanes)(a - b), b, a);
}
TS_INLINE ts_lanes ts_lanes_trunc(ts_lanes a) {
    return ts_to_float(ts_to_int(a));
}

/* To nearest, ties to even, for 0..2^23. */
TS_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return ts_to_int(a + 0x1p23f - 0x1p23f);
}

/* A bit for each lane that is below zero. */
TS_INLINE uint32_t ts_negative_lanes(ts_int_lanes a) {
    a = a >> 31 & (ts_int_lanes){1, 2, 4, 8, 16, 32, 64, 128};
    return (uint32_t)(a[0] | a[1] | a[2] | a[3] | a[4] | a[5] | a[6] | a[7]);
}

TS_INLINE ts_int_lanes ts_level(ts_lanes a) {
    return ts_round(ts_lanes_min(ts_lanes_max(a, ts_splat(0)), ts_splat(255)));
}

/* Rounds and clamps each colour to a byte, and packs the four with red lowest. */
TS_INLINE ts_int_lanes ts_pack(ts_lanes red, ts_lanes green, ts_lanes blue, ts_int_lanes alpha) {
    ts_int_lanes signed_alpha = (alpha ^ 128) - 128;
    return ts_level(red) | ts_level(green) << 8 | ts_level(blue) << 16 | signed_alpha * (1 << 24);
}

#endif

TS_INLINE float ts_least_lane(ts_lanes a) {
    TS_UNROLL
    for (int bit = TS_LANE_BITS - 1; bit > 0; bit--)
        a = ts_lanes_min(a, (ts_lanes)ts_look_up((ts_int_lanes)a, TS_LANE_INDEX ^ 1 << bit));
    return TS_MIN(a[0], a[1]);
}

TS_INLINE bool ts_any_negative(ts_int_lanes a) {
    return ts_negative_lanes(a) != 0;
}

/* `value` where a >= least, and 0 elsewhere. */
TS_INLINE ts_lanes ts_if_at_least(ts_lanes a, float least, ts_lanes value) {
#if defined(TS_AVX512)
    return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(a, ts_splat(least), _CMP_GE_OQ), value);
#elif defined(TS_AVX2)
    return _mm256_and_ps(_mm256_cmp_ps(a, ts_splat(least), _CMP_GE_OQ), value);
#elif defined(__wasm_simd128__)
    return (ts_lanes)((a >= least) & (ts_int_lanes)value);
#else
    return ts_pick(ts_sign_of(a - least), ts_splat(0), value);
#endif
}

/* Each word holds two values below 2^15. */
TS_INLINE ts_int_lanes ts_dot_pairs(ts_word_lanes a, ts_word_lanes b) {
#if defined(TS_AVX512)
    return (ts_int_lanes)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif defined(TS_AVX2)
    return (ts_int_lanes)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__wasm_simd128__)
    return TS_BY_HALVES2(wasm_i32x4_dot_i16x8, a, b);
#else
    return (ts_int_lanes)((a & 0xFFFF) * (b & 0xFFFF) + (a >> 16) * (b >> 16));
#endif
}

/* Bilinear sums of each channel of a square of packed texels, whose weights add up to 2^15.
 * `across` is in 128ths and `down` in 256ths. */
TS_INLINE void ts_weigh_texels(const ts_word_lanes texels[4], ts_word_lanes across,
                               ts_word_lanes down, ts_int_lanes sums[4]) {
    const ts_word_lanes weights = (256 - down) | down << 16;
    TS_UNROLL
    for (int i = 0; i < 2; i++) {
        ts_word_lanes rows[2];
        TS_UNROLL
        for (size_t k = 0; k < 2; k++) {
            ts_word_lanes left = texels[2 * k] >> 8 * i & 0xFF00FF,
                          right = texels[2 * k + 1] >> 8 * i & 0xFF00FF;
            rows[k] = left * 128 + (right - left) * across;
        }
        sums[i] = ts_dot_pairs((rows[0] & 0xFFFF) | rows[1] << 16, weights);
        sums[2 + i] = ts_dot_pairs(rows[0] >> 16 | (rows[1] & 0xFFFF0000), weights);
    }
}

/* ts_saturate for a value that is at most 1. */
TS_INLINE ts_lanes ts_positive_share(ts_lanes a) {
    return ts_lanes_max(a, ts_splat(0));
}

/* Clamps to 0..top, where top is at most 1. */
TS_INLINE ts_lanes ts_saturate_to(ts_lanes a, ts_lanes top) {
    return ts_lanes_min(ts_lanes_max(a, ts_splat(0)), top);
}

TS_INLINE ts_lanes ts_saturate(ts_lanes a) {
    return ts_saturate_to(a, ts_splat(1));
}

#endif

#endif
