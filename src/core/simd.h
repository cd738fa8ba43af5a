/* A file named *_simd.c is compiled once for each instruction set. TS_SIMD names its functions,
 * and TS_SIMD_PICK chooses among them at run time. TS_AVX2 is defined for AVX-512 too. */
#ifndef TS_CORE_SIMD_H
#define TS_CORE_SIMD_H

#ifdef TS_AVX512
#define TS_LANE_BITS 4
#else
#define TS_LANE_BITS 3
#endif
enum { TS_LANES = 1 << TS_LANE_BITS }; /* words in a vector */

#if defined(TS_AVX512)
#define TS_SIMD(name) name##_avx512
#elif defined(TS_AVX2)
#define TS_SIMD(name) name##_avx2
#else
#define TS_SIMD(name) name##_portable
#endif

#define TS_SIMD_DECLARE(type, name) type name##_portable, name##_avx2, name##_avx512

#ifdef __x86_64__
#define TS_SIMD_PICK(context, name)                                                                \
    ((context)->simd == TRISPAWN_SIMD_AVX512 ? name##_avx512                                       \
     : (context)->simd == TRISPAWN_SIMD_AVX2 ? name##_avx2                                         \
                                             : name##_portable)
#else
#define TS_SIMD_PICK(context, name) name##_portable
#endif

#endif
