/* Arithmetic that rounds the same way on every device. The headers of this folder are the one
 * source of the library's maths and of <trispawn/device.h>; their names are not part of the API.
 *
 * They compile as C, as CUDA and under NVRTC, which has no standard headers. On the GPU every
 * operation names its rounding, so that no --fmad setting can fuse it. A host compiler needs
 * -ffp-contract=off. */
#ifndef TRISPAWN_MATH_EXACT_H
#define TRISPAWN_MATH_EXACT_H

#if defined(_MSC_VER) && !defined(__clang__)
#define TRISPAWN_MSVC
#include <math.h>
#include <string.h>
#define TRISPAWN_BUILTIN(name) name
#else
#define TRISPAWN_BUILTIN(name) __builtin_##name
#endif

#ifdef __CUDACC__
#define TRISPAWN_INLINE static __host__ __device__ __forceinline__
#elif defined(TRISPAWN_MSVC)
#define TRISPAWN_INLINE static __forceinline
#else
#define TRISPAWN_INLINE static inline __attribute__((always_inline))
#endif

#ifdef __CUDA_ARCH__
#define TRISPAWN_GPU_OR_CPU(gpu, cpu) (gpu)
#define TRISPAWN_UNROLL _Pragma("unroll")
#else
#define TRISPAWN_GPU_OR_CPU(gpu, cpu) (cpu)
#if defined(__CUDACC__) || defined(TRISPAWN_MSVC)
#define TRISPAWN_UNROLL
#else
#define TRISPAWN_UNROLL _Pragma("GCC unroll 32")
#endif
#endif

TRISPAWN_INLINE float trispawn_add(float a, float b) {
    return TRISPAWN_GPU_OR_CPU(__fadd_rn(a, b), a + b);
}

TRISPAWN_INLINE float trispawn_mul(float a, float b) {
    return TRISPAWN_GPU_OR_CPU(__fmul_rn(a, b), a * b);
}

#if defined(__wasm_relaxed_simd__)
/* The standard lets it round twice, so whoever loads such a module must test that it fuses. The
 * other lanes are left open, so that a chain of these needs no broadcasts. */
TRISPAWN_INLINE float trispawn_fma(float a, float b, float c) {
    typedef float quad __attribute__((vector_size(16)));
    quad terms[] = {{a}, {b}, {c}};
    for (int i = 0; i < 3; i++)
        terms[i] = __builtin_shufflevector(terms[i], terms[i], 0, -1, -1, -1);
    return __builtin_wasm_relaxed_madd_f32x4(terms[0], terms[1], terms[2])[0];
}
#elif defined(__wasm__) || (defined(__MINGW32__) && !defined(__FMA__))
/* Their C libraries' fmaf is inexact. In double the product is exact, and the sum is rounded to
 * odd, after which rounding it to float does no harm (Boldo and Melquiond, 2008). */
TRISPAWN_INLINE float trispawn_fma(float a, float b, float c) {
    double product = (double)a * b, sum = product + c, part = sum - product;
    double outward = ((product - (sum - part)) + (c - part)) * sum; /* the sign of what was lost */
    unsigned long long bits;
    __builtin_memcpy(&bits, &sum, sizeof bits);
    bits = (bits - (outward < 0)) | (outward < 0) | (outward > 0);
    __builtin_memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}

#else

TRISPAWN_INLINE float trispawn_fma(float a, float b, float c) {
    return TRISPAWN_GPU_OR_CPU(__fmaf_rn(a, b, c), TRISPAWN_BUILTIN(fmaf)(a, b, c));
}

#endif

TRISPAWN_INLINE float trispawn_div(float a, float b) {
    return TRISPAWN_GPU_OR_CPU(__fdiv_rn(a, b), a / b);
}

TRISPAWN_INLINE float trispawn_sqrt(float a) {
    return TRISPAWN_GPU_OR_CPU(__fsqrt_rn(a), TRISPAWN_BUILTIN(sqrtf)(a));
}

/* The two forms of each agree on zeros too, as long as the bound is not -0. */
TRISPAWN_INLINE float trispawn_at_most(float value, float bound) {
    return TRISPAWN_GPU_OR_CPU(fminf(value, bound), bound < value ? bound : value);
}

TRISPAWN_INLINE float trispawn_at_least(float value, float bound) {
    return TRISPAWN_GPU_OR_CPU(fmaxf(value, bound), value > bound ? value : bound);
}

TRISPAWN_INLINE float trispawn_clamp(float value, float least, float most) {
    return trispawn_at_most(trispawn_at_least(value, least), most);
}

TRISPAWN_INLINE unsigned trispawn_bits_of(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    unsigned bits;
    TRISPAWN_BUILTIN(memcpy)(&bits, &value, sizeof bits);
    return bits;
#endif
}

TRISPAWN_INLINE float trispawn_float_of(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    float value;
    TRISPAWN_BUILTIN(memcpy)(&value, &bits, sizeof value);
    return value;
#endif
}

/* 1.5 * 2^23. Adding it rounds a float below 2^22 to an integer, left in the sum's low bits. */
#define TRISPAWN_ROUNDER 12582912.0f

/* Horner's rule; the highest power comes first. */
TRISPAWN_INLINE float trispawn_polynomial(float x, const float *terms, int count) {
    float sum = terms[0];
    TRISPAWN_UNROLL
    for (int i = 1; i < count; i++)
        sum = trispawn_fma(sum, x, terms[i]);
    return sum;
}

#endif
