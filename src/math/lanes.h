/* Pixel maths is written once, on ts_lanes: one float in a kernel, eight side by side on the CPU.
 * Every operation here is exactly rounded, so both give the same bits. No value is ever NaN. */
#ifndef TS_MATH_LANES_H
#define TS_MATH_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/linkage.h"

#ifdef __CUDACC__

#define TS_LANES_INLINE static __device__ __forceinline__

typedef float ts_lanes;
typedef int32_t ts_int_lanes;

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
TS_LANES_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return __float2int_rn(a);
}
TS_LANES_INLINE ts_int_lanes ts_nonzero(ts_int_lanes a) {
    return a ? -1 : 0;
}
TS_LANES_INLINE ts_lanes ts_saturate(ts_lanes a) {
    return __saturatef(a);
}
TS_LANES_INLINE ts_lanes ts_saturate_to(ts_lanes a, ts_lanes top) {
    return fminf(__saturatef(a), top);
}

#else

#define TS_LANES_INLINE TS_INLINE

enum { TS_LANES = 8 };
typedef float ts_lanes __attribute__((vector_size(4 * TS_LANES)));
typedef int32_t ts_int_lanes __attribute__((vector_size(4 * TS_LANES)));

#define TS_LANE_INDEX ((ts_int_lanes){0, 1, 2, 3, 4, 5, 6, 7})

TS_INLINE ts_lanes ts_splat(float v) {
    return (ts_lanes){v, v, v, v, v, v, v, v};
}
TS_INLINE ts_lanes ts_to_float(ts_int_lanes a) {
    return __builtin_convertvector(a, ts_lanes);
}
TS_INLINE ts_int_lanes ts_to_int(ts_lanes a) {
    return __builtin_convertvector(a, ts_int_lanes);
}
TS_INLINE ts_lanes ts_lanes_abs(ts_lanes a) {
    return (ts_lanes)((ts_int_lanes)a & INT32_MAX);
}
TS_INLINE ts_int_lanes ts_nonzero(ts_int_lanes a) {
    return a != 0;
}

#ifdef TS_AVX2
#include <immintrin.h>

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
TS_INLINE bool ts_any_negative(ts_int_lanes a) {
    return _mm256_movemask_ps((__m256)a) != 0;
}

TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    return _mm256_blendv_ps(otherwise, negative, (__m256)sign);
}

#else

/* Each lane of `negative` where `sign` is below zero, and of `otherwise` elsewhere. */
TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    ts_int_lanes mask = sign >> 31;
    return (ts_lanes)((mask & (ts_int_lanes)negative) | (~mask & (ts_int_lanes)otherwise));
}

TS_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
#pragma GCC unroll 8
    for (int lane = 0; lane < TS_LANES; lane++)
        c[lane] = fmaf(a[lane], b[lane], c[lane]);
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

TS_INLINE bool ts_any_negative(ts_int_lanes a) {
    return (a[0] | a[1] | a[2] | a[3] | a[4] | a[5] | a[6] | a[7]) < 0;
}

#endif

/* Clamps to 0..top, where top is at most 1. */
TS_INLINE ts_lanes ts_saturate_to(ts_lanes a, ts_lanes top) {
    return ts_lanes_min(ts_lanes_max(a, ts_splat(0)), top);
}

TS_INLINE ts_lanes ts_saturate(ts_lanes a) {
    return ts_saturate_to(a, ts_splat(1));
}

#endif

#endif
