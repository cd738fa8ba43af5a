// Sums across a warp, and its place in its block.
#pragma once

#include "core/runtime.cuh"

// The shuffle tells the compiler that all lanes agree, so what follows from this can stay in the
// registers that a warp shares. The whole warp must call.
static __device__ __forceinline__ unsigned own_warp() {
    return __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
}

// Lane i gets the sum of lanes 0 to i. The whole warp must call.
static __device__ __forceinline__ uint32_t warp_running_sum(uint32_t value) {
#pragma unroll
    for (unsigned step = 1; step < WARP; step *= 2) {
        uint32_t before = __shfl_up_sync(WHOLE_WARP, value, step);
        if (threadIdx.x % WARP >= step)
            value += before;
    }
    return value;
}

static __device__ __forceinline__ uint32_t warp_sum(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WHOLE_WARP, value);
#else
    return __shfl_sync(WHOLE_WARP, warp_running_sum(value), WARP - 1);
#endif
}
