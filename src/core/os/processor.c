#include "core/os/os.h"

trispawn_simd ts_widest_simd(void) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
    if (avx2)
        return avx512 ? TRISPAWN_SIMD_AVX512 : TRISPAWN_SIMD_AVX2;
#endif
    return TRISPAWN_SIMD_PORTABLE;
}
