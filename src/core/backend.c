#include "core/backend.h"

#include "core/gpu.h"

static const double CUDA_START_SECONDS = 0.25; /* and stopping it again */

trispawn_status ts_choose_backend(trispawn_context *context, trispawn_memory memory,
                                  double cpu_seconds, double gpu_seconds,
                                  trispawn_memory *backend) {
    *backend = TRISPAWN_MEMORY_DEVICE;
    if (memory == TRISPAWN_MEMORY_DEVICE)
        return TRISPAWN_OK;
    if (context->device == TRISPAWN_DEVICE_CUDA)
        return ts_gpu_enter(context);
    double start = context->cuda.started ? 0 : CUDA_START_SECONDS;
    if (context->device == TRISPAWN_DEVICE_CPU || cpu_seconds <= start + gpu_seconds ||
        ts_gpu_enter(context) != TRISPAWN_OK)
        *backend = TRISPAWN_MEMORY_HOST;
    return TRISPAWN_OK;
}

bool ts_falls_back(const trispawn_context *context, trispawn_status status,
                   trispawn_memory *backend) {
    if (context->device != TRISPAWN_DEVICE_AUTO || *backend != TRISPAWN_MEMORY_DEVICE ||
        (status != TRISPAWN_ERROR_MEMORY && status != TRISPAWN_ERROR_CUDA))
        return false;
    *backend = TRISPAWN_MEMORY_HOST;
    return true;
}
