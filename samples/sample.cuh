// What the CUDA samples share: a GPU context, and ending the program at the first error.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <trispawn.h>

inline void check(trispawn_context *context, trispawn_status status) {
    if (status != TRISPAWN_OK) {
        std::fprintf(stderr, "%s\n", trispawn_last_error(context));
        std::exit(1);
    }
}

inline void check(cudaError_t result) {
    if (result != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(result));
        std::exit(1);
    }
}

inline trispawn_context *open_gpu() {
    trispawn_context_desc desc = TRISPAWN_CONTEXT_DESC_INIT;
    desc.device = TRISPAWN_DEVICE_CUDA;
    trispawn_context *context;
    trispawn_status status = trispawn_context_create(&desc, &context);
    check(context, status);
    return context;
}
