// What every kernel's launcher needs.
#pragma once

#include <cuda_runtime.h>

#include "core/gpu.h"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF;

// For launch bounds: how many of the `wanted` blocks, each with this much shared memory, fit on one
// multiprocessor. A bound that asks for more only takes registers from those that do.
constexpr unsigned blocks_that_fit(unsigned wanted, size_t shared_bytes) {
#if __CUDA_ARCH__ == 750
    constexpr size_t ROOM = 64 << 10, RESERVED = 0;
#elif __CUDA_ARCH__ == 860 || __CUDA_ARCH__ == 890 || __CUDA_ARCH__ >= 1200
    constexpr size_t ROOM = 100 << 10, RESERVED = 1 << 10;
#else
    constexpr size_t ROOM = 164 << 10, RESERVED = 1 << 10; // or more
#endif
    return TS_MIN(wanted, ROOM / (shared_bytes + RESERVED));
}

// As many jobs as one launch's parameters hold.
template <class Job> struct Several {
    static constexpr uint32_t MOST = 4096 / sizeof(Job);
    Job jobs[MOST];
};

// Turns a CUDA result into a status, with a message that says what was being done.
trispawn_status ts_cuda_check(trispawn_context *context, cudaError_t result, const char *doing);

static inline trispawn_status ts_check_launch(trispawn_context *context, const char *doing) {
    return ts_cuda_check(context, cudaGetLastError(), doing);
}

static inline cudaStream_t ts_stream(const trispawn_context *context) {
    return static_cast<cudaStream_t>(context->cuda.stream);
}
