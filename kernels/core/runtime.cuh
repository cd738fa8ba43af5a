// What every kernel's launcher needs.
#pragma once

#include <cuda_runtime.h>

#include "core/gpu.h"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF;

// Turns a CUDA result into a status, with a message that says what was being done.
trispawn_status ts_cuda_check(trispawn_context *context, cudaError_t result, const char *doing);

static inline trispawn_status ts_check_launch(trispawn_context *context, const char *doing) {
    return ts_cuda_check(context, cudaGetLastError(), doing);
}

static inline cudaStream_t ts_stream(const trispawn_context *context) {
    return static_cast<cudaStream_t>(context->cuda.stream);
}
