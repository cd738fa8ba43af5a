/* Lets one internal header serve both C and CUDA, and the small macros that all of them use. */
#ifndef TS_CORE_LINKAGE_H
#define TS_CORE_LINKAGE_H

#ifdef __cplusplus
#define TS_BEGIN_C extern "C" {
#define TS_END_C }
#else
#define TS_BEGIN_C
#define TS_END_C
#endif

#ifdef __CUDACC__
#define TS_INLINE static __host__ __device__ __forceinline__
#else
#define TS_INLINE static inline __attribute__((always_inline))
#endif

/* For loops of a few steps over small arrays, which should stay in registers. */
#ifdef __CUDA_ARCH__
#define TS_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TS_UNROLL
#else
#define TS_UNROLL _Pragma("GCC unroll 8")
#endif

#define TS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TS_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define TS_ROUND_UP(a, b) (TS_CEIL_DIV(a, b) * (b))
#define TS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
